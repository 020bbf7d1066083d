/** Opens, names, keeps, exports and imports threads, for the tree view and the palette alike. */
import path from "node:path";
import * as vscode from "vscode";
import type { FoundGraph } from "../../project/discovery";
import { threadTitle, type ThreadSummary } from "../../protocol/client/threads";
import { errors } from "../errors";
import { graphOfKey, whereIs } from "../launch/graphs";
import { inform, plain, withProgress } from "../notifications";
import { acceptedIn, ask, pick } from "../quick-input";
import { threadItem } from "./pickers";
import { askWhereToSave } from "./save-file";
import type { Store, ThreadAddress } from "../threads/thread-stores";
import type { ThreadRow } from "../threads/threads-view";
import type { Workbench } from "../workbench";

const THREAD_FILE_ENDING = "langgraph-thread.json";
const IMPORTING = "Importing the thread";

export function storedThreadItem(row: ThreadRow): vscode.QuickPickItem & { row: ThreadRow } {
  const item = threadItem(row.thread);
  return { ...item, description: `${plain(row.graph.name)} · ${item.description}`, row };
}

export async function pickStoredThread(
  { threadsView }: Workbench,
  placeHolder: string,
): Promise<ThreadRow | undefined> {
  const rows = await threadsView.storedThreads();
  if (rows.length === 0) throw errors.noThreads();
  const options = { placeHolder, matchOnDescription: true, matchOnDetail: true };
  return (await pick(rows.map(storedThreadItem), options))?.row;
}

/** The open graph's threads, a new one, or one under the id that the user types. */
export async function switchThread({ sessions, screen }: Workbench): Promise<void> {
  const session = sessions.ready;
  const chosen = await pickThreadOrId((await session.request("langgraph/threads", {})).threads);
  if (!chosen) return;
  await session.request("langgraph/openThread", { threadId: chosen.threadId });
  screen.graphPage.deliver({ kind: "focusComposer" });
}

function pickThreadOrId(threads: ThreadSummary[]): Promise<{ threadId?: string } | undefined> {
  const picker = vscode.window.createQuickPick<vscode.QuickPickItem & { threadId?: string }>();
  const stored = [{ label: "$(add) New thread" }, ...threads.map(threadItem)];
  const placeholder = "Choose a thread, or type the id of a new one";
  Object.assign(picker, { items: stored, placeholder, matchOnDescription: true, matchOnDetail: true });
  picker.onDidChangeValue((typed) => {
    const threadId = typed.trim();
    const known = threads.find(({ id }) => id === threadId);
    // An id is matched exactly, and would otherwise be lost among the titles that have its letters.
    if (known) picker.items = [{ ...threadItem(known), alwaysShow: true }];
    else if (threadId === "") picker.items = stored;
    else picker.items = [...stored, { label: "$(add) New thread with this id", alwaysShow: true, threadId }];
  });
  return acceptedIn(picker);
}

async function open(
  bench: Workbench,
  { graph, thread }: Pick<ThreadRow, "graph"> & { thread: ThreadAddress },
): Promise<void> {
  const session = bench.sessions.current;
  // Another session would end the application.
  const isInApplication = session?.isOnStore(thread.store) && session.status.application !== undefined;
  if (!session || !(isInApplication || session.isOn({ ...thread, id: undefined }))) {
    return bench.launcher.run(graph, { threadId: thread.id, storage: thread.store.storage });
  }
  const named = { threadId: thread.id, ...(isInApplication && { graph: thread.graph }) };
  if (!session.isOn(thread)) await session.request("langgraph/openThread", named);
  await bench.screen.show();
}

export async function openThread(bench: Workbench, given?: ThreadRow): Promise<void> {
  const row = given ?? (await pickStoredThread(bench, "Choose the thread to open"));
  if (row) await open(bench, row);
}

export async function renameThread(bench: Workbench, given?: ThreadRow): Promise<void> {
  const thread = (given ?? (await pickStoredThread(bench, "Choose the thread to name")))?.thread;
  if (!thread) return;
  const name = await ask({
    prompt: plain(`A name for thread ${thread.id}`),
    value: thread.name,
    placeHolder: thread.preview,
  });
  if (name === undefined) return;
  await bench.stores.rename(thread, name.trim());
  bench.threadsView.refreshThreads();
  await bench.sessions.current?.refreshStatus();
}

