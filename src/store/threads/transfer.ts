/** Takes a whole thread out of a store as a file, and puts one in. Neither holds the thread's values in memory. */
import { randomUUID } from "node:crypto";
import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { threadTitle, type ThreadSummary } from "../../protocol/client/threads";
import type { Hash } from "../../protocol/values";
import { lockThread } from "../lock";
import { NO_GRAPH } from "../schema";
import type { Store } from "../store";
import { Thread } from "../thread";
import { clearDiscarded, IMPORTING } from "./deletion";
import { chunksOf, writeWhole } from "./disk";
import { threadErrors } from "./errors";
import { lazily } from "./file-lists";
import { localTo, portableFrom, withPaths } from "./file-paths";
import { parseThreadFile, type ThreadFile } from "./file-reader";
import type { ThreadContent } from "./file-schema";
import { threadFileParts } from "./file-writer";
import { findKey, type ThreadName } from "./manage";
import { writeInSlices } from "./slices";

export async function exportThread(
  store: Store,
  { graph, id }: ThreadName,
  folder: string,
  file: string,
  signal?: AbortSignal,
): Promise<void> {
  const { database, values } = store;
  // One transaction, as a session may be writing to the thread.
  database.exec("BEGIN");
  try {
    const thread = new Thread(store, graph, id);
    if (thread.checkpoints.size === 0) throw threadErrors.unknown(graph, id);
    const content = withPaths(contentOf(thread), portableFrom([folder, realpathSync(folder)], homedir()));
    const owned = database.prepare("SELECT 1 FROM blobs JOIN thread_blobs ON blob = key WHERE hash = ? AND thread = ?");
    const textOf = (hash: Hash): string | undefined =>
      owned.get(hash, thread.key) ? values.checkedText(hash) : undefined;
    await writeWhole(file, threadFileParts(content, textOf), signal);
  } finally {
    database.exec("COMMIT");
  }
}

function contentOf(thread: Thread): ThreadContent {
  const { graph, id, name, preview, position, details } = thread;
  return {
    graph,
    id,
    name,
    preview,
    position: { ...position, headId: position.headId! },
    details: sharedOf(details),
    turns: [...thread.turns.values()],
    checkpoints: [...thread.checkpoints.values()],
    executions: thread.allExecutions(),
    calls: [...thread.calls.values()],
    // LangGraph's own copy of an error may quote paths, and no run reads it. The task's record has the error.
    rows: lazily(thread.store.checkpoints.rowsOf(String(thread.key)), ({ pendingWrites, ...row }) => ({
      ...row,
      pendingWrites: pendingWrites.filter(([, channel]) => channel !== "__error__"),
    })),
  };
}

/** Not where it was imported from: a colleague's copy must not apply to that source. */
function sharedOf({ subgraphs, called, edges, isFromApplication }: ThreadContent["details"]): ThreadContent["details"] {
  return { subgraphs, called, edges, isFromApplication };
}

export function readThreadFile(file: string): ThreadFile {
  return parseThreadFile(file, chunksOf(file));
}

/** It is written as a thread of no graph, in as many transactions as it takes, and is listed only once it is whole. */
export async function importThread(store: Store, file: ThreadFile, folder: string): Promise<ThreadSummary> {
  const draft = new Thread(store, NO_GRAPH, IMPORTING + randomUUID());
  try {
    await writeInSlices(draft, filling(draft, file, folder));
    const id = await publish(draft, file);
    return store.threads(file.graph).find((summary) => summary.id === id)!;
  } finally {
    draft.release();
    // What stopped the import, such as a full disk, may stop this too. A later command then does it.
    await clearDiscarded(store).catch(() => undefined);
  }
}

async function* filling(thread: Thread, { blobs, ...portable }: ThreadFile, folder: string): AsyncGenerator<void> {
  const content = withPaths(portable, localTo(folder));
  for (const hash of blobs.hashes()) yield thread.addBlob(hash, blobs.text(hash)!);
  for (const turn of content.turns) yield thread.putTurn(turn);
  for (const checkpoint of content.checkpoints) yield thread.addCheckpoint(checkpoint);
  for (const execution of content.executions) yield thread.addExecution(execution);
  for (const call of content.calls) yield thread.addCall(call);
  for (const row of content.rows) yield thread.store.checkpoints.writeWhole({ ...row, threadId: String(thread.key) });
  thread.setDetails(sharedOf(content.details));
  thread.setPreview(content.preview);
  thread.setPosition(content.position);
}

/** Where the id is taken, the thread gets the first free one of `id-2`, `id-3`…, and that number in its name. */
async function publish({ store, key }: Thread, content: ThreadContent): Promise<string> {
  const { graph } = content;
  const update = store.database.prepare("UPDATE threads SET graph = ?, id = ?, name = ? WHERE key = ?");
  for (let copy = 1; ; copy++) {
    const id = copy === 1 ? content.id : `${content.id}-${copy}`;
    const isFree = (): boolean => findKey(store, { graph, id }) === undefined;
    if (!isFree()) continue;
    const name = copy === 1 ? content.name : `${threadTitle(content)} (${copy})`;
    const unlock = lockThread(store.folder, graph, id);
    // Another process may have begun it since the look above.
    if (await store.write(() => isFree() && update.run(graph, id, name, key)).finally(unlock)) return id;
  }
}
