/** Commands about one step or checkpoint of the open thread. */
import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import { END, pathIn } from "../../protocol/names";
import type { NodePath } from "../../protocol/client/views";
import type { Comparison, EditorActions } from "../../protocol/webview/messages";
import { errors } from "../errors";
import { inform, withProgress } from "../notifications";
import { labelAmong, pickCheckpoint } from "./checkpoint-picker";
import { askForNode } from "./application-commands";
import { pickNode } from "./pickers";
import { askWhereToSave } from "./save-file";
import type { Workbench } from "../workbench";

export async function rewind({ sessions }: Workbench): Promise<void> {
  const session = sessions.ready;
  const { stopId } = session.status;
  const chosen = await pickCheckpoint(session, "Choose the checkpoint to go back to");
  if (chosen) await session.request("langgraph/rewind", { stopId, checkpointId: chosen.checkpointId });
}

/** Compares a checkpoint, by default the cursor, with one that the user chooses. */
export async function chooseComparison({ sessions }: Workbench, id?: string): Promise<Comparison | undefined> {
  const session = sessions.ready;
  const { threadId, cursorId } = session.status;
  const { checkpoints } = await session.request("langgraph/history", {});
  const entry = checkpoints.find((checkpoint) => checkpoint.id === (id ?? cursorId));
  if (!entry) throw errors.emptyThread();
  const to = { threadId, checkpointId: entry.id, label: labelAmong(checkpoints, entry) };
  const from = await pickCheckpoint(session, `Compare ${to.label} with`, { comparedTo: entry.id });
  return from && { from, to };
}

export async function compare(bench: Workbench, checkpointId?: string): Promise<void> {
  const comparison = await chooseComparison(bench, checkpointId);
  if (!comparison) return;
  await bench.screen.showInState({ kind: "compare", comparison });
}

export async function route({ sessions }: Workbench): Promise<void> {
  const session = sessions.ready;
  const checkpointId = session.status.cursorId;
  const { checkpoints } = await session.request("langgraph/history", {});
  const graphPath = checkpoints.find(({ id }) => id === checkpointId)?.graphPath;
  const node = await pickNode(
    session,
    `Choose the next node, or ${END} to end the run`,
    ({ name, path }) => path === pathIn(graphPath, name),
  );
  if (node) await session.request("langgraph/route", { checkpointId, next: [node.name] });
}

export async function runNode({ sessions, screen }: Workbench, given?: NodePath): Promise<void> {
  const session = sessions.ready;
  const path = given ?? (await pickNode(session, "Choose the node to run on the cursor's state"))?.path;
  if (path === undefined) return;
  const result = await withProgress("Running the node", session.request("langgraph/runNode", { node: path }));
  await screen.showInState({ kind: "nodeResult", path, ...result });
}

export async function saveAsTest(bench: Workbench, given?: string): Promise<void> {
  const session = bench.sessions.ready;
  const checkpointId = given ?? session.status.cursorId;
  const suggestion = await session.request("langgraph/saveAsTest", { checkpointId });
  const target = await askWhereToSave(dirname(suggestion.file), basename(suggestion.file), "Save as Test");
  if (!target) return;
  // The test imports the graph by a path from its own file.
  const { text } = await session.request("langgraph/saveAsTest", { checkpointId, file: target.fsPath });
  await vscode.workspace.fs.writeFile(target, Buffer.from(text));
  await bench.openSource({ path: target.fsPath, line: 1 });
}

export async function goToNode(bench: Workbench): Promise<void> {
  const node = await pickNode(bench.sessions.ready, "Choose the node", ({ source }) => source !== undefined);
  if (node?.source) await bench.openSource(node.source);
}

export async function saveDiagram(bench: Workbench, diagram: EditorActions["editor/exportDiagram"]): Promise<void> {
  const { name, cwd } = bench.sessions.ready.status.graph;
  const target = await askWhereToSave(cwd, `${name}.${diagram.format === "svg" ? "svg" : "mmd"}`, "Export Diagram");
  if (!target) return;
  await vscode.workspace.fs.writeFile(target, Buffer.from(diagram.text));
  void inform(`The diagram is in ${vscode.workspace.asRelativePath(target)}.`);
}

export async function setBreakpoint({ sessions, breakpoints }: Workbench, how: "toggle" | "edit"): Promise<void> {
  const { graph } = sessions.ready.status;
  const path = graph.key
    ? (await pickNode(sessions.ready, "Choose the node to stop before"))?.path
    : await askForNode(graph.cwd);
  if (path !== undefined) await breakpoints[how](graph, path);
}
