/** Values for a preview. Of a large one only the start is kept, and a huge one is not read at all. */
import { getLocation, parse as parseLeniently, type Segment } from "jsonc-parser";
import { LRUCache } from "lru-cache";
import type { Hash, Value } from "../protocol/values";
import { isTagged } from "../values/forms";
import { sizeText, SUMMARY } from "../values/sizes";
import type { Database } from "./database";
import { storeErrors } from "./errors";
import { Values } from "./values";

const WHOLE_BYTES = 128_000;
const START_CHARACTERS = 4000;
const HUGE_BYTES = 8_000_000;
const CACHED_CHARACTERS = 8_000_000;

/** Half of one would show with a false size, or as nothing. */
const SIZED = ["ndarray", "numbers", "series", "dataframe", "bytes", "bytearray"];

const GLIMPSE = `SELECT octet_length(text) AS bytes, CASE
    WHEN octet_length(text) <= ${WHOLE_BYTES} THEN text
    WHEN octet_length(text) <= ${HUGE_BYTES} THEN substr(text, 1, ${START_CHARACTERS})
  END AS text FROM blobs WHERE hash = ?`;

interface Glimpse {
  value: Value;
  isCut: boolean;
}

export class Glimpses extends Values {
  private readonly glimpses = new LRUCache<Hash, Glimpse>({ maxSize: CACHED_CHARACTERS });

  constructor(private readonly source: Database) {
    super(source);
  }

  override readonly read = (hash: Hash): Value => this.glimpse(hash).value;

  isCut(hash: Hash): boolean {
    return this.glimpse(hash).isCut;
  }

  private glimpse(hash: Hash): Glimpse {
    let glimpse = this.glimpses.get(hash);
    if (glimpse) return glimpse;
    const row = this.source.prepare<{ bytes: number; text: string | null }>(GLIMPSE).get(hash);
    if (!row) throw storeErrors.damaged(this.source.file, "a value is missing");
    const isCut = row.bytes > WHOLE_BYTES;
    const value = row.text === null ? `(${Math.round(row.bytes / 1e6)} MB)` : this.parse(hash, row.text, isCut);
    this.glimpses.set(hash, (glimpse = { value, isCut }), { size: (row.text?.length ?? 0) + 1 });
    return glimpse;
  }

  private parse(hash: Hash, text: string, isCut: boolean): Value {
    try {
      if (!isCut) return JSON.parse(text) as Value;
      // A list that the cut goes through has lost some of its references.
      const start = text.replace(/\{"\$lg": ?"list"[^}]*$/, "[]");
      const whole = (): Value => JSON.parse(this.text(hash)) as Value;
      return withSize((parseLeniently(start) ?? null) as Value, getLocation(start, start.length).path, whole);
    } catch {
      throw storeErrors.damaged(this.source.file, "a value has changed");
    }
  }
}

/** An array, a table or bytes on the `way` to the cut give way to their size, which only the `whole` value has. */
function withSize(value: Value, way: Segment[], whole: () => Value, isInner = false): Value {
  if (isTagged(value) && SIZED.includes(value.$lg))
    return { $lg: SUMMARY, value: `${sizeText(whole()) ?? value.$lg}${isInner ? " …" : ""}` };
  const [key, ...rest] = way;
  if (key === undefined || typeof value !== "object" || value === null || !Object.hasOwn(value, key)) return value;
  const memberOf = (holder: Value): Value => (holder as Record<Segment, Value>)[key]!;
  return Object.assign(value, { [key]: withSize(memberOf(value), rest, () => memberOf(whole()), true) });
}
