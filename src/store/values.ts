/** Values by hash. Each is stored once, whichever checkpoints and threads use it. */
import { LRUCache } from "lru-cache";
import { GROUP_WIDTH } from "../protocol/limits";
import type { Blobs, Hash, Json, ListNode, Pieces, Value } from "../protocol/values";
import { hashOf } from "../values/blobs";
import { isListNode, shown } from "../values/forms";
import { PREVIEWED_LENGTH, standInFor, START_LENGTH } from "../values/long-texts";
import { hasPieces, isPieces, joined, keyOf, parseBlob, refsIn } from "../values/pieces";
import { isEncoded } from "../values/sizes";
import { blobText, columnOf } from "./blob-rows";
import type { Database } from "./database";
import { storeErrors } from "./errors";

const CACHED_SIZE = 24_000_000;
const CACHED_BRIEF_SIZE = 12_000_000;
/** About what an entry, or a member that it has from another, takes in memory. */
const SLOT_SIZE = 100;
const CACHED_ITEMS = 200_000;
/** A step's record and story read the small blobs that it has just brought. */
const FRESH_BLOBS = 1000;
const FRESH_SIZE = 4000;

/** By a blob's hash, or by the key of pieces that were joined. A blob with no pieces `isPlain`, and one copy serves all readers. */
type Cache = LRUCache<string, { value: Value; isPlain?: boolean }>;

export class Values {
  private readonly flattened = new LRUCache<object, Hash[]>({
    max: 64,
    maxSize: CACHED_ITEMS,
    sizeCalculation: ({ length }) => Math.min(length + 1, CACHED_ITEMS / 8),
  });
  private readonly fresh = new LRUCache<Hash, string>({ max: FRESH_BLOBS });

  private briefValues?: Values;

  /** `unstored` are blobs beside the store's. A brief reader has the `whole` one. */
  constructor(
    private readonly database: Database,
    private readonly unstored?: Map<Hash, string>,
    private readonly cache: Cache = new LRUCache({ maxSize: CACHED_SIZE }),
    private readonly whole?: Values,
  ) {}

  /** Also reads these blobs, which may still be added to. */
  with(blobs: Map<Hash, string>): Values {
    return new Values(this.database, blobs, this.cache);
  }

  /** For previews: in these values a long text has a stand-in, of which `longTextIn` tells. */
  get brief(): Values {
    if (this.whole) return this;
    return (this.briefValues ??= new Values(
      this.database,
      this.unstored,
      new LRUCache({ maxSize: CACHED_BRIEF_SIZE }),
      this,
    ));
  }

  /** What it returns is shared: do not change it. A member that is stored apart is read when it is first used. */
  readonly read = (hash: Hash): Value => {
    const entry = this.cache.get(hash) ?? this.whole?.plain(hash);
    if (entry) return entry.value;
    const text = this.checkedText(hash);
    if (!hasPieces(text)) return this.keptPlain(hash, text);
    const value = parseBlob(text, (pieces, holder) => this.member(pieces, holder));
    return this.kept(hash, value, typeof value === "string" ? value.length : text.length);
  };

  /** A blob's own JSON, with `Pieces` in it. */
  outline(hash: Hash): Json {
    const entry = (this.whole ?? this).plain(hash) ?? this.cache.get(`${hash} outline`);
    if (entry) return entry.value as Json;
    const text = this.checkedText(hash);
    if (!hasPieces(text)) return this.keptPlain(hash, text) as Json;
    return this.kept(`${hash} outline`, JSON.parse(text) as Json, text.length) as Json;
  }

  /** The blobs that are joined, in order. */
  private *leaves({ height, refs }: Pieces): Generator<Hash> {
    if (height === 0) yield* refs;
    else for (const ref of refs) yield* this.leaves(this.outline(ref) as Pieces);
  }

  /** Whole, also in brief values. */
  join(pieces: Pieces): Value {
    return (this.whole ?? this).joinedHere(pieces);
  }

  /** For a comparison. Two wide objects lack the groups of members that both begin with, so it costs what has changed. */
  readPair(first: Hash, second: Hash): [Value, Value] {
    const [old, now] = [first, second].map((hash) => {
      const outline = this.outline(hash);
      return isPieces(outline) && outline.type === "object" ? [...this.leaves(outline)] : undefined;
    });
    if (!old || !now) return [this.read(first), this.read(second)];
    let shared = 0;
    while (shared < old.length && old[shared] === now[shared]) shared++;
    const rest = (groups: Hash[]): Value => joined("object", groups.slice(shared).map(this.read));
    return [rest(old), rest(now)];
  }

