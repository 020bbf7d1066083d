/** The Graphs and Threads view. It looks for nothing until it is shown. */
import path from "node:path";
import * as vscode from "vscode";
import type { FoundGraph } from "../../project/discovery";
import { storeBytes } from "../../project/store-size";
import { bytesText } from "../../protocol/bytes";
import { threadTitle, type ThreadSummary } from "../../protocol/client/threads";
import { counted } from "../../protocol/counted";
import { messageOf } from "../../protocol/errors";
import { DEFAULT_STORAGE } from "../../protocol/names";
import type { SessionState } from "../../protocol/webview/messages";
import { setContext } from "../context-keys";
import { errors } from "../errors";
import {
  graphOfKey,
  graphsOf,
  indexWorkspace,
  isSameGraph,
  updateIndex,
  whereIs,
  type GraphIndex,
} from "../launch/graphs";
import { threadFacts } from "../commands/pickers";
import type { Sessions } from "../debug/sessions";
import { findStores, keepLooking, onDidCreateStore, stampOfStore } from "./store-watch";
import { storeAt, type Store, type ThreadAddress, type ThreadStores } from "./thread-stores";

const VIEW = "langgraph.threads";
const SETTLE_MS = 300;

export interface GraphRow {
  graph: FoundGraph;
  threads: ThreadRow[];
  /** Only an application's calls tell of it, so it may not run by itself. */
  isInApplication?: boolean;
}
export interface ThreadRow {
  graph: FoundGraph;
  thread: ThreadAddress & ThreadSummary;
}
type Row = GraphRow | ThreadRow;

/** An application's threads come unasked, and would be out of sight. Its own graphs keep their order as calls come. */
function recordedFirst(rows: GraphRow[]): GraphRow[] {
  const newestOf = ({ threads }: GraphRow): string =>
    threads.find(({ thread }) => thread.isFromApplication)?.thread.updatedAt ?? "";
  const byTime = rows.filter(newestOf).sort((a, b) => newestOf(b).localeCompare(newestOf(a)));
  const projects = [...new Set(byTime.map(({ graph }) => graph.cwd))];
  const recorded = byTime.sort(
    (a, b) => projects.indexOf(a.graph.cwd) - projects.indexOf(b.graph.cwd) || a.graph.spec.localeCompare(b.graph.spec),
  );
  return [...recorded, ...rows.filter((row) => !newestOf(row))];
}

export class ThreadsView implements vscode.TreeDataProvider<Row> {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly view = vscode.window.createTreeView(VIEW, { treeDataProvider: this, canSelectMany: true });
  private index?: Promise<GraphIndex>;
  private foundStores?: Promise<Store[]>;
  private readonly listings = new Map<string, { stamp: string; threads: Promise<ThreadSummary[]> }>();
  /** New ones, and those of this window's sessions, which a launch attribute may have put anywhere. */
  private readonly usedStores = new Map<string, Store>();
  private shownStop = "";
  private timer?: NodeJS.Timeout;
  search = "";

  constructor(
    private readonly sessions: Sessions,
    private readonly stores: ThreadStores,
  ) {}

