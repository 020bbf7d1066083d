/** From a launch configuration to all that is needed to start a runner. */
import { dirname, relative } from "node:path";
import type { Launch } from "../protocol/client/launch";
import type { JsonObject } from "../protocol/values";
import { CONFIG_NAME, parseConfig, type ProjectConfig } from "./config";
import { environmentOf, type Environment } from "./environment";
import { errors } from "./errors";
import { absolute, isFile, isFolder, nearestFile, readText } from "./files";
import { findNode } from "./find-node";
import { findPython } from "./find-python";
import { installedModule } from "./installed-module";
import { addToPath, onPath, type Program } from "./programs";
import { fileTarget, importPathsOf, isPython, listedTarget, placeIn, type GraphPlace } from "./graph-place";

/** Paths are absolute. */
export interface Project {
  cwd: string;
  file: string;
  exportName?: string;
  /** The graph's id in langgraph.json, also when the launch named its file. */
  graphId?: string;
  /** For such a graph: `store.index`, and the folder from which its paths count. */
  storeIndex?: { settings: JsonObject; folder: string };
  /** And `checkpointer.path`, if that is in the graph's language. */
  checkpointer?: { path: string; folder: string };
  importPaths: string[];
  /** The runner's whole environment. It holds secrets: never log, store or show it. */
  env: NodeJS.ProcessEnv;
  variables: Environment["variables"];
  overruled: Environment["overruled"];
  /** `script` is relative to dist/runner. */
  runtime: Program & { args: string[]; script: string };
  warnings: string[];
  /** Whether langgraph.json and the env files would now give another graph or environment. */
  hasChanged(): boolean;
  environmentNow(): Environment & { file: string };
  envFiles: string[];
  envPlace: Environment["envPlace"];
}

type LocatedGraph = GraphPlace & { graphId?: string; config?: ProjectConfig };

/** What the project's own files decide. */
export function locate(
  launch: Launch,
  warnings: string[],
): LocatedGraph & Environment & { cwd: string; importPaths: string[] } {
  const cwd = absolute(process.cwd(), launch.cwd ?? ".");
  if (!isFolder(cwd)) throw errors.noFolder(cwd);
  const target = fileTarget(cwd, launch.graph);
  const graph = target ? locateFile(target, cwd) : locateId(launch.graph, cwd);
  const { file, config } = graph;
  const importPaths = config ? importPathsOf(config) : [];
  return { ...graph, ...environmentOf(launch, { cwd, file, config }, warnings), cwd, importPaths };
}

/** What the graph would run in, as far as that can be told if its files are gone or damaged by now. */
export function environmentAround(launch: Launch, file: string): Pick<Environment, "env" | "variables" | "overruled"> {
  const cwd = absolute(process.cwd(), launch.cwd ?? ".");
  for (const read of [() => locate(launch, []), () => environmentOf(launch, { cwd, file }, [])]) {
    try {
      return read();
    } catch {
      // Loading it says what is wrong.
    }
  }
  return { env: process.env, variables: new Map(), overruled: {} };
}

function outlineOf({ file, exportName, importPaths, env, graphId, config }: ReturnType<typeof locate>): string {
  return JSON.stringify([file, exportName, importPaths, env, graphId, config?.storeIndex, config?.checkpointer]);
}

export async function resolveProject(launch: Launch): Promise<Project> {
  const warnings: string[] = [];
  const located = locate(launch, warnings);
  const { cwd, file, exportName, graphId, importPaths, env, variables } = located;
  const outline = outlineOf(located);
  const hasChanged = (): boolean => {
    try {
      return outlineOf(locate(launch, [])) !== outline;
    } catch {
      // Loading again says what is wrong.
      return true;
    }
  };

  const python = isPython(file);
  const program = launch.runtimeExecutable
    ? { executable: chosenRuntime(launch.runtimeExecutable, cwd, env) }
    : python
      ? findPython(file, cwd, env, launch.__editorsPython)
      : await findNode(file, env, warnings);
  if (!program) throw errors.noPython(cwd);
  // Without it, the desktop editor's executable opens another editor.
  if (process.versions.electron && relative(program.executable, process.execPath) === "")
    env.ELECTRON_RUN_AS_NODE = "1";
  else addToPath(program.executable, env);

  const runtime = { ...program, args: launch.runtimeArgs ?? [], script: python ? "python/main.py" : "node.js" };
  return {
    cwd,
    file: located.installedModule ? await installedModule(located.installedModule, runtime, { cwd, env }) : file,
    exportName,
    graphId,
    storeIndex: storeIndexOf(located, warnings),
    checkpointer: checkpointerOf(located),
    importPaths,
    env,
    variables,
    overruled: located.overruled,
    runtime,
    warnings,
    hasChanged,
    environmentNow: () => locate(launch, []),
    envFiles: located.envFiles,
    envPlace: located.envPlace,
  };
}

