/** What each command of the manifest does. A tree row or a CodeLens passes its subject, and the palette none. */
import * as vscode from "vscode";
import type { FoundGraph } from "../../project/discovery";
import type { ToWebview } from "../../protocol/webview/messages";
import { applyToSource, importApplicationThread } from "./application-threads";
import { copyThread } from "./coding-agents";
import { deleteOldThreads, deleteThread } from "./delete-threads";
import { errors } from "../errors";
import { attachImage } from "./attachment-commands";
import { chooseInNotebook } from "../launch/choose-graph";
import { applyToConversation, removeMessages, trimMessages } from "./memory-commands";
import { findNode } from "./find-node";
import { placeOf } from "../places";
import { cancelShown } from "../debug/prompts";
import { reload } from "../debug/reloader";
import * as step from "./step-commands";
import type { AcceptSubject } from "../testing/kept-tests";
import * as threads from "./thread-commands";
import { openWalkthrough } from "./walkthrough";
import type { Workbench } from "../workbench";

function tellPanel({ screen, sessions }: Workbench, message: ToWebview): void {
  if (!sessions.current?.isLive) throw errors.noSession();
  screen.panel.show();
  screen.graphPage.deliver(message);
}

/** A notebook's toolbar passes its editor, the editor's title bar the file, and the walkthrough `orExample`. */
type Runnable = { graph?: FoundGraph; notebookEditor?: { notebookUri: vscode.Uri }; orExample?: boolean };

async function runGraph({ launcher }: Workbench, subject: vscode.Uri | Runnable = {}): Promise<void> {
  const { graph, notebookEditor, orExample }: Runnable =
    subject instanceof vscode.Uri ? { notebookEditor: { notebookUri: subject } } : subject;
  if (!notebookEditor) return launcher.runChosen(graph, orExample);
  const chosen = await chooseInNotebook(notebookEditor.notebookUri, graph);
  if (chosen) await launcher.runChosen(chosen);
}

const commands: Record<string, (bench: Workbench, ...subjects: never[]) => unknown> = {
  runGraph,
  debugApplication: ({ launcher }) => launcher.debugApplication(),
  runExample: ({ launcher }) => launcher.runExample(),
  getStarted: ({ context }) => openWalkthrough(context),
  reopenThread: ({ launcher }) => launcher.reopen(),
  showGraph: ({ screen }) => screen.show(),
  openState: ({ screen }) => screen.stateTab.show(),
  attachImage,
  openGraphSource: async ({ screen }, { graph }: { graph: FoundGraph }) => {
    const source = { path: graph.file, cell: graph.cell, line: graph.spec === graph.name ? 1 : graph.line };
    await screen.panel.open(await placeOf(source));
  },
  sendInput: (bench) => tellPanel(bench, { kind: "focusComposer" }),
  searchInThread: (bench) => tellPanel(bench, { kind: "focusSearch" }),
  exportMermaid: (bench) => tellPanel(bench, { kind: "exportDiagram", format: "mermaid" }),
  exportSvg: (bench) => tellPanel(bench, { kind: "exportDiagram", format: "svg" }),
  toggleNodeBreakpoint: (bench) => step.setBreakpoint(bench, "toggle"),
  editNodeBreakpoint: (bench) => step.setBreakpoint(bench, "edit"),
  cancelPrompt: cancelShown,
  findNode,
  goToNode: step.goToNode,
  rewind: step.rewind,
  compare: (bench) => step.compare(bench),
  openDiff: async (bench) => {
    const comparison = await step.chooseComparison(bench);
    if (comparison) await bench.valueTabs.diff(comparison);
  },
  route: step.route,
  runNode: (bench) => step.runNode(bench),
  saveAsTest: (bench) => step.saveAsTest(bench),
  editState: ({ valueTabs }) => valueTabs.edit([]),
  removeMessages: ({ sessions }) => removeMessages(sessions.ready),
  trimMessages: ({ sessions }) => trimMessages(sessions.ready),
  clearMessages: ({ sessions }) => applyToConversation(sessions.ready, "langgraph/clearMessages"),
  repairMessages: ({ sessions }) => applyToConversation(sessions.ready, "langgraph/repairMessages"),
  undo: ({ sessions: { ready } }) => ready.request("langgraph/undo", { checkpointId: ready.status.cursorId }),
  reload: ({ sessions }) => reload(sessions.ready),
  toggleReuseModelReplies: ({ sessions: { ready } }) =>
    ready.request("langgraph/configure", { reuseModelReplies: !ready.status.reuseModelReplies }),
  toggleReuseToolResults: ({ sessions: { ready } }) =>
    ready.request("langgraph/configure", { reuseToolResults: ready.status.reuseToolResults === false }),
  newThread: async (bench) => {
    await bench.sessions.ready.request("langgraph/openThread", {});
    tellPanel(bench, { kind: "focusComposer" });
  },
  switchThread: threads.switchThread,
  openThread: threads.openThread,
  renameThread: threads.renameThread,
  deleteThread,
  deleteOldThreads,
  copyForAgent: copyThread,
  exportThread: threads.exportThread,
  keepThread: threads.keepThread,
  acceptKeptThread: ({ keptTests }, ...subjects: AcceptSubject[]) => keptTests.accept(subjects),
  importThread: threads.importThread,
  importApplicationThread: ({ sessions, launcher }) => importApplicationThread(sessions.ready, launcher.servers),
  applyToSource: ({ sessions, launcher }) => applyToSource(sessions.ready, launcher.servers),
  searchThreads: threads.searchThreads,
  clearSearch: ({ threadsView }) => threadsView.searchFor(""),
  refreshThreads: ({ threadsView }) => threadsView.refresh(),
};

export function registerCommands(bench: Workbench): vscode.Disposable[] {
  return Object.entries(commands).map(([name, command]) =>
    vscode.commands.registerCommand(`langgraph.${name}`, (...subjects) =>
      bench.attempt(() => command(bench, ...(subjects as never[]))),
    ),
  );
}
