/** Reads a thread's rows as they are in the store. */
import type { Database } from "./database";

/** Oldest first, each with its id. */
export function recordsIn<Stored>(database: Database, table: string, thread: number): [id: string, record: Stored][] {
  return database
    .prepare<{ id: string; record: string }>(`SELECT id, record FROM ${table} WHERE thread = ? ORDER BY seq`)
    .all(thread)
    .map(({ id, record }) => [id, JSON.parse(record) as Stored]);
}

/** Oldest first. */
export function timelineIn<Stored>(database: Database, thread: number): Stored[] {
  return database
    .prepare<{ record: string }>("SELECT record FROM timeline WHERE thread = ? ORDER BY seq")
    .all(thread)
    .map(({ record }) => JSON.parse(record) as Stored);
}
