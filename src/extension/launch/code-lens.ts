/** Puts Run Graph above each graph of a source file or a langgraph.json. */
import * as vscode from "vscode";
import { CONFIG_NAME } from "../../project/config";
import { graphsInDocument } from "./graphs";
import { settings } from "../settings";

const LANGUAGES = ["typescript", "typescriptreact", "javascript", "python"];

export function registerCodeLens(): vscode.Disposable {
  const selector = [
    ...LANGUAGES.map((language) => ({ scheme: "file", language })),
    { scheme: "file", pattern: `**/${CONFIG_NAME}` },
  ];
  return vscode.languages.registerCodeLensProvider(selector, {
    provideCodeLenses: (document) =>
      (settings.codeLens ? graphsInDocument(document) : []).map((graph) => {
        const command = { title: "$(debug-alt) Run Graph", command: "langgraph.runGraph", arguments: [{ graph }] };
        return new vscode.CodeLens(new vscode.Range(graph.line - 1, 0, graph.line - 1, 0), command);
      }),
  });
}
