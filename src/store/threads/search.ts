/** Finds threads by their id, their name or the text of their values, in any case. */
import type { ThreadSummary } from "../../protocol/client/views";
import type { Value } from "../../protocol/values";
import { contentsOf, folded, patternFor } from "../../values/texts";
import type { Store } from "../store";
import { findKey } from "./manage";

const BLOBS_AT_A_TIME = 500;

export function searchThreads(store: Store, text: string): ThreadSummary[] {
  const sought = patternFor(text);
  const holders = threadsHolding(store, text);
  return store
    .threads()
    .filter(
      (thread) =>
        [thread.id, thread.name ?? ""].some((label) => sought.test(folded(label))) ||
        holders.has(findKey(store, thread) ?? 0),
    );
}

/** SQLite's own `LIKE` knows the cases of ASCII alone, and would match hashes and keys. A model's settings and tools are no values. */
function threadsHolding({ database }: Store, sought: string): Set<number> {
  const pattern = patternFor(sought);
  // Most blobs lack even this, and need no parsing.
  const word = /[\p{L}\p{N}]+/u.exec(folded(sought))?.[0] ?? "";
  const holds = (blob: string): boolean =>
    folded(blob).includes(word) &&
    contentsOf(JSON.parse(blob) as Value).texts.some(({ text, isKey }) => !isKey && pattern.test(folded(text)));
  const page = database.prepare<{ key: number; text: string }>(
    `SELECT key, text FROM blobs WHERE key > ? ORDER BY key LIMIT ${BLOBS_AT_A_TIME}`,
  );
  const found: number[] = [];
  for (let rows = page.all(0); rows.length > 0; rows = page.all(rows.at(-1)!.key)) {
    found.push(...rows.filter(({ text }) => holds(text)).map(({ key }) => key));
  }
  const holders = database
    .prepare<{ thread: number }>(
      `SELECT DISTINCT thread FROM thread_blobs WHERE blob IN (
         SELECT value FROM json_each(?)
         EXCEPT SELECT key FROM blobs WHERE hash IN (SELECT record ->> 'parameters' FROM calls))`,
    )
    .all(JSON.stringify(found));
  return new Set(holders.map(({ thread }) => thread));
}
