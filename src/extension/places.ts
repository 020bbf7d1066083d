/** From the debugger's source locations to the editor's, which for a notebook are in its cells. */
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { isNotebook } from "../project/graph-place";
import type { SourceLocation } from "../protocol/graph";
import { cellAt, codeCells, openNotebook } from "./notebooks/cells";
import type { SessionCells } from "./notebooks/session-cells";

/** The session that gave a location, and so has counted its cells. */
interface Origin {
  cells?: SessionCells;
  failure?: { source?: SourceLocation };
}

/** A notebook is shown as text only if the editor cannot read it, so that it can be mended. */
export async function placeOf(source: SourceLocation, session?: Origin): Promise<vscode.Location> {
  const { line, column = 1, cell = 0 } = source;
  const position = new vscode.Position(Math.max(line - 1, 0), Math.max(column - 1, 0));
  const notebook = isNotebook(source.path) ? await openNotebook(source.path) : undefined;
  if (!notebook) return new vscode.Location(vscode.Uri.file(source.path), position);

  const own = session?.cells && path.relative(session.cells.file, source.path) === "" ? session.cells : undefined;
  const by = isDeepStrictEqual(source, session?.failure?.source) ? "tried" : "loaded";
  const uri = own ? own.uriOf(source, by) : codeCells(notebook)[cell - 1]?.uri;
  if (uri && cellAt(uri)) return new vscode.Location(uri, position);
  return new vscode.Location(codeCells(notebook)[0]?.uri ?? notebook.uri, new vscode.Position(0, 0));
}

export async function openPlace({ uri, range }: vscode.Location, viewColumn: vscode.ViewColumn): Promise<void> {
  await vscode.window.showTextDocument(uri, { viewColumn, selection: range });
}

/** Moves neither the focus nor a caret. */
export async function revealPlace({ uri, range }: vscode.Location, viewColumn: vscode.ViewColumn): Promise<void> {
  const options = { viewColumn, preserveFocus: true };
  const cell = cellAt(uri);
  if (cell) {
    const editor = await vscode.window.showNotebookDocument(cell.notebook, options);
    const { InCenterIfOutsideViewport } = vscode.NotebookEditorRevealType;
    return editor.revealRange(new vscode.NotebookRange(cell.index, cell.index + 1), InCenterIfOutsideViewport);
  }
  const editor = await vscode.window.showTextDocument(uri, options);
  editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}
