/** Values for a preview. Of a large one only the start is parsed, and a huge one is not read at all. */
import { parse as parseLeniently } from "jsonc-parser";
import { LRUCache } from "lru-cache";
import type { Hash, Value } from "../protocol/values";
import type { Database } from "./database";
import { storeErrors } from "./errors";
import { Values } from "./values";

const WHOLE_BYTES = 128_000;
const START_CHARACTERS = 4000;
const HUGE_BYTES = 8_000_000;
const CACHED_CHARACTERS = 8_000_000;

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
    const value = row.text === null ? `(${Math.round(row.bytes / 1e6)} MB)` : this.parse(row.text, isCut);
    this.glimpses.set(hash, (glimpse = { value, isCut }), { size: (row.text?.length ?? 0) + 1 });
    return glimpse;
  }

  private parse(text: string, isCut: boolean): Value {
    try {
      // A list that the cut goes through has lost some of its references.
      return (
        isCut ? (parseLeniently(text.replace(/\{"\$lg": ?"list"[^}]*$/, "[]")) ?? null) : JSON.parse(text)
      ) as Value;
    } catch {
      throw storeErrors.damaged(this.source.file, "a value has changed");
    }
  }
}
