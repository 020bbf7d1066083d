/** Says whether the user is working on a LangGraph project. Elsewhere, F5 and the margin must not know of us. */
import path from "node:path";
import * as vscode from "vscode";
import { CONFIG_NAME } from "../../project/config";
import { nearestFile } from "../../project/files";
import { setContext } from "../context-keys";
import { cellAt } from "../notebooks/cells";
import { mayHaveGraph } from "../notebooks/graphs";
import { graphsInDocument } from "./graphs";

const hasConfig = (folder: string): boolean => nearestFile(folder, CONFIG_NAME) !== undefined;

function isInProject(document: vscode.TextDocument): boolean {
  const notebook = cellAt(document.uri)?.notebook;
  if (notebook) return mayHaveGraph(notebook);
  if (document.uri.scheme !== "file") return false;
  return hasConfig(path.dirname(document.fileName)) || graphsInDocument(document).length > 0;
}

function update(): void {
  const document = vscode.window.activeTextEditor?.document;
  const folders = vscode.workspace.workspaceFolders ?? [];
  setContext("inProject", document ? isInProject(document) : folders.some(({ uri }) => hasConfig(uri.fsPath)));
}

export function watchProject(): vscode.Disposable[] {
  update();
  return [vscode.window.onDidChangeActiveTextEditor(update), vscode.workspace.onDidSaveTextDocument(update)];
}
