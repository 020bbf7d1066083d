/** Loads the user's graph in this process. */
import { realpathSync } from "node:fs";
import Module from "node:module";
import type * as Messages from "@langchain/core/messages";
import type * as LangGraph from "@langchain/langgraph";
import type { GraphDescription } from "../../../protocol/graph";
import type { RunnerParams } from "../../../protocol/runner/methods";
import { rememberSchemas } from "../values/state-schemas";
import { callOf, type StateReader } from "./agent-wrapper";
import { errors } from "./errors";
import { explain } from "./explain";
import { beginImport, hookFiles } from "./file-hooks";
import type { Getters } from "./import-entry";
import { libraryNear, libraryOf } from "./library";
import type { ListedSaver } from "./listed-saver";
import { mapStackTraces } from "./locations";
import { type Graph, type Origin, pickGraph, standsFor } from "./pick";
import { Loading } from "./script/loading";
import { withMessageObjects } from "./script/sample";
import { importWithoutCalls } from "./script/scripts";
import { formatOfProject } from "./sources";

export interface LoadedGraph {
  graph: Graph;
  exportName: string;
  origin: Origin;
  /** Of the graph's file, for expressions. */
  names: Getters;
  /** What loading did about the calls in the user's files. */
  script: Pick<GraphDescription, "sample" | "leftOut" | "madeCalls">;
  /** What the export's own `invoke` would hand to `graph`: `createAgent` adds its middleware's default state. */
  prepareInput(input: unknown, getState: StateReader): Promise<unknown>;
  /** `checkpointer.path` of langgraph.json. */
  listedSaver?: ListedSaver;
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
  try {
    const file = realpathSync(params.file);
    const format = formatOfProject(file);
    // LangGraph's hundreds of files load faster before the hooks are in place.
    const near = await libraryNear(file, format);
    rememberSchemas(near?.langgraph);
    const loading = new Loading({ ...params, entry: file, format });
    const importing = importWithoutCalls(loading, near);
    const picked = await loading.during(
      importing.then((entry) => pickGraph(params.file, entry, params.exportName, params)),
    );
    const { names } = await importing;
    const { graph, exportName, origin, wrapper } = picked;

    const library = await libraryOf(graph, file, near);
    if (!library) throw errors.bundledLangGraph(params.file);
    const importCore = <T>(subpath: string): Promise<T> => library.importPackage<T>(`@langchain/core/${subpath}`);
    const { sample, messageKeys = [] } = loading.calls.find((call) => standsFor(picked, call.graph)) ?? {};
    const prepareInput: LoadedGraph["prepareInput"] = async (json, getState) => {
      const { coerceMessageLikeToMessage } = await importCore<typeof Messages>("messages");
      const input = withMessageObjects(json, messageKeys, coerceMessageLikeToMessage);
      return wrapper ? (await callOf(wrapper, input, getState)).input : input;
    };
    const inContext: Origin["inContext"] = (work) => {
      loading.beginRuns((called) => standsFor(picked, called));
      return origin.inContext(work);
    };
    const script = { sample, leftOut: loading.leftOut, madeCalls: loading.madeCalls };
    return {
      graph,
      exportName,
      origin: { ...origin, inContext },
      names,
      script,
      listedSaver: params.server?.checkpointer,
      ...library,
      importCore,
      prepareInput,
    };
  } catch (error) {
    throw explain(error, params.file);
  } finally {
    endImport();
  }
}
