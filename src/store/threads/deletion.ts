/**
 * Deletes threads, and gives their space back. A thread first loses its graph, in one short transaction, and is then no
 * longer listed. Its rows go afterwards, and the next deletion takes up what a process that was killed has left.
 */
import { UserError } from "../../protocol/errors";
import { lockThread } from "../lock";
import { NO_GRAPH, RECORD_TABLES, REMOVE_UNUSED_BLOB } from "../schema";
import type { Store } from "../store";
import { findKey, type ThreadName } from "./manage";
import { writeInSlices } from "./slices";

const BLOBS_AT_A_TIME = 200;
const READER_PATIENCE_MS = 500;
/** About what a row takes beside its text: its keys, here and in the indexes. */
const ROW_BYTES = 90;
const SAVER_TABLES = {
  checkpoints: "octet_length(checkpoint) + octet_length(metadata)",
  writes: "octet_length(value)",
};

/** The id of a thread without a graph that is still being imported. Its lock says whether that goes on. */
export const IMPORTING = "importing ";

/** Gives the threads that went, and those that a session has. */
export async function deleteThreads<Named extends ThreadName>(
  store: Store,
  threads: Named[],
): Promise<{ threads: Named[]; inUse: Named[] }> {
  const outcome = { threads: [] as Named[], inUse: [] as Named[] };
  eraseWhatIsDeleted(store);
  for (const thread of threads) outcome[(await discard(store, thread)) ? "threads" : "inUse"].push(thread);
  await clearDiscarded(store);
  return outcome;
}

/** Otherwise the text would stay readable in the pages that other threads keep. */
function eraseWhatIsDeleted({ database }: Store): void {
  database.pragma("secure_delete = ON");
}

/** False if it is in use. */
async function discard(store: Store, thread: ThreadName): Promise<boolean> {
  const { database, folder } = store;
  let unlock: () => void;
  try {
    unlock = lockThread(folder, thread.graph, thread.id);
  } catch (error) {
    if (error instanceof UserError && error.code === "thread-in-use") return false;
    throw error;
  }
  await store
    .write(() => {
      const key = findKey(store, thread);
      store.graphData.removeInputsOf(key);
      store.supplied.forgetThread(key);
      database.prepare("UPDATE threads SET graph = ?, id = key WHERE key = ?").run(NO_GRAPH, key);
    })
    .finally(unlock);
  return true;
}

/** Removes what is left of deleted threads, and of imports that did not end. With none, it only reads. */
export async function clearDiscarded(store: Store): Promise<void> {
  const { database } = store;
  const rows = database.prepare<{ key: number; id: string }>("SELECT key, id FROM threads WHERE graph = ?");
  const keys: number[] = [];
  for (const { key, id } of rows.all(NO_GRAPH)) {
    if (!id.startsWith(IMPORTING)) keys.push(key);
    // It may have ended meanwhile, and is then a thread like any other.
    else if ((await discard(store, { graph: NO_GRAPH, id })) && findKey(store, { graph: NO_GRAPH, id: `${key}` }))
      keys.push(key);
  }
  if (keys.length === 0) return;
  eraseWhatIsDeleted(store);
  await writeInSlices(store, removal(store, keys));
  // The file shrinks when the log is written back. To wait long for a reader would hold up every writer.
  database.waitingAtMost(READER_PATIENCE_MS, () => database.pragma("wal_checkpoint(TRUNCATE)"));
}

/** The newest go first: they are at the file's end, where no other page has to move into their place. */
function* removal({ database }: Store, keys: number[]): Generator<void> {
  const release = database.prepare<{ blob: number }>(
    `DELETE FROM thread_blobs WHERE thread = ? AND blob IN (
       SELECT blob FROM thread_blobs WHERE thread = ? ORDER BY blob DESC LIMIT ${BLOBS_AT_A_TIME}) RETURNING blob`,
  );
  const removeUnused = database.prepare(REMOVE_UNUSED_BLOB);
  for (const key of keys.sort((a, b) => b - a)) {
    for (const table of RECORD_TABLES) database.prepare(`DELETE FROM ${table} WHERE thread = ?`).run(key);
    for (const table of Object.keys(SAVER_TABLES))
      database.prepare(`DELETE FROM ${table} WHERE thread_id = ?`).run(String(key));
    for (let released; (released = release.all(key, key)).length > 0;) {
      for (const { blob } of released) removeUnused.run(blob);
      yield database.pragma("incremental_vacuum");
    }
    database.prepare("DELETE FROM threads WHERE key = ?").run(key);
    yield database.pragma("incremental_vacuum");
  }
}

/** About what deleting them would free: their rows, and the values that no other thread has. */
export function bytesOf(store: Store, threads: ThreadName[]): number {
  const keys = threads.flatMap((thread) => findKey(store, thread) ?? []);
  const listed = "(SELECT value FROM json_each(?))";
  const sum = (size: string, rows: string, ...lists: unknown[]): number =>
    store.database
      .prepare<{ bytes: number }>(`SELECT total(${size} + ${ROW_BYTES}) AS bytes FROM ${rows}`)
      .get(...lists.map((list) => JSON.stringify(list)))!.bytes;
  const owners = [...keys, ...keys.flatMap((key) => store.graphData.ownersOfInputs(key))];
  const ownBlobs = `blobs WHERE key IN (SELECT blob FROM thread_blobs WHERE thread IN ${listed})
    AND NOT EXISTS (SELECT 1 FROM thread_blobs WHERE blob = key AND thread NOT IN ${listed})`;
  return [
    sum("octet_length(text)", ownBlobs, owners, owners),
    ...RECORD_TABLES.map((table) => sum("octet_length(record)", `${table} WHERE thread IN ${listed}`, keys)),
    ...Object.entries(SAVER_TABLES).map(([table, size]) =>
      sum(size, `${table} WHERE thread_id IN ${listed}`, keys.map(String)),
    ),
  ].reduce((total, bytes) => total + bytes);
}
