/** The paths in a thread's records: absolute in the store, and in a thread file relative to the project. */
import { join, posix, win32 } from "node:path";
import type { GraphError, GraphShape, SourceLocation } from "../../protocol/graph";
import { mapValues } from "../../values/forms";
import type { TaskRecord } from "../records";
import { lazily } from "./file-lists";
import type { ThreadContent } from "./file-schema";

/** Stands for the project's folder in the text of an error. */
export const PROJECT = "<project>";

export interface PathChange {
  /** Of a source location. Nothing for one that would only tell of this machine. */
  path(path: string): string | undefined;
  /** In an error's message or stack, or a finding that quotes one. */
  text(text: string): string;
}

/** `folders` are the project's, in each spelling that it has. `home` is left out of what lies outside them. */
export function portableFrom(folders: string[], home?: string): PathChange {
  const style = /^([a-z]:|\\\\)/i.test(folders[0]!) ? win32 : posix;
  const places = [...folders.map((folder) => [folder, PROJECT] as const), ...(home ? [[home, "~"] as const] : [])];
  return {
    path(path) {
      const wayFrom = (folder: string): string => style.relative(folder, path).replaceAll(style.sep, "/");
      const isInside = (folder: string): boolean => !/^(\.\.(\/|$)|[a-z]:|\/)/i.test(wayFrom(folder));
      const folder = folders.find(isInside);
      if (folder !== undefined) return wayFrom(folder);
      // A package beside the project's, in one repository.
      const shared = [1, 2].map((levels) => style.resolve(folders[0]!, "../".repeat(levels))).find(isInside);
      const isNear =
        shared !== undefined &&
        shared !== style.dirname(shared) &&
        !(home && `${home}${style.sep}`.startsWith(`${shared}${style.sep}`));
      return isNear ? wayFrom(folders[0]!) : undefined;
    },
    text: (text) => places.reduce((rest, [folder, name]) => withoutFolder(rest, folder, name), text),
  };
}

/** As a path, as a file URL, and with slashes or the doubled backslashes of Python's `repr`. It may follow an escaped line break. */
export function withoutFolder(text: string, folder: string, name: string): string {
  if (folder.length < 2) return text;
  const url = `file:///${encodeURI(folder.replaceAll("\\", "/").replace(/^\//, ""))}`;
  const spellings = [url, folder, ...["\\\\", "/"].map((separator) => folder.replaceAll("\\", separator))].map((each) =>
    each.replace(/\W/g, "\\$&"),
  );
  return text.replace(
    new RegExp(
      `(?:(?<![\\w.-])|(?<=\\\\[nrt]))(?:${spellings.join("|")})(?![\\w-]|\\.\\w)`,
      /^[a-z]:/i.test(folder) ? "gi" : "g",
    ),
    name,
  );
}

export function localTo(folder: string): PathChange {
  return {
    path: (path) => join(folder, path),
    text: (text) => text.replaceAll(PROJECT, () => folder),
  };
}

/** The graph's own values, and what the user gave it, stay as they are. */
export function withPaths(content: ThreadContent, change: PathChange): ThreadContent {
  const place = <Place extends { source?: SourceLocation }>(record: Place): Place => {
    const path = record.source && change.path(record.source.path);
    return record.source ? { ...record, source: path === undefined ? undefined : { ...record.source, path } } : record;
  };
  const told = <Told extends { message: string; source?: SourceLocation }>(record: Told): Told =>
    place({ ...record, message: change.text(record.message) });
  const error = (thrown: GraphError): GraphError =>
    told({ ...thrown, stack: thrown.stack && change.text(thrown.stack) });
  const failure = <Failed extends { error?: GraphError }>(record: Failed): Failed =>
    record.error ? { ...record, error: error(record.error) } : record;
  const task = (record: TaskRecord): TaskRecord =>
    failure({ ...record, earlierErrors: record.earlierErrors?.map(error) });
  const shape = (graph: GraphShape): GraphShape => ({
    ...graph,
    nodes: graph.nodes.map((node) => place(node.subgraph ? { ...node, subgraph: shape(node.subgraph) } : node)),
  });
  const { details, checkpoints, executions, calls } = content;
  return {
    ...content,
    details: {
      ...details,
      subgraphs: details.subgraphs && mapValues(details.subgraphs, shape),
      called: details.called?.map((graph) => ({ ...graph, shape: shape(graph.shape) })),
    },
    checkpoints: lazily(checkpoints, (record) => ({ ...record, findings: record.findings.map(told) })),
    executions: executions.map((execution) =>
      failure({ ...execution, tasks: execution.tasks.map(task), findings: execution.findings?.map(told) }),
    ),
    calls: calls.map(failure),
  };
}
