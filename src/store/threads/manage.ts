/** Names and deletes stored threads. */
import { UserError } from "../../protocol/errors";
import { ownerOfInputs } from "../graph-data";
import { lockThread } from "../lock";
import { THREAD_TABLES } from "../schema";
import type { Store } from "../store";
import { threadErrors } from "./errors";

export interface ThreadName {
  graph: string;
  id: string;
}

export function findKey({ database }: Store, { graph, id }: ThreadName): number | undefined {
  return database.prepare<{ key: number }>("SELECT key FROM threads WHERE graph = ? AND id = ?").get(graph, id)?.key;
}

export function keyOf(store: Store, thread: ThreadName): number {
  const key = findKey(store, thread);
  if (key === undefined) throw threadErrors.unknown(thread.graph, thread.id);
  return key;
}

/** It needs no lock: a session never writes the name. An empty one clears it. */
export async function renameThread(store: Store, thread: ThreadName, name: string): Promise<void> {
  await store.write(() =>
    store.database.prepare("UPDATE threads SET name = ? WHERE key = ?").run(name.trim() || null, keyOf(store, thread)),
  );
}

export async function deleteThread(store: Store, thread: ThreadName): Promise<void> {
  const { database } = store;
  keyOf(store, thread);
  const unlock = lockForDeleting(store, thread);
  try {
    // Without it, the text would stay readable in the pages that other threads keep.
    database.pragma("secure_delete = ON");
    await store.write(() => {
      const key = keyOf(store, thread);
      database
        .prepare(
          `DELETE FROM blobs WHERE key IN (
             SELECT blob FROM thread_blobs WHERE thread IN (?, ?)
             EXCEPT SELECT blob FROM thread_blobs WHERE thread NOT IN (?, ?))`,
        )
        .run(key, ownerOfInputs(key), key, ownerOfInputs(key));
      database.prepare("DELETE FROM thread_blobs WHERE thread = ?").run(ownerOfInputs(key));
      for (const table of THREAD_TABLES) database.prepare(`DELETE FROM ${table} WHERE thread = ?`).run(key);
      for (const table of ["checkpoints", "writes"]) {
        database.prepare(`DELETE FROM ${table} WHERE thread_id = ?`).run(String(key));
      }
      database.prepare("DELETE FROM threads WHERE key = ?").run(key);
      database.pragma("incremental_vacuum");
    });
    // The file shrinks when the log is written back.
    database.pragma("wal_checkpoint(TRUNCATE)");
  } finally {
    unlock();
  }
}

function lockForDeleting({ folder }: Store, { graph, id }: ThreadName): () => void {
  try {
    return lockThread(folder, graph, id);
  } catch (error) {
    throw error instanceof UserError && error.code === "thread-in-use" ? threadErrors.inUse(id) : error;
  }
}
