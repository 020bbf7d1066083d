/** Takes a whole thread out of a store as a file, and puts one in. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../protocol/errors";
import type { ThreadSummary } from "../../protocol/client/views";
import { isObject } from "../../values/forms";
import type { Store } from "../store";
import { Thread } from "../thread";
import { threadErrors } from "./errors";
import { parseThreadFile, threadFileText, type ThreadContent } from "./file-format";
import { findKey, keyOf, type ThreadName } from "./manage";

export async function exportThread(store: Store, name: ThreadName, folder: string, file: string): Promise<void> {
  // One transaction, as a session may be writing to the thread.
  store.database.exec("BEGIN");
  const content = await contentOf(store, name, folder).finally(() => store.database.exec("COMMIT"));
  try {
    writeFileSync(file, threadFileText(content));
  } catch (error) {
    throw threadErrors.unwritable(file, messageOf(error));
  }
}

async function contentOf(store: Store, { graph, id }: ThreadName, folder: string): Promise<object> {
  const { database } = store;
  const summary = store.threads(graph).find((thread) => thread.id === id);
  if (!summary) throw threadErrors.unknown(graph, id);
  const key = keyOf(store, summary);
  const { position, details } = new Thread(store, graph, id);
  const records = (table: string): unknown[] =>
    database
      .prepare<{ record: string }>(`SELECT record FROM ${table} WHERE thread = ? ORDER BY seq`)
      .all(key)
      .map(({ record }) => JSON.parse(record) as unknown);
  const rows = await store.checkpoints.readAll({ threadId: String(key) });
  const blobs = database
    .prepare<{ hash: string; text: string }>(
      "SELECT hash, text FROM thread_blobs JOIN blobs ON key = blob WHERE thread = ?",
    )
    .all(key);
  return {
    graph,
    id,
    name: summary.name,
    preview: summary.preview,
    folder,
    position,
    // Not where it was imported from: a colleague's copy must not apply to that source.
    details: { subgraphs: details.subgraphs, edges: details.edges },
    checkpoints: records("timeline"),
    executions: records("executions"),
    calls: records("calls"),
    rows: rows.reverse().map(({ threadId, ...row }) => row),
    blobs: Object.fromEntries(blobs.map(({ hash, text }) => [hash, text])),
  };
}

export function readThreadFile(file: string): ThreadContent {
  let text: string;
  try {
    text = new TextDecoder().decode(readFileSync(file));
  } catch (error) {
    throw threadErrors.unreadable(file, messageOf(error));
  }
  return parseThreadFile(file, text);
}

/** Where the id is taken, the thread gets the first free one of `id-2`, `id-3`… */
export async function importThread(store: Store, content: ThreadContent, folder: string): Promise<ThreadSummary> {
  const { graph } = content;
  for (let copy = 1; ; copy++) {
    const id = copy === 1 ? content.id : `${content.id}-${copy}`;
    if (findKey(store, { graph, id }) !== undefined) continue;
    const thread = new Thread(store, graph, id);
    try {
      thread.claim();
      // Another process may have begun it since the look above.
      if (thread.key !== 0) continue;
      await thread.write(() => fill(thread, content, folder));
      return store.threads(graph).find((summary) => summary.id === id)!;
    } finally {
      thread.release();
    }
  }
}

async function fill(thread: Thread, content: ThreadContent, folder: string): Promise<void> {
  const { store } = thread;
  const moved = <Record>(record: Record): Record => relocated(record, content.folder, folder);
  for (const [hash, text] of Object.entries(content.blobs)) thread.addBlob(hash, text);
  for (const checkpoint of content.checkpoints) thread.addCheckpoint(moved(checkpoint));
  for (const execution of content.executions) thread.addExecution(moved(execution));
  for (const call of content.calls) thread.addCall(moved(call));
  for (const row of content.rows) await store.checkpoints.writeWhole({ ...row, threadId: String(thread.key) });
  thread.setDetails(moved(content.details));
  thread.setPreview(content.preview);
  thread.setPosition(content.position);
  store.database.prepare("UPDATE threads SET name = ? WHERE key = ?").run(content.name, thread.key);
}

/** Points source locations and stack traces at this copy of the project. */
function relocated<Record>(record: Record, from: string, to: string): Record {
  const isInside = (path: string): boolean => path.startsWith(from) && /^[\\/]/.test(path.slice(from.length));
  return JSON.parse(JSON.stringify(record), (key, value: unknown) => {
    if (key === "stack" && typeof value === "string" && from.length > 1) return value.split(from).join(to);
    if (key !== "source" || !isObject(value) || typeof value.path !== "string" || !isInside(value.path)) return value;
    return { ...value, path: join(to, ...value.path.slice(from.length).split(/[\\/]/)) };
  }) as Record;
}
