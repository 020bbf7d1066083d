/** Finds the graphs of notebooks, and shows Run Graph on the toolbar of those that may have one. */
import * as vscode from "vscode";
import { graphsInNotebook, type FoundGraph } from "../../project/discovery";
import { isNotebook } from "../../project/graph-place";
import { setContext } from "../context-keys";
import { errors } from "../errors";
import { confirm } from "../notifications";
import { codeCells, NOTEBOOK_TYPE, pythonOf } from "./cells";

const MENTIONS_LANGGRAPH = /langgraph|deepagents|langchain\.agents/;

export function graphsInOpenNotebook(notebook: vscode.NotebookDocument): FoundGraph[] {
  const isRunnable = notebook.notebookType === NOTEBOOK_TYPE && (notebook.uri.scheme === "file" || notebook.isUntitled);
  return isRunnable ? graphsInNotebook(notebook.uri.fsPath, codeCells(notebook).map(pythonOf)) : [];
}

/** Also where reading finds none, or the language is wrong. Loading then has the last word. */
export function mayHaveGraph(notebook: vscode.NotebookDocument): boolean {
  return (
    codeCells(notebook).some((cell) => MENTIONS_LANGGRAPH.test(cell.getText())) ||
    graphsInOpenNotebook(notebook).length > 0
  );
}

/** By the tab, since a damaged notebook has no editor, and any can be open as text. */
export function activeNotebookUri(): vscode.Uri | undefined {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  const uri = input instanceof vscode.TabInputNotebook || input instanceof vscode.TabInputText ? input.uri : undefined;
  return uri && isNotebook(uri.path) && ["file", "untitled"].includes(uri.scheme) ? uri : undefined;
}

/** The file that an untitled notebook has become. Nothing if the user declines. */
export async function saveUntitled(uri: vscode.Uri): Promise<vscode.Uri | undefined> {
  const why = "Its folder decides which Python and which env file the graph gets, and where its threads are kept.";
  if (!(await confirm("Save the notebook to run its graph?", why, "Save…"))) return undefined;
  const saved = await vscode.workspace.save(uri);
  if (saved && (saved.scheme !== "file" || !isNotebook(saved.path))) throw errors.notSavedAsNotebook();
  return saved;
}

export function registerNotebookToolbar(): vscode.Disposable[] {
  const update = (): void => {
    const notebooks = vscode.window.visibleNotebookEditors.map(({ notebook }) => notebook).filter(mayHaveGraph);
    // `resourcePath` is the first in a local window, and the second in a remote one.
    setContext(
      "notebooks",
      notebooks.flatMap(({ uri }) => [uri.fsPath, uri.path]),
    );
  };
  update();
  return [
    vscode.window.onDidChangeVisibleNotebookEditors(update),
    vscode.workspace.onDidChangeNotebookDocument(update),
  ];
}