function storeIndexOf({ config, graphId, file }: LocatedGraph, warnings: string[]): Project["storeIndex"] {
  if (!config?.storeIndex || graphId === undefined) return undefined;
  if (isPython(file)) return { settings: config.storeIndex, folder: dirname(config.path) };
  warnings.push(
    `"store.index" in ${CONFIG_NAME} is not used, as on LangGraph's development server for JavaScript: a search does not rank by its query. To rank, compile the graph with an InMemoryStore that has an index.`,
  );
  return undefined;
}

function checkpointerOf({ config, graphId, file }: LocatedGraph): Project["checkpointer"] {
  if (!config?.checkpointer || graphId === undefined) return undefined;
  const isScript = /\.[cm]?[jt]sx?(:|$)/.test(config.checkpointer);
  return isScript === isPython(file) ? undefined : { path: config.checkpointer, folder: dirname(config.path) };
}

function nearestConfig(folder: string): ProjectConfig | undefined {
  const path = nearestFile(folder, CONFIG_NAME);
  return path ? parseConfig(path, readText(path)) : undefined;
}

function locateFile(target: GraphPlace, cwd: string): LocatedGraph {
  if (!isFile(target.file)) throw errors.noFile(target.file);
  const config = nearestConfig(dirname(target.file)) ?? nearestConfig(cwd);
  const listed = (config?.graphs ?? []).flatMap(({ id, target: spec }) => {
    const entry = config && spec ? listedTarget(config, spec) : undefined;
    const matches = entry?.file === target.file && (!target.exportName || target.exportName === entry.exportName);
    return matches ? [{ ...entry, graphId: id }] : [];
  });
  const isOneGraph = listed.every(({ exportName }) => exportName === listed[0]?.exportName);
  return { ...target, ...(isOneGraph ? listed[0] : undefined), config };
}

function locateId(graphId: string, cwd: string): LocatedGraph {
  const config = nearestConfig(cwd);
  const listed = config?.graphs.find(({ id }) => id === graphId);
  const asModule = !listed && placeIn(cwd, config ? importPathsOf(config) : [], graphId);
  if (asModule) return { ...asModule, config };
  if (!config) throw errors.noConfig(graphId, cwd);
  if (!listed) {
    const ids = config.graphs.map(({ id }) => id);
    throw errors.unknownId(graphId, config.path, ids);
  }
  const target = listed.target && listedTarget(config, listed.target);
  if (!target) {
    const problem = `"${graphId}" must name a source file and its export, as in "./src/agent.ts:graph"`;
    throw errors.badConfig(config.path, listed.line, problem);
  }
  if (!target.installedModule && !isFile(target.file)) throw errors.noListedFile(graphId, target.file, config.path);
  return { ...target, graphId, config };
}

/** The graph that langgraph.json lists under this id, if it is one of the project's files. */
export function listedPlace(graphId: string, cwd: string): (GraphPlace & { graphId?: string }) | undefined {
  try {
    const place = locateId(graphId, cwd);
    return place.installedModule ? undefined : place;
  } catch {
    // Loading it says what is wrong.
    return undefined;
  }
}

function chosenRuntime(chosen: string, cwd: string, env: NodeJS.ProcessEnv): string {
  const [executable] = onPath(/[/\\]/.test(chosen) ? absolute(cwd, chosen) : chosen, env);
  if (!executable) throw errors.noRuntimeExecutable(chosen);
  return executable;
}
