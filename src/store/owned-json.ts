/** JSON in a column of a row that no thread owns. A large one is kept among the values, under an owner in `thread_blobs` that is no thread. */
import { createHash } from "node:crypto";
import type { Hash, Json } from "../protocol/values";
import { writeBlob } from "../values/blobs";
import { asValue } from "../values/forms";
import type { Database } from "./database";
import { REMOVE_UNUSED_BLOB } from "./schema";
import type { Values } from "./values";

const LONGEST_INLINE = 2000;

/** Before a hash, in a column that otherwise has JSON. */
const STORED_APART = "#";

export function ownerOf(names: string[]): number {
  return -1 - createHash("sha256").update(JSON.stringify(names)).digest().readUIntBE(0, 6);
}

export class OwnedJson {
  constructor(
    private readonly database: Database,
    private readonly values: Values,
  ) {}

  columnOf(json: Json, ownerFor: (column: string) => number): string {
    const text = JSON.stringify(json);
    if (text.length <= LONGEST_INLINE) return text;
    const blobs = new Map<Hash, string>();
    const column = STORED_APART + writeBlob(asValue(json), (hash, blob) => blobs.set(hash, blob));
    const owner = ownerFor(column);
    for (const [hash, blob] of blobs) this.values.add(owner, hash, blob);
    return column;
  }

  jsonIn(column: string): Json {
    return column.startsWith(STORED_APART) ? this.values.shown(column.slice(1)) : (JSON.parse(column) as Json);
  }

  /** Removes the owner's values that no other has. Those that `replace` gives it again stay where they are. */
  release(owner: number, replace?: () => void): void {
    const released = this.database
      .prepare<{ blob: number }>("DELETE FROM thread_blobs WHERE thread = ? RETURNING blob")
      .all(owner);
    replace?.();
    for (const { blob } of released) this.database.prepare(REMOVE_UNUSED_BLOB).run(blob);
  }
}
