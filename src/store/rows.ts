/** Reads a thread's rows as they are in the store. */
import type { WireCheckpoint } from "../protocol/runner/events";
import type { Hash } from "../protocol/values";
import type { Database } from "./database";

export interface RowAddress {
  threadId: string;
  namespace: string;
  checkpointId?: string;
}

/** Oldest first. */
export function recordsIn<Stored>(database: Database, table: string, thread: number): Stored[] {
  return database
    .prepare<{ record: string }>(`SELECT record FROM ${table} WHERE thread = ? ORDER BY seq`)
    .all(thread)
    .map(({ record }) => JSON.parse(record) as Stored);
}

/** Every channel of a row in the saver, LangGraph's own too. The saver itself can only be awaited. */
export function channelsIn(
  database: Database,
  { threadId, namespace, checkpointId }: RowAddress,
): Record<string, Hash> {
  const row = database
    .prepare<{ checkpoint: Uint8Array }>(
      "SELECT checkpoint FROM checkpoints WHERE thread_id = ? AND checkpoint_ns = ? AND checkpoint_id = ?",
    )
    .get(threadId, namespace, checkpointId);
  return row ? (JSON.parse(Buffer.from(row.checkpoint).toString()) as WireCheckpoint).channel_values : {};
}
