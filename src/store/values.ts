/** Values by hash. Each is stored once, whichever checkpoints and threads use it. */
import { LRUCache } from "lru-cache";
import type { Blobs, Hash, Json, Value } from "../protocol/values";
import { hashOf, listItems } from "../values/blobs";
import { fieldsOf, isListNode, shown } from "../values/forms";
import type { Database } from "./database";
import { storeErrors } from "./errors";

const CACHED_CHARACTERS = 48_000_000;
const CACHED_LISTS = 16;

export class Values {
  private readonly parsed: LRUCache<Hash, { value: Value }>;
  private readonly flattened = new LRUCache<object, Hash[]>({ max: CACHED_LISTS });

  /** `over`: blobs that are not yet stored, and the values that they are laid over. */
  constructor(
    private readonly database: Database,
    private readonly over?: { blobs: Map<Hash, string>; base: Values },
  ) {
    this.parsed = over?.base.parsed ?? new LRUCache({ maxSize: CACHED_CHARACTERS });
  }

  /** Also reads these blobs, which may still be added to. */
  with(blobs: Map<Hash, string>): Values {
    return new Values(this.database, { blobs, base: this });
  }

  /** What it returns is shared: do not change it. */
  readonly read = (hash: Hash): Value => {
    let entry = this.parsed.get(hash);
    if (!entry) {
      const text = this.text(hash);
      if (hashOf(text) !== hash) throw storeErrors.damaged(this.database.file, "a value has changed");
      entry = { value: JSON.parse(text) as Value };
      this.parsed.set(hash, entry, { size: text.length });
    }
    return entry.value;
  };

  shown(hash: Hash): Json {
    return shown(this.read(hash), this.read);
  }

  /** The items of a list that is stored apart. They are shared too. */
  items(hash: Hash | undefined): Hash[] | undefined {
    const value = hash === undefined ? undefined : this.read(hash);
    if (!isListNode(value)) return undefined;
    let items = this.flattened.get(value);
    if (!items) this.flattened.set(value, (items = listItems(value, this.read)));
    return items;
  }

  /** The blobs of these values and of all that they refer to. */
  closure(hashes: Iterable<Hash>): Blobs {
    const blobs: Blobs = {};
    const include = (hash: Hash): void => {
      if (hash in blobs) return;
      blobs[hash] = this.text(hash);
      if (blobs[hash].includes('"refs"')) visit(this.read(hash));
    };
    const visit = (value: Value | undefined): void => {
      if (isListNode(value)) value.refs.forEach(include);
      else if (typeof value === "object" && value !== null) {
        (Object.values(fieldsOf(value) ?? value) as Value[]).forEach(visit);
      }
    };
    for (const hash of hashes) include(hash);
    return blobs;
  }

  add(thread: number, hash: Hash, text: string): void {
    this.database.prepare("INSERT OR IGNORE INTO blobs (hash, text) VALUES (?, ?)").run(hash, text);
    this.database
      .prepare("INSERT OR IGNORE INTO thread_blobs SELECT ?, key FROM blobs WHERE hash = ?")
      .run(thread, hash);
  }

  protected text(hash: Hash): string {
    const unstored = this.over?.blobs.get(hash);
    if (unstored !== undefined) return unstored;
    const row = this.database.prepare<{ text: string }>("SELECT text FROM blobs WHERE hash = ?").get(hash);
    if (!row) throw storeErrors.damaged(this.database.file, "a value is missing");
    return row.text;
  }
}
