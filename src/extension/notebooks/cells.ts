/** The editor's notebooks, seen as the debugger counts them: by their code cells, from 1. */
import path from "node:path";
import type { DebugProtocol } from "@vscode/debugprotocol";
import * as vscode from "vscode";

export const NOTEBOOK_TYPE = "jupyter-notebook";
export const CELL_SCHEME = "vscode-notebook-cell";

/** VS Code shows a raw cell as code, in a language of that name. */
export function codeCells(notebook: vscode.NotebookDocument): vscode.TextDocument[] {
  return notebook
    .getCells()
    .filter(({ kind, document }) => kind === vscode.NotebookCellKind.Code && document.languageId !== "raw")
    .map(({ document }) => document);
}

/** A cell in another language counts, and has no code. A dialect that the editor does not know is plain text. */
export function pythonOf(cell: vscode.TextDocument): string {
  return /python|pyspark|plaintext/.test(cell.languageId) ? cell.getText() : "";
}

/** Not the older copy that a diff shows, which has the same path. */
export function notebookAt(file: string): vscode.NotebookDocument | undefined {
  return vscode.workspace.notebookDocuments.find(
    ({ uri, notebookType }) =>
      notebookType === NOTEBOOK_TYPE && uri.scheme === "file" && path.relative(uri.fsPath, file) === "",
  );
}

/** Reads it without showing it. Nothing if it is gone or damaged. */
export async function openNotebook(file: string): Promise<vscode.NotebookDocument | undefined> {
  return (
    notebookAt(file) ?? vscode.workspace.openNotebookDocument(vscode.Uri.file(file)).then(undefined, () => undefined)
  );
}

export function cellAt(uri: vscode.Uri): vscode.NotebookCell | undefined {
  if (uri.scheme !== CELL_SCHEME) return undefined;
  return vscode.workspace.notebookDocuments
    .filter(({ notebookType }) => notebookType === NOTEBOOK_TYPE)
    .flatMap((notebook) => notebook.getCells())
    .find(({ document }) => document.uri.toString() === uri.toString());
}

export function cellSource(uri: vscode.Uri, file: string, cell: number): DebugProtocol.Source {
  return { name: `${path.basename(file)}, cell ${cell}`, path: uri.toString() };
}

/** The text of the nearest Markdown heading above a cell. */
export function headingAbove({ notebook, index }: vscode.NotebookCell): string | undefined {
  return notebook
    .getCells(new vscode.NotebookRange(0, index))
    .filter(({ kind }) => kind === vscode.NotebookCellKind.Markup)
    .flatMap(({ document }) => [...document.getText().matchAll(/^#+ +(.+)/gm)])
    .at(-1)?.[1];
}
