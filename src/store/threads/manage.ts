/** Finds and names stored threads. */
import type { Store } from "../store";
import { threadErrors } from "./errors";

export interface ThreadName {
  graph: string;
  id: string;
}

export function findKey({ database }: Store, { graph, id }: ThreadName): number | undefined {
  return database.prepare<{ key: number }>("SELECT key FROM threads WHERE graph = ? AND id = ?").get(graph, id)?.key;
}

function keyOf(store: Store, thread: ThreadName): number {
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
