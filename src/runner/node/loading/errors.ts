/** Why a TypeScript or JavaScript graph cannot load, and what to do. */
import { basename, dirname } from "node:path";
import { UserError } from "../../../protocol/errors";
import type { SourceLocation } from "../../../protocol/graph";
import {
  NEWEST_JAVASCRIPT_LANGGRAPH as NEWEST,
  OLDEST_JAVASCRIPT_LANGGRAPH as OLDEST,
  OLDEST_RUNTIMES,
} from "../../../protocol/versions";
import { packageManagerOf } from "./package-manager";

export const at = ({ path, line }: SourceLocation): string => `${path}:${line}`;

function choices(file: string, names: string[]): string {
  if (names.length === 0)
    return "No graph was found in the file: export a compiled graph, or a function that returns one.";
  return `Its graphs are: ${names.join(", ")}. Name one, as in "${basename(file)}:${names[0]}".`;
}

const TESTED = `The debugger is tested with ${OLDEST} to ${NEWEST}.`;
/** The nearest versions that work. `@latest` would conflict with the project's other LangChain packages. */
const NEAREST = `@langchain/langgraph@${OLDEST.replace(/\.\d+$/, "")} @langchain/core@0.3`;

export const NEEDS_CALL = "needs-call";

export const errors = {
  /** The host adds the remedy. */
  needsCall: (source: SourceLocation, name?: string) =>
    new UserError(
      NEEDS_CALL,
      `The graph needs ${name && !name.startsWith("export ") ? `"${name}", which comes from` : "the result of"} a call of a model, a tool or a graph at ${at(source)}. Loading leaves such calls out.`,
      source,
    ),

  oldNode: () =>
    new UserError(
      "old-node",
      `${process.execPath} is Node ${process.version}, and the debugger needs ${OLDEST_RUNTIMES.Node} or later. Set "runtimeExecutable" to a newer one.`,
    ),

  oldLangGraph: (version: string, folder: string, importer: string) =>
    new UserError(
      "old-langgraph",
      `@langchain/langgraph ${version} (in ${folder}) is too old. ${TESTED} Upgrade it with "${packageManagerOf(importer).add} ${NEAREST}", and any LangChain package that is older than 0.3 too.`,
    ),

  changedLangGraph: (version: string, folder: string, missing: string[], importer: string) =>
    new UserError(
      "changed-langgraph",
      `@langchain/langgraph ${version} (in ${folder}) cannot be debugged: it lacks ${missing.slice(0, 3).join(", ")}. ${TESTED} Update the debugger, or install a tested version with "${packageManagerOf(importer).add} @langchain/langgraph@${NEWEST}".`,
    ),

  bundledLangGraph: (file: string) =>
    new UserError(
      "bundled-langgraph",
      `The graph in ${file} was built by a copy of LangGraph that is part of a bundle. Debug the source file instead.`,
    ),

  badTsconfig: (file: string, cause: string) =>
    new UserError(
      "bad-tsconfig",
      `The tsconfig.json that applies to ${file} cannot be read: ${cause} Correct it, or install the package that it extends.`,
    ),

  syntax: (message: string, { path, line, column }: SourceLocation) =>
    new UserError("syntax", `Syntax error at ${path}:${line}:${column ?? 1}: ${message} Correct it and run again.`, {
      path,
      line,
      column,
    }),

  missingFile: (specifier: string, source: SourceLocation) =>
    new UserError(
      "missing-file",
      `${at(source)} imports "${specifier}", and no such file exists. Correct the path, which begins with "./" for a file beside this one, or "paths" in tsconfig.json.`,
      source,
    ),

  missingPackage: (name: string, importer: string, source?: SourceLocation) =>
    new UserError(
      "missing-package",
      `The package "${name}" is missing. ${source?.path === importer ? at(source) : importer} imports it, and it is not in node_modules in ${dirname(importer)} or any folder above. Run "${packageManagerOf(importer).install}" in the project, or add it with "${packageManagerOf(importer).add} ${name}".`,
      source,
    ),

  missingInPackage: (specifier: string, folder: string, source?: SourceLocation) =>
    new UserError(
      "missing-in-package",
      `The package in ${folder} has no file for "${specifier}"${source ? `, which ${at(source)} imports` : ""}. If it is one of your own, build it. Otherwise check the import against the installed version.`,
      source,
    ),

  missingKey: (key: string, cause: string, source?: SourceLocation) =>
    new UserError(
      "missing-key",
      `${key} is not set, and the graph needs it to load${source ? ` (${at(source)})` : ""}. Add it to the project's .env file, or to "env" in the launch configuration. The error was: ${cause}`,
      source,
    ),

  wrongNativeModule: (file: string, cause: string, source?: SourceLocation) =>
    new UserError(
      "native-module",
      `A native module was not built for ${process.execPath} (Node ${process.version}). Run "${packageManagerOf(file).rebuild}" with this Node, or set "runtimeExecutable" to the one that the project was installed with. The error was: ${cause}`,
      source,
    ),

  threw: (file: string, cause: string, source?: SourceLocation) =>
    new UserError(
      "load-failed",
      `Loading ${basename(file)} failed${source ? ` at ${at(source)}` : ""}: ${cause.trimEnd()}\nCorrect that and run again.`,
      source,
    ),

  noExport: (file: string, name: string, graphs: string[]) =>
    new UserError("no-export", `${file} has no export "${name}". ${choices(file, graphs)}`),

  notAGraph: (file: string, name: string, kind: string, graphs: string[]) =>
    new UserError("not-a-graph", `"${name}" in ${file} is ${kind}, not a graph. ${choices(file, graphs)}`),

  noGraph: (file: string, exports: string[]) =>
    new UserError(
      "no-graph",
      `${file} has no graph. It exports ${exports.join(", ") || "nothing"}. Export a compiled graph, or name a function that returns one, as in "${basename(file)}:makeGraph".`,
    ),

  severalGraphs: (file: string, graphs: string[]) =>
    new UserError("several-graphs", `${file} has more than one graph. ${choices(file, graphs)}`),
};