  register(): vscode.Disposable[] {
    return [
      this.view,
      this.sessions.onDidChange((state) => this.follow(state)),
      keepLooking(() => this.takeInWrites()),
      onDidCreateStore((store) => this.usedStores.set(store.storage, store)),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.refresh()),
      vscode.workspace.onDidDeleteFiles(() => this.refresh()),
      vscode.workspace.onDidRenameFiles(() => this.refresh()),
      vscode.workspace.onDidSaveTextDocument((document) => this.saved(document)),
      vscode.workspace.onDidSaveNotebookDocument((notebook) => this.saved(notebook.getCells()[0]?.document)),
    ];
  }

  refresh(): void {
    this.index = undefined;
    this.foundStores = undefined;
    this.refreshThreads();
  }

  refreshThreads(): void {
    this.listings.clear();
    void this.redraw();
  }

  /** While VS Code waits for new rows, a click on an old one comes without its row. So they are read first. */
  private async redraw(): Promise<void> {
    const stores = this.view.visible ? await this.allStores().catch(() => []) : [];
    await Promise.allSettled(stores.map((store) => this.listing(store)));
    this.changes.fire();
  }

  searchFor(text: string): void {
    this.search = text.trim();
    setContext("searching", this.search !== "");
    this.refreshThreads();
  }

  async allStores(): Promise<Store[]> {
    const graphs = await this.graphs();
    const found = await (this.foundStores ??= findStores());
    const stores = [...graphs.map(({ cwd }) => storeAt(cwd, DEFAULT_STORAGE)), ...found, ...this.usedStores.values()];
    return [...new Map(stores.map((store) => [store.storage, store])).values()];
  }

  /** As they are on disk now, whatever the view's search. */
  async storedThreads(): Promise<ThreadRow[]> {
    const { rows, failures } = await this.rowsOf((store) => this.stores.list(store));
    const threads = rows.flatMap((row) => row.threads);
    if (threads.length === 0 && failures[0]) throw errors.threadsCommand(failures[0]);
    return threads.sort((a, b) => b.thread.updatedAt.localeCompare(a.thread.updatedAt));
  }

  private async graphRows(): Promise<GraphRow[]> {
    const { rows, failures } = await this.rowsOf((store) => this.listing(store));
    const shown = this.search ? rows.filter(({ threads }) => threads.length > 0) : rows;
    this.view.message = failures[0] ?? (this.search && shown.length === 0 ? "No thread matches." : undefined);
    const bytes = (await this.allStores()).reduce((sum, { storage }) => sum + storeBytes(storage), 0);
    this.view.description = this.search ? `“${this.search}”` : bytes > 0 ? `${bytesText(bytes)} on disk` : undefined;
    setContext("noGraphs", rows.length === 0);
    return shown;
  }

  private async rowsOf(
    list: (store: Store) => Promise<ThreadSummary[]>,
  ): Promise<{ rows: GraphRow[]; failures: string[] }> {
    const graphs = await this.graphs();
    const rows = graphs.map((graph): GraphRow => ({ graph, threads: [] }));
    const failures: string[] = [];
    for (const store of await this.allStores()) {
      const threads = await list(store).catch((error) => void failures.push(messageOf(error)));
      for (const thread of threads ?? []) {
        const stored = graphOfKey(thread.graph, store.cwd);
        let row = rows.find(({ graph }) => path.relative(graph.cwd, store.cwd) === "" && isSameGraph(stored, graph));
        if (!row) rows.push((row = { graph: stored, threads: [], isInApplication: thread.isFromApplication }));
        row.threads.push({ graph: row.graph, thread: { ...thread, store } });
      }
    }
    return { rows: recordedFirst(rows), failures };
  }

  async getChildren(row?: Row): Promise<Row[]> {
    if (!row) return this.graphRows();
    return "threads" in row ? row.threads : [];
  }

  getTreeItem(row: Row): vscode.TreeItem {
    return "threads" in row ? this.graphItem(row) : this.threadItem(row);
  }

  /** A thread's size takes reading its rows, so it is found only for a tooltip that is about to show. */
  async resolveTreeItem(item: vscode.TreeItem, row: Row): Promise<vscode.TreeItem> {
    if ("threads" in row) return item;
    const { id, checkpoints, preview } = row.thread;
    const plan = await this.stores.delete([row.thread], { dryRun: true }).catch(() => undefined);
    const size = plan ? `, about ${bytesText(plan.bytes)}` : "";
    return { ...item, tooltip: `Thread ${id}\n${counted(checkpoints, "checkpoint")}${size}\n${preview}` };
  }

  private graphItem({ graph, threads, isInApplication }: GraphRow): vscode.TreeItem {
    const { None, Expanded } = vscode.TreeItemCollapsibleState;
    return {
      // VS Code keeps a row collapsed by its id, also one that had nothing to expand.
      id: JSON.stringify([graph.cwd, graph.spec, threads.length > 0]),
      label: graph.name,
      description: whereIs(graph),
      collapsibleState: threads.length > 0 ? Expanded : None,
      iconPath: new vscode.ThemeIcon(isInApplication ? "server-process" : "type-hierarchy-sub"),
      contextValue: isInApplication ? "applicationGraph" : "graph",
    };
  }

  private threadItem(row: ThreadRow): vscode.TreeItem {
    const { name, preview } = row.thread;
    const isOpen = this.sessions.current?.isOn(row.thread);
    return {
      // The selection stays with it as newer threads come.
      id: JSON.stringify([row.thread.store.storage, row.thread.graph, row.thread.id]),
      label: threadTitle(row.thread),
      description: [isOpen && "open", ...threadFacts(row.thread), name !== undefined && preview]
        .filter(Boolean)
        .join(" · "),
      iconPath: new vscode.ThemeIcon(isOpen ? "debug-stackframe" : "comment-discussion"),
      contextValue: "thread",
      command: { title: "Open Thread", command: "langgraph.openThread", arguments: [row] },
    };
  }

  private listing(store: Store): Promise<ThreadSummary[]> {
    const listing = this.listings.get(store.storage) ?? { stamp: stampOfStore(store), threads: this.list(store) };
    this.listings.set(store.storage, listing);
    return listing.threads;
  }

  /** A session on the store is asked, which saves starting a process at every step. */
  private async list(store: Store): Promise<ThreadSummary[]> {
    const session = this.sessions.current;
    const asked =
      !this.search && session?.isOnStore(store) && session.request("langgraph/threads", { everyGraph: true });
    const answer = asked && (await asked.catch(() => undefined));
    return answer ? answer.threads : this.stores.list(store, this.search);
  }

  async graphs(): Promise<FoundGraph[]> {
    return graphsOf(await (this.index ??= indexWorkspace()));
  }

  private async saved(document: vscode.TextDocument | undefined): Promise<void> {
    if (this.index && document && updateIndex(await this.index, document)) this.changes.fire();
  }

  private follow(state: SessionState): void {
    if (state.phase === "ready" && state.status.phase === "running") return;
    const stop = state.phase === "ready" ? `${state.status.threadId} ${state.status.stopId}` : "";
    if (stop === this.shownStop) return;
    this.shownStop = stop;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.updateOpenGraph(), SETTLE_MS);
  }

  private updateOpenGraph(): void {
    const session = this.sessions.current;
    if (session?.state.phase === "ready") {
      const { store } = session.thread;
      this.usedStores.set(store.storage, store);
      this.listings.delete(store.storage);
    }
    void this.redraw();
  }

  private async takeInWrites(): Promise<void> {
    if (!this.view.visible) return;
    const changed = (await this.allStores()).filter(
      (store) => this.listings.get(store.storage)?.stamp !== stampOfStore(store),
    );
    if (changed.length === 0) return;
    for (const { storage } of changed) this.listings.delete(storage);
    await this.redraw();
  }
}
