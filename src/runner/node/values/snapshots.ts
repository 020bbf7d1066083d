/** Turns live values into blobs, and writes again only what has changed since it last saw them. */
import { LONG_TEXT_DISCOUNT } from "../../../protocol/limits";
import type { Hash, ListNode } from "../../../protocol/values";
import { isListed, writeList, writeText, type BlobSink, type WrittenNodes } from "../../../values/blobs";
import { fieldsOf } from "../../../values/forms";
import { Recent } from "../../../values/recent";
import { Splitter, type Group } from "../../../values/splitter";
import { Checks } from "./change-checks";
import { encodeBlob, encodeGroup, encodeInline, type Parts } from "./encode";
import { uncutTexts } from "./secret-texts";

/** What must stay the same for something that was written to stay true. */
interface Watched {
  checks: Checks;
  /** The items of the lists that it stores apart. */
  items: Snapshot[];
  groups?: WatchedGroup[];
}

interface WatchedGroup extends Watched, Group {
  sources: unknown[];
  keys?: string[];
  size: number;
}

/** So many groups that begin alike are remembered, as those of two objects with the same keys do. */
const NAMESAKES = 4;

export interface Snapshot extends Watched {
  source: unknown;
  hash: Hash;
  /** The id that a message had. */
  id?: unknown;
  /** Its items have just been checked, and nothing but their ids can have changed since. It holds for one `take`. */
  isVouchedFor?: boolean;
}

export function isCurrent({ checks, items, groups }: Watched, forgiveIds = false): boolean {
  if (!checks.hold(forgiveIds)) return false;
  for (const item of items) if (!isCurrent(item, forgiveIds)) return false;
  return !groups || groups.every((group) => isCurrent(group, forgiveIds));
}

export class Snapshots {
  private readonly seen = new WeakMap<object, Snapshot>();
  private readonly nodes: WrittenNodes = new Map();
  /** By their first key or item. */
  private readonly groups = new Recent<unknown, WatchedGroup[]>();
  private readonly splitter = new Splitter((text) => writeText(text, this.sink), uncutTexts);

  constructor(private readonly sink: BlobSink) {}

  /** An error is one blob, in whose whole text the host looks for credentials. */
  takeWrite(channel: string, value: unknown): Snapshot {
    if (channel !== "__error__") return this.take(value);
    const hash = writeText(JSON.stringify(encodeInline(value)), this.sink);
    return { source: value, hash, checks: new Checks(), items: [] };
  }

  /** To be called after each checkpoint. */
  forgetUnused(): void {
    this.groups.forgetUnused();
    this.splitter.forgetUnused();
  }

  /** `previous` is the last snapshot of the same channel. It spares hashing a long text at every step. */
  take(value: unknown, previous?: Snapshot): Snapshot {
    if (!Array.isArray(value) || !isListed(value)) return this.item(value, previous, new Set());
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
    return { source: value, hash: this.splitter.write(this.list(items)), checks, items };
  }

  private item(value: unknown, previous: Snapshot | undefined, ancestors: Set<object>): Snapshot {
    const isObject = typeof value === "object" && value !== null;
    const known = previous && Object.is(previous.source, value) ? previous : isObject && this.seen.get(value);
    if (known && isCurrent(known)) return known;

    const inside: Omit<Watched, "checks"> = { items: [] };
    const { encoded, checks } = encodeBlob(value, ancestors, this.partsInto(inside, ancestors));
    const hash = this.splitter.write(encoded);
    const snapshot = { source: value, hash, checks, ...inside, id: fieldsOf(encoded)?.id ?? undefined };
    if (isObject) this.seen.set(value, snapshot);
    return snapshot;
  }

  private partsInto(inside: Omit<Watched, "checks">, ancestors: Set<object>): Parts {
    return {
      list: (messages) => {
        const members = Array.from(messages, (member) => this.item(member, undefined, ancestors));
        for (const member of members) inside.items.push(member);
        return this.list(members);
      },
      group: (sources, keys) => {
        const group = this.group(sources, keys, ancestors);
        (inside.groups ??= []).push(group);
        return group;
      },
    };
  }

  private group(sources: unknown[], keys: string[] | undefined, ancestors: Set<object>): WatchedGroup {
    const first = keys ? keys[0] : sources[0];
    const namesakes = this.groups.get(first) ?? [];
    const known = namesakes.find((group) => areSame(group.sources, sources) && areSame(group.keys, keys));
    if (known && isCurrent(known)) return known;

    const inside: Omit<Watched, "checks"> = { items: [] };
    const { encoded, checks, size } = encodeGroup(sources, ancestors, this.partsInto(inside, ancestors));
    const members = keys ? Object.fromEntries(keys.map((key, at) => [key, encoded[at]!])) : encoded;
    const group = { sources, keys, members, size, checks, ...inside };
    // The group that grows at each step must not push out those of other containers.
    const others = namesakes.filter((other) => !other.sources.every((source, at) => Object.is(source, sources[at])));
    this.groups.set(first, [group, ...others].slice(0, NAMESAKES), size * LONG_TEXT_DISCOUNT);
    return group;
  }

  private list(items: Snapshot[]): ListNode {
    return writeList(
      items.map((item) => item.hash),
      this.sink,
      this.nodes,
    );
  }
}

function areSame(first: unknown[] = [], second: unknown[] = []): boolean {
  if (first.length !== second.length) return false;
  for (let at = 0; at < first.length; at++) if (!Object.is(first[at], second[at])) return false;
  return true;
}
