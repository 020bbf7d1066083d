/** Turns live values into blobs, and writes again only what has changed since it last saw them. */
import { MAX_SPLIT_LENGTH } from "../../../protocol/limits";
import type { Hash, ListNode } from "../../../protocol/values";
import { writeBlob, writeList, type BlobSink, type WrittenNodes } from "../../../values/blobs";
import { fieldsOf } from "../../../values/forms";
import { Checks } from "./change-checks";
import { encodeBlob } from "./encode";

export interface Snapshot {
  source: unknown;
  hash: Hash;
  checks: Checks;
  /** The items of the lists that it stores apart. */
  items: Snapshot[];
  /** The id that a message had. */
  id?: unknown;
  /** Its items have just been checked, and nothing but their ids can have changed since. It holds for one `take`. */
  isVouchedFor?: boolean;
}

export function isCurrent({ checks, items }: Snapshot, forgiveIds = false): boolean {
  if (!checks.hold(forgiveIds)) return false;
  for (const item of items) if (!isCurrent(item, forgiveIds)) return false;
  return true;
}

export class Snapshots {
  private readonly seen = new WeakMap<object, Snapshot>();
  private readonly nodes: WrittenNodes = new Map();

  constructor(private readonly sink: BlobSink) {}

  /** `previous` is the last snapshot of the same channel. It spares hashing a long text at every step. */
  take(value: unknown, previous?: Snapshot): Snapshot {
    if (!Array.isArray(value) || value.length > MAX_SPLIT_LENGTH) return this.item(value, previous, new Set());
    const isVouchedFor = previous?.isVouchedFor;
    if (previous) previous.isVouchedFor = false;
    if (previous?.source === value && isCurrent(previous)) return previous;
    const ancestors = new Set<object>([value]);
    const items: Snapshot[] = [];
    for (const item of value as ({ id?: unknown } | undefined)[]) {
      const known = previous?.items[items.length];
      const isSame = isVouchedFor && known?.id !== undefined && known.source === item && known.id === item?.id;
      items.push(isSame ? known : this.item(item, known, ancestors));
    }
    const checks = new Checks();
    checks.addItems(value);
    return { source: value, hash: writeBlob(this.list(items), this.sink), checks, items };
  }

  private item(value: unknown, previous: Snapshot | undefined, ancestors: Set<object>): Snapshot {
    const isObject = typeof value === "object" && value !== null;
    const known = previous && Object.is(previous.source, value) ? previous : isObject && this.seen.get(value);
    if (known && isCurrent(known)) return known;

    const items: Snapshot[] = [];
    const split = (list: unknown[]): ListNode => {
      const members = Array.from(list, (member) => this.item(member, undefined, ancestors));
      for (const member of members) items.push(member);
      return this.list(members);
    };
    const { encoded, checks } = encodeBlob(value, ancestors, split);
    const hash = writeBlob(encoded, this.sink);
    const snapshot = { source: value, hash, checks, items, id: fieldsOf(encoded)?.id ?? undefined };
    if (isObject) this.seen.set(value, snapshot);
    return snapshot;
  }

  private list(items: Snapshot[]): ListNode {
    return writeList(
      items.map((item) => item.hash),
      this.sink,
      this.nodes,
    );
  }
}
