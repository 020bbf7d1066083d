/** Opens, names, deletes, exports and imports threads, for the tree view and the palette alike. */
import * as vscode from "vscode";
import { errors } from "../errors";
import { graphOfKey } from "../launch/graphs";
import { confirm, inform, plain } from "../notifications";
import { threadItem } from "./pickers";
import { askWhereToSave } from "./save-file";
import type { ThreadAddress } from "../threads/thread-stores";
import type { ThreadRow } from "../threads/threads-view";
import type { Workbench } from "../workbench";

const THREAD_FILE_ENDING = "langgraph-thread.json";

async function pickStoredThread({ threadsView }: Workbench, placeHolder: string): Promise<ThreadRow | undefined> {
  const rows = (await threadsView.graphRows()).flatMap(({ threads }) => threads);
  if (rows.length === 0) throw errors.noThreads();
  const items = rows.map((row) => {
    const item = threadItem(row.thread);
    return { ...item, description: `${plain(row.graph.name)} · ${item.description}`, row };
  });
  const options = { placeHolder, matchOnDescription: true, matchOnDetail: true };
  return (await vscode.window.showQuickPick(items, options))?.row;
}

/** The open graph's threads, a new one, or one under an id of the user's choosing. */
export async function switchThread({ sessions, screen }: Workbench): Promise<void> {
  const session = sessions.ready;
  const { threads } = await session.request("langgraph/threads", {});
  const fresh = { label: "$(add) New thread", threadId: undefined };
  const named = { label: "$(edit) Thread with an id…", threadId: undefined };
  const options = { placeHolder: "Choose a thread", matchOnDetail: true };
  const chosen = await vscode.window.showQuickPick([fresh, named, ...threads.map(threadItem)], options);
  if (!chosen) return;
  const threadId =
    chosen === named
      ? (
          await vscode.window.showInputBox({ prompt: "The thread's id. It opens if it exists, else it is new." })
        )?.trim()
      : chosen.threadId;
  if (chosen === named && !threadId) return;
  await session.request("langgraph/openThread", { threadId });
  screen.graphPage.deliver({ kind: "focusComposer" });
}

async function open(
  bench: Workbench,
  { graph, thread }: Pick<ThreadRow, "graph"> & { thread: ThreadAddress },
): Promise<void> {
  const session = bench.sessions.current;
  if (!session?.isOn({ ...thread, id: undefined })) {
    return bench.launcher.run(graph, { threadId: thread.id, storage: thread.store.storage });
  }
  if (!session.isOn(thread)) await session.request("langgraph/openThread", { threadId: thread.id });
  await bench.screen.show();
}

export async function openThread(bench: Workbench, given?: ThreadRow): Promise<void> {
  const row = given ?? (await pickStoredThread(bench, "Choose the thread to open"));
  if (row) await open(bench, row);
}

export async function renameThread(bench: Workbench, given?: ThreadRow): Promise<void> {
  const thread = (given ?? (await pickStoredThread(bench, "Choose the thread to name")))?.thread;
  if (!thread) return;
  const name = await vscode.window.showInputBox({
    prompt: plain(`A name for thread ${thread.id}`),
    value: thread.name,
  });
  if (name === undefined) return;
  await bench.stores.rename(thread, name.trim());
  bench.threadsView.refreshThreads();
  await bench.sessions.current?.refreshStatus();
}

export async function deleteThread(bench: Workbench, given?: ThreadRow): Promise<void> {
  const thread = (given ?? (await pickStoredThread(bench, "Choose the thread to delete")))?.thread;
  if (!thread) return;
  const detail = `Its ${thread.checkpoints} checkpoints, on every branch, are deleted for good.`;
  if (!(await confirm(`Delete thread "${thread.name ?? thread.id}"?`, detail, "Delete"))) return;
  // A thread that a session writes to cannot be deleted.
  if (bench.sessions.current?.isOn(thread)) await bench.sessions.ready.request("langgraph/openThread", {});
  await bench.stores.delete(thread);
  bench.threadsView.refreshThreads();
}

export async function exportThread(bench: Workbench, given?: ThreadRow): Promise<void> {
  const row = given ?? (await pickStoredThread(bench, "Choose the thread to export"));
  if (!row) return;
  const { graph, thread } = row;
  const name = `${graph.name}-${thread.name ?? thread.id}.${THREAD_FILE_ENDING}`;
  const target = await askWhereToSave(thread.store.cwd, name, "Export Thread");
  if (!target) return;
  await bench.stores.export(thread, target.fsPath);
  void inform(`The thread is in ${vscode.workspace.asRelativePath(target)}, with all of its messages and branches.`);
}

export async function importThread(bench: Workbench): Promise<void> {
  const stores = await bench.threadsView.allStores();
  if (stores.length === 0) throw errors.noGraph();
  const [file] = (await vscode.window.showOpenDialog({ title: "Import Thread", openLabel: "Import" })) ?? [];
  if (!file) return;
  const items = stores.map((store) => ({ label: plain(store.cwd), description: plain(store.storage), store }));
  const options = { placeHolder: "Choose the project that has the thread's graph" };
  const chosen = items.length === 1 ? items[0] : await vscode.window.showQuickPick(items, options);
  if (!chosen) return;
  const thread = await bench.stores.import(chosen.store, file.fsPath);
  bench.threadsView.refreshThreads();
  // Opening it loads the graph that the file names, and only the user decides that code may run.
  if (await inform(`Thread ${thread.id} of ${thread.graph} is imported.`, "Open")) {
    await open(bench, { graph: graphOfKey(thread.graph, thread.store.cwd), thread });
  }
}

export async function searchThreads({ threadsView }: Workbench): Promise<void> {
  const text = await vscode.window.showInputBox({ prompt: "Search the threads for", value: threadsView.search });
  if (text === undefined) return;
  threadsView.searchFor(text);
  await vscode.commands.executeCommand("langgraph.threads.focus");
}
