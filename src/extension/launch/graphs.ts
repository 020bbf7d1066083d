/** Finds the workspace's graphs by reading files. It runs none of them. */
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { CONFIG_NAME } from "../../project/config";
import { graphOfFile, graphsInConfig, graphsInSource, type FoundGraph } from "../../project/discovery";
import { fileTarget } from "../../project/graph-place";

const SOURCES = "**/*.{ts,mts,cts,tsx,js,mjs,cjs,py}";
const SKIPPED_FOLDERS = "node_modules,.git,.venv,venv,site-packages,__pycache__,dist,build,out,.next";
const NOT_THE_USERS = `**/{${SKIPPED_FOLDERS}}/**`;
const MAX_SOURCE_FILES = 20_000;
const FILES_READ_AT_ONCE = 64;

async function readText(uri: vscode.Uri): Promise<string> {
  const open = vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
  return open?.getText() ?? new TextDecoder().decode(await vscode.workspace.fs.readFile(uri));
}

function graphsInText(file: string, text: string): FoundGraph[] {
  return path.basename(file) === CONFIG_NAME ? graphsInConfig(file, text) : graphsInSource(file, text);
}

/** The graphs that each file declares, by its path. A file that declares none is left out. */
export type GraphIndex = Map<string, FoundGraph[]>;

async function indexOf(files: vscode.Uri[]): Promise<GraphIndex> {
  const index: GraphIndex = new Map();
  files.sort((a, b) => a.path.localeCompare(b.path));
  for (let start = 0; start < files.length; start += FILES_READ_AT_ONCE) {
    const batch = files.slice(start, start + FILES_READ_AT_ONCE);
    // A file that has gone or cannot be read has no graphs, and must not hide those of the others.
    const results = await Promise.allSettled(batch.map(async (uri) => graphsInText(uri.fsPath, await readText(uri))));
    for (const [at, result] of results.entries()) {
      if (result.status === "fulfilled" && result.value.length > 0) index.set(batch[at]!.fsPath, result.value);
    }
  }
  return index;
}

export function isSameGraph(a: Pick<FoundGraph, "file" | "exportName">, b: FoundGraph): boolean {
  return path.relative(a.file, b.file) === "" && (a.exportName === b.exportName || !a.exportName || !b.exportName);
}

function findConfigs(): Thenable<vscode.Uri[]> {
  return vscode.workspace.findFiles(`**/${CONFIG_NAME}`, NOT_THE_USERS);
}

async function listedGraphs(): Promise<FoundGraph[]> {
  return graphsOf(await indexOf(await findConfigs()));
}

export async function indexWorkspace(): Promise<GraphIndex> {
  const found = await Promise.all([
    findConfigs(),
    vscode.workspace.findFiles(SOURCES, NOT_THE_USERS, MAX_SOURCE_FILES),
  ]);
  return indexOf(found.flat());
}

/** Takes in one document, and reads no other. True if the list of graphs has changed. */
export function updateIndex(index: GraphIndex, document: vscode.TextDocument): boolean {
  const base = vscode.workspace.getWorkspaceFolder(document.uri);
  const matches = (glob: string): boolean =>
    base !== undefined && vscode.languages.match({ pattern: new vscode.RelativePattern(base, glob) }, document) > 0;
  if (matches(NOT_THE_USERS) || !(matches(SOURCES) || matches(`**/${CONFIG_NAME}`))) return false;
  const [before = [], after] = [index.get(document.fileName), graphsInDocument(document)];
  if (after.length > 0) index.set(document.fileName, after);
  else index.delete(document.fileName);
  return !isDeepStrictEqual(before, after);
}

/** A graph that a langgraph.json lists comes first, and only under its id there. */
export function graphsOf(index: GraphIndex): FoundGraph[] {
  const declared = (inConfig: boolean): FoundGraph[] =>
    [...index].flatMap(([file, graphs]) => ((path.basename(file) === CONFIG_NAME) === inConfig ? graphs : []));
  const listed = declared(true);
  return [...listed, ...declared(false).filter((graph) => !listed.some((other) => isSameGraph(graph, other)))];
}

/** With the lines at which the document has them. */
export function graphsInDocument(document: vscode.TextDocument): FoundGraph[] {
  return document.uri.scheme === "file" ? graphsInText(document.uri.fsPath, document.getText()) : [];
}

/** The langgraph.json entry for a graph of a source file, whose folder and env then apply, else the graph itself. */
export async function asListed(graph: FoundGraph): Promise<FoundGraph> {
  const entries = (await listedGraphs()).filter((other) => isSameGraph(graph, other));
  return entries.find(({ name, cwd }) => name === graph.name && cwd === graph.cwd) ?? entries[0] ?? graph;
}

/** The active file's graph, else the workspace's only one, else the user's choice. `null` if there is none. */
export async function chooseGraph(): Promise<FoundGraph | null | undefined> {
  const document = vscode.window.activeTextEditor?.document;
  const inDocument = document ? graphsInDocument(document) : [];
  const inWorkspace = inDocument.length > 0 ? [] : graphsOf(await indexWorkspace());
  const listedHere = inWorkspace.filter(({ file }) => document && path.relative(file, document.fileName) === "");
  const here = [...inDocument, ...listedHere];
  const graphs = here.length > 0 ? here : inWorkspace;
  const items: (vscode.QuickPickItem & { graph: FoundGraph })[] = graphs.map((graph) => ({
    label: graph.name,
    description: vscode.workspace.asRelativePath(graph.file),
    graph,
  }));
  if (graphs.length === 1) return inDocument.length > 0 ? asListed(graphs[0]!) : graphs[0];
  // Reading misses a graph that another file's function builds.
  if (document && here.length === 0 && vscode.languages.match({ scheme: "file", pattern: SOURCES }, document)) {
    const own = graphOfFile(document.uri.fsPath);
    const label = `$(search) Load ${path.basename(own.file)} and look for a graph in it`;
    items.unshift({ label, graph: own });
  }
  if (items.length === 0) return null;
  const options = { placeHolder: "Choose the graph to run", matchOnDescription: true };
  const chosen = await vscode.window.showQuickPick(items, options);
  return chosen && (inDocument.length > 0 ? asListed(chosen.graph) : chosen.graph);
}

/** The langgraph.json entry with this id that is nearest to `cwd`, if `graph` is an id. */
export async function graphNamedBy(graph: string, cwd: string): Promise<FoundGraph | undefined> {
  const distance = (entry: FoundGraph): number => path.relative(cwd, entry.cwd).length;
  return (await listedGraphs()).filter(({ name }) => name === graph).sort((a, b) => distance(a) - distance(b))[0];
}

/** The graph that a store's key, `file:export`, stands for. */
export function graphOfKey(key: string, cwd: string): FoundGraph {
  const target = fileTarget(cwd, key) ?? { file: path.resolve(cwd, key) };
  return { ...target, name: target.exportName ?? key, spec: key, line: 1, cwd };
}
