/** Finds the workspace's graphs by reading files. It runs none of them. */
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { CONFIG_NAME } from "../../project/config";
import { graphsInConfig, graphsInNotebook, graphsInSource, type FoundGraph } from "../../project/discovery";
import { fileTarget, isNotebook } from "../../project/graph-place";
import { cellsIn } from "../../project/notebook";
import { foldersUp } from "../../project/files";
import { isPythonEnvironment, SKIPPED_FOLDERS, SOURCE_ENDINGS } from "../../project/skipped-folders";
import { cellAt, notebookAt } from "../notebooks/cells";
import { graphsInOpenNotebook } from "../notebooks/graphs";

export const SOURCES = `**/*.{${SOURCE_ENDINGS.join()}}`;
const NOT_THE_USERS = `**/{${SKIPPED_FOLDERS.join()}}/**`;
const MAX_SOURCE_FILES = 20_000;
const FILES_READ_AT_ONCE = 64;

async function readText(uri: vscode.Uri): Promise<string> {
  const open = vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
  return open?.getText() ?? new TextDecoder().decode(await vscode.workspace.fs.readFile(uri));
}

function graphsInText(file: string, text: string): FoundGraph[] {
  return path.basename(file) === CONFIG_NAME ? graphsInConfig(file, text) : graphsInSource(file, text);
}

async function graphsInFile(uri: vscode.Uri): Promise<FoundGraph[]> {
  const file = uri.fsPath;
  const notebook = notebookAt(file);
  if (notebook) return graphsInOpenNotebook(notebook);
  const text = await readText(uri);
  return isNotebook(file) ? graphsInNotebook(file, cellsIn(file, text)) : graphsInText(file, text);
}

/** The graphs that each file declares, by its path. A file that declares none is left out. */
export type GraphIndex = Map<string, FoundGraph[]>;

/** What `find` gives for each file, by its path. A file for which it gives nothing is left out. */
async function inBatches<Found>(
  files: vscode.Uri[],
  find: (uri: vscode.Uri) => Promise<Found[]>,
): Promise<Map<string, Found[]>> {
  const index = new Map<string, Found[]>();
  files.sort((a, b) => a.path.localeCompare(b.path));
  for (let start = 0; start < files.length; start += FILES_READ_AT_ONCE) {
    const batch = files.slice(start, start + FILES_READ_AT_ONCE);
    // A file that has gone or cannot be read must not hide what the others have.
    const results = await Promise.allSettled(batch.map(find));
    for (const [at, result] of results.entries()) {
      if (result.status === "fulfilled" && result.value.length > 0) index.set(batch[at]!.fsPath, result.value);
    }
  }
  return index;
}

export function readEach<Found>(
  files: vscode.Uri[],
  find: (uri: vscode.Uri, text: string) => Found[],
): Promise<Map<string, Found[]>> {
  return inBatches(files, async (uri) => find(uri, await readText(uri)));
}

function indexOf(files: vscode.Uri[]): Promise<GraphIndex> {
  return inBatches(files, graphsInFile);
}

export function isSameGraph(a: Pick<FoundGraph, "file" | "exportName">, b: FoundGraph): boolean {
  return path.relative(a.file, b.file) === "" && (a.exportName === b.exportName || !a.exportName || !b.exportName);
}

function findConfigs(): Thenable<vscode.Uri[]> {
  return vscode.workspace.findFiles(`**/${CONFIG_NAME}`, NOT_THE_USERS);
}

export async function listedGraphs(): Promise<FoundGraph[]> {
  return graphsOf(await indexOf(await findConfigs()));
}

/** Without installed packages and build output. */
export async function usersFiles(...globs: string[]): Promise<vscode.Uri[]> {
  const found = await Promise.all(
    globs.map(async (glob) => vscode.workspace.findFiles(glob, NOT_THE_USERS, MAX_SOURCE_FILES)),
  );
  const files = found.flat();
  const folders = new Set(files.flatMap(({ fsPath }) => foldersUp(path.dirname(fsPath))));
  const environments = [...folders].filter(
    (folder) =>
      vscode.workspace.getWorkspaceFolder(vscode.Uri.file(path.dirname(folder))) && isPythonEnvironment(folder),
  );
  return files.filter(({ fsPath }) => !environments.some((folder) => fsPath.startsWith(folder + path.sep)));
}

export async function indexWorkspace(): Promise<GraphIndex> {
  return indexOf(await usersFiles(`**/${CONFIG_NAME}`, SOURCES));
}

/** Takes in one document, and reads no other. A notebook goes by any of its cells. True if the graphs have changed. */
export function updateIndex(index: GraphIndex, document: vscode.TextDocument): boolean {
  const notebook = cellAt(document.uri)?.notebook;
  const { uri } = notebook ?? document;
  const base = vscode.workspace.getWorkspaceFolder(uri);
  const notebookType = notebook?.notebookType;
  const matches = (glob: string): boolean =>
    !!base && vscode.languages.match({ pattern: new vscode.RelativePattern(base, glob), notebookType }, document) > 0;
  if (matches(NOT_THE_USERS) || !(matches(SOURCES) || matches(`**/${CONFIG_NAME}`))) return false;
  const before = index.get(uri.fsPath) ?? [];
  const after = notebook ? graphsInOpenNotebook(notebook) : graphsInDocument(document);
  if (after.length > 0) index.set(uri.fsPath, after);
  else index.delete(uri.fsPath);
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
  const { scheme, fsPath } = document.uri;
  return scheme === "file" && !isNotebook(fsPath) ? graphsInText(fsPath, document.getText()) : [];
}

export function whereIs({ file, cell }: FoundGraph): string {
  return vscode.workspace.asRelativePath(file) + (cell === undefined ? "" : `, cell ${cell}`);
}

/** The langgraph.json entry for a graph of a source file, whose folder and env then apply, else the graph itself. */
export async function asListed(graph: FoundGraph): Promise<FoundGraph> {
  const entries = (await listedGraphs()).filter((other) => isSameGraph(graph, other));
  return entries.find(({ name, cwd }) => name === graph.name && cwd === graph.cwd) ?? entries[0] ?? graph;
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
