/** Puts Run Graph above each graph of a source file, a notebook or a langgraph.json. */
import * as vscode from "vscode";
import { CONFIG_NAME } from "../../project/config";
import type { FoundGraph } from "../../project/discovery";
import { cellAt, codeCells, NOTEBOOK_TYPE } from "../notebooks/cells";
import { graphsInOpenNotebook } from "../notebooks/graphs";
import { graphsInDocument } from "./graphs";
import { settings } from "../settings";

const LANGUAGES = ["typescript", "typescriptreact", "javascript", "python"];

function lensAbove(graph: FoundGraph, subject: object): vscode.CodeLens {
  const command = { title: "$(debug-alt) Run Graph", command: "langgraph.runGraph", arguments: [subject] };
  return new vscode.CodeLens(new vscode.Range(graph.line - 1, 0, graph.line - 1, 0), command);
}

function lensesOf(document: vscode.TextDocument): vscode.CodeLens[] {
  const notebook = cellAt(document.uri)?.notebook;
  if (!notebook) return graphsInDocument(document).map((graph) => lensAbove(graph, { graph }));
  const cell = codeCells(notebook).indexOf(document) + 1;
  return graphsInOpenNotebook(notebook)
    .filter((graph) => graph.cell === cell)
    .map((graph) => lensAbove(graph, { graph, notebookEditor: { notebookUri: notebook.uri } }));
}

export function registerCodeLens(): vscode.Disposable {
  const selector = [
    ...LANGUAGES.map((language) => ({ scheme: "file", language })),
    { scheme: "file", pattern: `**/${CONFIG_NAME}` },
    { notebookType: NOTEBOOK_TYPE, language: "python" },
  ];
  return vscode.languages.registerCodeLensProvider(selector, {
    // What names a cell's graph depends on the other cells.
    onDidChangeCodeLenses: (listener) => vscode.workspace.onDidChangeNotebookDocument(() => listener()),
    provideCodeLenses: (document) => (settings.codeLens ? lensesOf(document) : []),
  });
}
