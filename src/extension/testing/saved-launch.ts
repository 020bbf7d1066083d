/** What launch.json says about how a graph is loaded, so that a test has the runtime and environment of F5. */
import { homedir } from "node:os";
import path from "node:path";
import * as vscode from "vscode";
import type { FoundGraph } from "../../project/discovery";
import { placeIn } from "../../project/graph-place";
import { DEBUG_TYPE } from "../../protocol/names";
import { graphNamedBy, isSameGraph } from "../launch/graphs";

const FOR_LOADING = ["env", "envFile", "runtimeExecutable", "runtimeArgs", "allowCallsAtLoad"];

/** Of the first configuration that names the graph and has its folder. */
export async function savedAttributes(graph: FoundGraph): Promise<object> {
  const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(graph.cwd));
  if (!folder) return {};
  const saved = vscode.workspace.getConfiguration("launch", folder).get<vscode.DebugConfiguration[]>("configurations");
  for (const configuration of (saved ?? []).filter(({ type }) => type === DEBUG_TYPE)) {
    const { graph: spec, cwd = ".", ...rest } = substituted(configuration, folder) as vscode.DebugConfiguration;
    const base = path.resolve(folder.uri.fsPath, String(cwd));
    if (typeof spec !== "string" || path.relative(base, graph.cwd) !== "") continue;
    const place = placeIn(base, [], spec) ?? (await graphNamedBy(spec, base));
    if (!place || !isSameGraph(place, graph)) continue;
    return Object.fromEntries(Object.entries(rest).filter(([name]) => FOR_LOADING.includes(name)));
  }
  return {};
}

/** VS Code does this only for a launch. A text with a variable that would ask the user, or the like, is left out. */
function substituted(value: unknown, folder: vscode.WorkspaceFolder): unknown {
  if (Array.isArray(value)) return value.map((item) => substituted(item, folder));
  if (typeof value === "object" && value) {
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, substituted(member, folder)]));
  }
  if (typeof value !== "string") return value;
  const known = new Map([
    ["workspaceFolder", folder.uri.fsPath],
    ["workspaceFolderBasename", path.basename(folder.uri.fsPath)],
    ["userHome", homedir()],
    ["pathSeparator", path.sep],
    ["/", path.sep],
    ...(vscode.workspace.workspaceFolders ?? []).map(
      ({ name, uri }) => [`workspaceFolder:${name}`, uri.fsPath] as const,
    ),
  ]);
  let isKnown = true;
  const text = value.replace(/\$\{(.+?)\}/g, (_whole, name: string) => {
    const found = name.startsWith("env:") ? (process.env[name.slice("env:".length)] ?? "") : known.get(name);
    isKnown &&= found !== undefined;
    return found ?? "";
  });
  return isKnown ? text : undefined;
}