  shown(hash: Hash): Json {
    return shown(this.read(hash), this.read);
  }

  /** The items of a list that is stored apart. They are shared too. */
  items(hash: Hash | undefined): Hash[] | undefined {
    const value = hash === undefined ? undefined : this.outline(hash);
    return isListNode(value) ? this.itemsOf(value) : undefined;
  }

  /** A list that has grown shares its first nodes with the one before. */
  private itemsOf(list: ListNode): Hash[] {
    if (list.height === 0) return list.refs;
    let items = this.flattened.get(list);
    if (!items) {
      items = ([] as Hash[]).concat(...list.refs.map((ref) => this.itemsOf(this.read(ref) as ListNode)));
      this.flattened.set(list, items);
    }
    return items;
  }

  /** The blobs of these values and of all that they refer to. */
  closure(hashes: Iterable<Hash>): Blobs {
    const blobs: Blobs = {};
    const include = (hash: Hash): void => {
      if (!(hash in blobs)) refsIn((blobs[hash] = this.checkedText(hash))).forEach(include);
    };
    for (const hash of hashes) include(hash);
    return blobs;
  }

  add(thread: number, hash: Hash, text: string): void {
    if (text.length <= FRESH_SIZE) this.fresh.set(hash, text);
    this.database.prepare("INSERT OR IGNORE INTO blobs (hash, text) VALUES (?, ?)").run(hash, columnOf(text));
    this.database
      .prepare("INSERT OR IGNORE INTO thread_blobs SELECT ?, key FROM blobs WHERE hash = ?")
      .run(thread, hash);
  }

  private member(pieces: Pieces, holder?: Value): Value {
    if (!this.whole) return this.join(pieces);
    if (pieces.type !== "text" || pieces.size <= PREVIEWED_LENGTH) return this.joinedHere(pieces);
    if (isEncoded(holder)) return this.whole.join(pieces);
    const key = `${keyOf(pieces)} brief`;
    return this.cache.get(key)?.value ?? this.kept(key, this.standIn(pieces), START_LENGTH);
  }

  private standIn(pieces: Pieces): string {
    const textOf = (hash: Hash): string => JSON.parse(this.checkedText(hash)) as string;
    let start = "";
    for (const leaf of this.leaves(pieces)) if ((start += textOf(leaf)).length >= START_LENGTH) break;
    let last = pieces;
    while (last.height > 0) last = this.outline(last.refs.at(-1)!) as Pieces;
    return standInFor({ start, pieces, end: last.refs.slice(-2).map(textOf).join("") });
  }

  private joinedHere(pieces: Pieces): Value {
    const { type, refs, size } = pieces;
    if (refs.length === 1) return this.read(refs[0]!);
    const entry = this.cache.get(keyOf(pieces));
    if (entry) return entry.value;
    // The levels of a text are kept, since a growing one then shares them. A container's would be copied level by level.
    const parts = (type === "text" ? refs : [...this.leaves(pieces)]).map(this.read);
    const taken = type === "text" ? size : parts.length * GROUP_WIDTH * SLOT_SIZE;
    return this.kept(keyOf(pieces), joined(type, parts), taken);
  }

  private plain(hash: Hash): { value: Value } | undefined {
    const entry = this.cache.get(hash);
    return entry?.isPlain ? entry : undefined;
  }

  private keptPlain(hash: Hash, text: string): Value {
    const value = JSON.parse(text) as Value;
    (this.whole ?? this).cache.set(hash, { value, isPlain: true }, { size: SLOT_SIZE + text.length });
    return value;
  }

  private kept(key: string, value: Value, size: number): Value {
    this.cache.set(key, { value }, { size: SLOT_SIZE + size });
    return value;
  }

  checkedText(hash: Hash): string {
    const known = this.unstored?.get(hash) ?? (this.whole ?? this).fresh.peek(hash);
    if (known !== undefined) return known;
    const row = this.database.prepare<{ text: string | Uint8Array }>("SELECT text FROM blobs WHERE hash = ?").get(hash);
    if (!row) throw storeErrors.damaged(this.database.file, "a value is missing");
    const text = blobText(row.text);
    if (hashOf(text) !== hash) throw storeErrors.damaged(this.database.file, "a value has changed");
    return text;
  }
}
