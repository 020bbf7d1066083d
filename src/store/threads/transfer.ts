/** Takes a whole thread out of a store as a file, and puts one in. */
import { readFileSync, realpathSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { threadTitle } from "../../protocol/client/thread-title";
import type { ThreadSummary } from "../../protocol/client/views";
import { messageOf } from "../../protocol/errors";
import type { Hash } from "../../protocol/values";
import type { Store } from "../store";
import { Thread } from "../thread";
import { threadErrors } from "./errors";
import { parseThreadFile, threadFileText } from "./file-format";
import { localTo, portableFrom, withPaths } from "./file-paths";
import type { ThreadContent } from "./file-schema";
import { findKey, keyOf, type ThreadName } from "./manage";

export async function exportThread(store: Store, name: ThreadName, folder: string, file: string): Promise<void> {
  // One transaction, as a session may be writing to the thread.
  store.database.exec("BEGIN");
  const content = await contentOf(store, name).finally(() => store.database.exec("COMMIT"));
  const portable = withPaths(withoutErrorWrites(content), portableFrom([folder, realpathSync(folder)], homedir()));
  try {
    writeFileSync(file, threadFileText(portable));
  } catch (error) {
    throw threadErrors.unwritable(file, messageOf(error));
  }
}

async function contentOf(store: Store, { graph, id }: ThreadName): Promise<ThreadContent> {
  const { database } = store;
  const summary = store.threads(graph).find((thread) => thread.id === id);
  if (!summary) throw threadErrors.unknown(graph, id);
  const key = keyOf(store, summary);
  const thread = new Thread(store, graph, id);
  const { position, details } = thread;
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
    position: { ...position, headId: position.headId! },
    // Not where it was imported from: a colleague's copy must not apply to that source.
    details: { subgraphs: details.subgraphs, called: details.called, edges: details.edges },
    turns: [...thread.turns.values()],
    checkpoints: [...thread.checkpoints.values()],
    executions: thread.allExecutions(),
    calls: [...thread.calls.values()],
    rows: rows.reverse().map(({ threadId, ...row }) => row),
    blobs: Object.fromEntries(blobs.map(({ hash, text }) => [hash, text])),
  };
}

/** LangGraph's own copy of an error may quote paths, and no run reads it. The task's record has the error. */
function withoutErrorWrites(content: ThreadContent): ThreadContent {
  const isError = ([, channel]: [string, string, Hash]): boolean => channel === "__error__";
  const errors = content.rows.flatMap(({ pendingWrites }) => pendingWrites.filter(isError).map(([, , hash]) => hash));
  if (errors.length === 0) return content;
  const rows = content.rows.map((row) => ({
    ...row,
    pendingWrites: row.pendingWrites.filter((write) => !isError(write)),
  }));
  const references = [JSON.stringify({ ...content, rows, blobs: {} }), ...Object.values(content.blobs)];
  const unused = new Set([...new Set(errors)].filter((hash) => !references.some((text) => text.includes(hash))));
  return {
    ...content,
    rows,
    blobs: Object.fromEntries(Object.entries(content.blobs).filter(([hash]) => !unused.has(hash))),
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

/** Where the id is taken, the thread gets the first free one of `id-2`, `id-3`…, and that number in its name. */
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
      const name = copy === 1 ? content.name : `${threadTitle(content)} (${copy})`;
      await thread.write(() => fill(thread, withPaths({ ...content, name }, localTo(folder))));
      return store.threads(graph).find((summary) => summary.id === id)!;
    } finally {
      thread.release();
    }
  }
}

async function fill(thread: Thread, content: ThreadContent): Promise<void> {
  const { store } = thread;
  for (const [hash, text] of Object.entries(content.blobs)) thread.addBlob(hash, text);
  for (const turn of content.turns) thread.putTurn(turn);
  for (const checkpoint of content.checkpoints) thread.addCheckpoint(checkpoint);
  for (const execution of content.executions) thread.addExecution(execution);
  for (const call of content.calls) thread.addCall(call);
  for (const row of content.rows) await store.checkpoints.writeWhole({ ...row, threadId: String(thread.key) });
  thread.setDetails(content.details);
  thread.setPreview(content.preview);
  thread.setPosition(content.position);
  store.database.prepare("UPDATE threads SET name = ? WHERE key = ?").run(content.name, thread.key);
}
