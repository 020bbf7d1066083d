/** What the API-level cases have in common. They run in the extension host, where there is no Vitest. */
import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";

const TIMEOUT_MS = 90_000;

export const { executeCommand } = vscode.commands;
export const folder = vscode.workspace.workspaceFolders![0];
export const extension = vscode.extensions.getExtension("langgraph-debugger.langgraph-debugger")!;

/** The debug sessions that are running, in the order of their start. */
export const sessions = new Set<vscode.DebugSession>();
vscode.debug.onDidStartDebugSession((session) => sessions.add(session));
vscode.debug.onDidTerminateDebugSession((session) => sessions.delete(session));

/** Repeats `check` until it does not throw. */
export async function eventually<T>(check: () => T | PromiseLike<T>): Promise<T> {
  for (const deadline = Date.now() + TIMEOUT_MS; ; await delay(25)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export async function writeFile(name: string, text: string) {
  const uri = vscode.Uri.joinPath(folder.uri, name);
  await vscode.workspace.fs.writeFile(uri, Buffer.from(text));
  return uri;
}

/** Replaces text in an open document, as typing would. */
export async function replace(document: vscode.TextDocument, before: string, after: string) {
  assert.ok(document.getText().includes(before), `${before} is not in ${document.getText()}`);
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, new vscode.Range(0, 0, document.lineCount, 0), document.getText().replace(before, after));
  await vscode.workspace.applyEdit(edit);
}

export function ask(request: string, input = {}) {
  return [...sessions][0].customRequest(`langgraph/${request}`, input);
}

export function stopped(reason: string) {
  return eventually(async () => {
    const status = await ask("status");
    assert.deepEqual([status.phase, status.reason], ["stopped", reason]);
    return ask("state");
  });
}

export function launch(graph: string, attributes = {}) {
  return vscode.debug.startDebugging(folder, {
    type: "langgraph",
    request: "launch",
    name: graph,
    graph,
    ...attributes,
  });
}

/** The frame that Variables and Watch show, once it is one with this name. */
export function selectedFrame(name: RegExp) {
  return eventually(async () => {
    const item = vscode.debug.activeStackItem;
    assert.ok(item instanceof vscode.DebugStackFrame, "no frame is selected");
    const { stackFrames } = await item.session.customRequest("stackTrace", { threadId: item.threadId });
    assert.match(stackFrames[0].name, name);
    return { ...stackFrames[0], item };
  });
}

export function problemsIn(uri: vscode.Uri) {
  return vscode.languages.getDiagnostics(uri).filter(({ source }) => source === "LangGraph");
}

export function diagramIsVisible() {
  return vscode.window.tabGroups.all.some(({ activeTab }) => activeTab?.input instanceof vscode.TabInputWebview);
}
