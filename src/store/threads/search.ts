/** Finds threads by their id, their name or the text of their values, in any case. */
import type { ThreadSummary } from "../../protocol/client/views";
import type { Value } from "../../protocol/values";
import { fieldsOf, isListNode, isTagged } from "../../values/forms";
import type { Store } from "../store";
import { findKey } from "./manage";

const BLOBS_AT_A_TIME = 500;

const folded = (text: string): string => text.normalize().toLowerCase();

export function searchThreads(store: Store, text: string): ThreadSummary[] {
  const sought = folded(text);
  const holders = threadsHolding(store, sought);
  return store
    .threads()
    .filter(
      (thread) =>
        [thread.id, thread.name ?? ""].some((label) => folded(label).includes(sought)) ||
        holders.has(findKey(store, thread) ?? 0),
    );
}

/** SQLite's own `LIKE` knows the cases of ASCII alone, and would match hashes and keys. */
function threadsHolding({ database }: Store, sought: string): Set<number> {
  const asJson = JSON.stringify(sought).slice(1, -1);
  const page = database.prepare<{ key: number; text: string }>(
    `SELECT key, text FROM blobs WHERE key > ? ORDER BY key LIMIT ${BLOBS_AT_A_TIME}`,
  );
  const found: number[] = [];
  for (let rows = page.all(0); rows.length > 0; rows = page.all(rows.at(-1)!.key)) {
    for (const { key, text } of rows) {
      if (folded(text).includes(asJson) && holds(JSON.parse(text) as Value, sought)) found.push(key);
    }
  }
  const holders = database
    .prepare<{ thread: number }>(
      "SELECT DISTINCT thread FROM thread_blobs WHERE blob IN (SELECT value FROM json_each(?))",
    )
    .all(JSON.stringify(found));
  return new Set(holders.map(({ thread }) => thread));
}

function holds(value: Value | undefined, sought: string): boolean {
  if (typeof value === "string" || typeof value === "number") return folded(String(value)).includes(sought);
  if (isListNode(value)) return false;
  if (isTagged(value) && !value.fields) return holds(value.value, sought);
  const members = Array.isArray(value) ? value : Object.values(fieldsOf(value) ?? {});
  return members.some((member) => holds(member, sought));
}
