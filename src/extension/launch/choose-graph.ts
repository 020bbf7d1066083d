/** Decides which graph Run Graph means, and asks where there are several. */
import path from "node:path";
import * as vscode from "vscode";
import { graphOfFile, type FoundGraph } from "../../project/discovery";
import { codeCells, cellAt, headingAbove, notebookAt, openNotebook } from "../notebooks/cells";
import { activeNotebookUri, graphsInOpenNotebook, mayHaveGraph, saveUntitled } from "../notebooks/graphs";
import { plain } from "../notifications";
import { pick } from "../quick-input";
import { graphsInDocument, graphsOf, indexWorkspace, SOURCES, whereIs } from "./graphs";

type Item = vscode.QuickPickItem & { graph: FoundGraph };

/** The editor shows no cell's number, so its heading helps to tell graphs of one name apart. */
function headingOf({ file, cell }: FoundGraph): string | undefined {
  const notebook = notebookAt(file);
  const document = notebook && cell !== undefined ? codeCells(notebook)[cell - 1] : undefined;
  const heading = document && headingAbove(cellAt(document.uri)!);
  return heading && plain(heading);
}

function itemOf(graph: FoundGraph): Item {
  return { label: graph.name, description: whereIs(graph), detail: headingOf(graph), graph };
}

async function pickGraph(items: Item[]): Promise<FoundGraph | undefined> {
  const options = { placeHolder: "Choose the graph to run", matchOnDescription: true, matchOnDetail: true };
  return (await pick(items, options))?.graph;
}

/** An untitled notebook is saved first. `given` is a graph of it that was chosen before that. */
export async function chooseInNotebook(uri: vscode.Uri, given?: FoundGraph): Promise<FoundGraph | undefined> {
  const file = (uri.scheme === "untitled" ? await saveUntitled(uri) : uri)?.fsPath;
  if (file === undefined) return undefined;
  const notebook = await openNotebook(file);
  const all = notebook ? graphsInOpenNotebook(notebook) : [];
  const same = all.filter(({ exportName }) => exportName === given?.exportName);
  const graphs = same.length > 0 ? same : all;
  // Loading finds a graph that reading has missed, or says what is wrong with the notebook.
  return graphs.length > 1 ? pickGraph(graphs.map(itemOf)) : (graphs[0] ?? graphOfFile(file));
}

/** The active file's graph, else the workspace's only one, else the user's choice. `null` if there is none. */
export async function chooseGraph(): Promise<FoundGraph | null | undefined> {
  const notebookUri = activeNotebookUri();
  const notebook = vscode.window.activeNotebookEditor?.notebook;
  if (notebookUri && (!notebook || mayHaveGraph(notebook))) return chooseInNotebook(notebookUri);

  const document = vscode.window.activeTextEditor?.document;
  const inDocument = document ? graphsInDocument(document) : [];
  const inWorkspace = inDocument.length > 0 ? [] : graphsOf(await indexWorkspace());
  const listedHere = inWorkspace.filter(({ file }) => document && path.relative(file, document.fileName) === "");
  const here = [...inDocument, ...listedHere];
  const graphs = here.length > 0 ? here : inWorkspace;
  if (graphs.length === 1) return graphs[0];
  const items = graphs.map(itemOf);
  // Reading misses a graph that another file's function builds.
  const uri = notebookUri ?? document?.uri;
  const isSource = notebookUri ?? (document && vscode.languages.match({ pattern: SOURCES }, document));
  if (uri?.scheme === "file" && isSource && here.length === 0) {
    const own = graphOfFile(uri.fsPath);
    items.unshift({ label: `$(search) Load ${path.basename(own.file)} and look for a graph in it`, graph: own });
  }
  return items.length === 0 ? null : pickGraph(items);
}
