/** Finds the workspace's kept threads. */
import path from "node:path";
import * as vscode from "vscode";
import type { FoundGraph } from "../../project/discovery";
import { absolute } from "../../project/files";
import { KEPT_FOLDER, KEPT_FORMAT, KEPT_SUFFIX } from "../../protocol/client/replay";
import { messageOf } from "../../protocol/errors";
import { errors } from "../errors";
import { graphOfKey, isSameGraph, listedGraphs, readEach, usersFiles } from "../launch/graphs";

export const KEPT_FILES = `**/*${KEPT_SUFFIX}`;

/** One of `graph` and `damage` is there. */
export interface KeptFile {
  uri: vscode.Uri;
  name: string;
  graph?: FoundGraph;
  damage?: string;
}

export async function findKeptFiles(): Promise<KeptFile[]> {
  const files = [...(await readEach(await usersFiles(KEPT_FILES), keptIn)).values()].flat();
  const listed = files.length > 0 ? await listedGraphs() : [];
  // As in Graphs and Threads, a graph goes by its id in langgraph.json.
  for (const { graph } of files)
    if (graph) graph.name = listed.find((other) => isSameGraph(graph, other))?.name ?? graph.name;
  return files;
}

/** Only what the view needs. The replay checks the rest. */
function keptIn(uri: vscode.Uri, text: string): KeptFile[] {
  const folder = path.dirname(uri.fsPath);
  // Another tool's file may have the same ending.
  if (!text.includes(KEPT_FORMAT) && !path.posix.dirname(uri.path).endsWith(`/${KEPT_FOLDER}`)) return [];
  const fileName = path.basename(uri.fsPath, KEPT_SUFFIX);
  const damaged = (cause: string): KeptFile[] => [
    { uri, name: fileName, damage: errors.damagedKeptFile(vscode.workspace.asRelativePath(uri), cause).message },
  ];
  try {
    const { graph, project, name } = Object(JSON.parse(text)) as Record<string, unknown>;
    if (typeof graph !== "string" || typeof project !== "string") return damaged('it has no "graph" or no "project"');
    const title = typeof name === "string" && name.trim() ? name : fileName;
    return [{ uri, name: title, graph: graphOfKey(graph, absolute(folder, project)) }];
  } catch (error) {
    return damaged(messageOf(error));
  }
}
