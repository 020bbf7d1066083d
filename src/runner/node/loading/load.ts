/** Loads the user's graph in this process. */
import { realpathSync } from "node:fs";
import Module from "node:module";
import type * as LangGraph from "@langchain/langgraph";
import type { RunnerParams } from "../../../protocol/runner/methods";
import { rememberSchemas } from "../values/state-schemas";
import { callOf, type StateReader } from "./agent-wrapper";
import { errors, warnings as messages } from "./errors";
import { explain } from "./explain";
import { beginImport, hookFiles } from "./file-hooks";
import { type Entry, importEntry, takeLocals } from "./import-entry";
import { ScriptWatch } from "./invocations";
import { libraryNear, libraryOf } from "./library";
import { mapStackTraces } from "./locations";
import { type Graph, type Origin, type Picked, pickGraph } from "./pick";
import { formatOfProject } from "./sources";

export interface LoadedGraph {
  graph: Graph;
  exportName: string;
  origin: Origin;
  warnings: string[];
  /** What the export's own `invoke` would hand to `graph`: `createAgent` adds its middleware's default state. */
  prepareInput(input: unknown, getState: StateReader): Promise<unknown>;
  /** The very module that built the graph. */
  langgraph: typeof LangGraph;
  /** The version of `langgraph`. */
  version: string;
  /** A module of the `@langchain/core` that `langgraph` uses, such as `messages`. */
  importCore<T>(subpath: string): Promise<T>;
  /** Any LangChain package as `langgraph` sees it, such as `@langchain/langgraph-checkpoint`. */
  importPackage<T>(specifier: string): Promise<T>;
}

/** Once per process. Throws a `UserError`. */
export async function loadGraph(params: RunnerParams<"load">): Promise<LoadedGraph> {
  if (!("register" in Module)) throw errors.oldNode();
  mapStackTraces();
  hookFiles();
  const endImport = beginImport();
  const warnings: string[] = [];
  let script: ScriptWatch | undefined;
  try {
    const file = realpathSync(params.file);
    const format = formatOfProject(file);
    // LangGraph's hundreds of files load faster before the hooks are in place.
    const near = await libraryNear(file, format);
    rememberSchemas(near?.langgraph);
    script = new ScriptWatch(near, params.file);
    const pick = (entry: Entry): Promise<Picked> => pickGraph(params.file, entry, params.exportName, params);
    const { graph, exportName, origin, wrapper } = await importEntry(file, format).then(
      pick,
      async (error: unknown) => {
        // A script that fails in its own run has got far enough to be debugged.
        if (!script?.warning) throw error;
        warnings.push(messages.partlyLoaded(explain(error, params.file).message));
        return pick({ exports: {}, locals: takeLocals() }).catch(() => Promise.reject(error));
      },
    );

    const library = await libraryOf(graph, file);
    if (!library) throw errors.bundledLangGraph(params.file);
    const importCore = <T>(subpath: string): Promise<T> => library.importPackage<T>(`@langchain/core/${subpath}`);
    const prepareInput: LoadedGraph["prepareInput"] = async (input, getState) =>
      wrapper ? (await callOf(wrapper, input, getState)).input : input;
    script.isLoaded = true;
    if (script.warning) warnings.unshift(script.warning);
    return { graph, exportName, origin, warnings, ...library, importCore, prepareInput };
  } catch (error) {
    throw explain(error, params.file, script?.warning);
  } finally {
    endImport();
  }
}
