/** The language of a JSON tab that edits the state. It is JSON, but the manifest turns auto save off for it. */
import { parse, printParseErrorCode, type ParseError } from "jsonc-parser";
import * as vscode from "vscode";

export const EDIT_LANGUAGE = "langgraph-json";

function firstMistake(document: vscode.TextDocument): vscode.Diagnostic[] {
  const mistakes: ParseError[] = [];
  parse(document.getText(), mistakes, { disallowComments: true });
  return mistakes.slice(0, 1).map(({ error, offset, length }) => {
    const range = new vscode.Range(document.positionAt(offset), document.positionAt(offset + length));
    const cause = printParseErrorCode(error).replace(/\B[A-Z]/g, " $&");
    return new vscode.Diagnostic(range, `This is not valid JSON: ${cause.toLowerCase()}.`);
  });
}

export function registerEditLanguage(): vscode.Disposable[] {
  const mistakes = vscode.languages.createDiagnosticCollection("LangGraph JSON");
  const apply = { title: "$(check) Apply to the State (Save)", command: "workbench.action.files.save" };
  return [
    mistakes,
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document.languageId === EDIT_LANGUAGE) mistakes.set(document.uri, firstMistake(document));
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => mistakes.delete(uri)),
    vscode.languages.registerCodeLensProvider(EDIT_LANGUAGE, {
      provideCodeLenses: () => [new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), apply)],
    }),
  ];
}