export async function exportThread(bench: Workbench, given?: ThreadRow): Promise<void> {
  const row = given ?? (await pickStoredThread(bench, "Choose the thread to export"));
  if (!row) return;
  const { graph, thread } = row;
  const name = `${graph.name}-${thread.name ?? thread.id}.${THREAD_FILE_ENDING}`;
  const target = await askWhereToSave(thread.store.cwd, name, "Export Thread");
  if (!target) return;
  await withProgress("Exporting the thread", bench.stores.export(thread, target.fsPath));
  void inform(`The thread is in ${vscode.workspace.asRelativePath(target)}, with all of its messages and branches.`);
}

export async function keepThread(bench: Workbench, given?: ThreadRow): Promise<void> {
  const row = given ?? (await pickStoredThread(bench, "Choose the thread to keep as a test"));
  if (!row) return;
  const file = await withProgress("Keeping the thread", bench.stores.keep(row.thread));
  await bench.keptTests.refresh();
  const message = `The thread is kept in ${vscode.workspace.asRelativePath(file)}. Read it before you commit it.`;
  const chosen = await inform(message, "Show in Testing", "Open File");
  if (chosen === "Open File") await vscode.window.showTextDocument(vscode.Uri.file(file));
  else if (chosen) await bench.keptTests.reveal(file);
}

export async function importThread(bench: Workbench): Promise<void> {
  const stores = await bench.threadsView.allStores();
  if (stores.length === 0) throw errors.noGraph();
  const [file] = (await vscode.window.showOpenDialog({ title: "Import Thread", openLabel: "Import" })) ?? [];
  if (!file) return;
  const items = stores.map((store) => ({ label: plain(store.cwd), description: plain(store.storage), store }));
  const options = { placeHolder: "Choose the project that has the thread's graph" };
  const chosen = items.length === 1 ? items[0] : await pick(items, options);
  if (!chosen) return;
  const thread = await importInto(bench, chosen.store, file.fsPath);
  if (!thread) return;
  bench.threadsView.refreshThreads();
  // Opening it loads the graph that the file names, and only the user decides that code may run.
  if (await inform(`"${threadTitle(thread)}" is imported, as thread ${thread.id} of ${thread.graph}.`, "Open")) {
    await open(bench, { graph: graphOfKey(thread.graph, thread.store.cwd), thread });
  }
}

/** A file may be of a graph that has since been moved or renamed. */
async function importInto(
  { stores, threadsView }: Workbench,
  store: Store,
  file: string,
): Promise<ThreadRow["thread"] | undefined> {
  const imported = await withProgress(IMPORTING, stores.import(store, file));
  if (!("missingGraph" in imported)) return imported;
  const graphs = (await threadsView.graphs()).filter(({ cwd, exportName }) => exportName && isOf(store, cwd));
  if (graphs.length === 0) throw errors.threadOfOtherGraph(imported.missingGraph);
  const items = graphs.map((graph) => ({ label: plain(graph.name), description: plain(whereIs(graph)), graph }));
  const placeHolder = `This project has no ${imported.missingGraph}. Choose the graph that the thread is for`;
  const chosen = await pick(items, { placeHolder });
  const given = chosen && (await withProgress(IMPORTING, stores.import(store, file, keyOfGraph(chosen.graph))));
  return given && !("missingGraph" in given) ? given : undefined;
}

function isOf({ cwd }: Store, folder: string): boolean {
  return path.relative(cwd, folder) === "";
}

function keyOfGraph({ cwd, file, exportName }: FoundGraph): string {
  return `${path.relative(cwd, file).replaceAll(path.sep, "/")}:${exportName}`;
}

export async function searchThreads({ threadsView }: Workbench): Promise<void> {
  const text = await ask({ prompt: "Search the threads for", value: threadsView.search });
  if (text === undefined) return;
  threadsView.searchFor(text);
  await vscode.commands.executeCommand("langgraph.threads.focus");
}
