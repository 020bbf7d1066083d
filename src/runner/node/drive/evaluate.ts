/** Evaluates watches and conditions: on a copy of the state, with what a node gets and the names of the graph's module. */
import { setTimeout as sleep } from "node:timers/promises";
import { runInNewContext } from "node:vm";
import type { RunnableConfig } from "@langchain/core/runnables";
import { UserError } from "../../../protocol/errors";
import { EXPRESSION_TIME_LIMIT_MS } from "../../../protocol/limits";
import type { RunnerParams, RunnerResult } from "../../../protocol/runner/methods";
import type { Hash } from "../../../protocol/values";
import { mapValues } from "../../../values/forms";
import { hookGraph } from "../instrument/internals/gate";
import { storeWith } from "../instrument/long-term-store";
import { type Scope, within } from "../instrument/shadows/scope";
import type { Libraries } from "../loading/libraries";
import type { LoadedGraph } from "../loading/load";
import { Decoder } from "../values/decode";
import { encodeInline } from "../values/encode";
import { callOptions } from "./runs";

type Params = RunnerParams<"evaluate">;

export async function evaluate(
  loaded: LoadedGraph,
  runScope: Scope,
  params: Params,
): Promise<RunnerResult<"evaluate">> {
  const { libraries } = runScope;
  hookGraph(loaded.graph);
  // The state's dates, maps and sets are this realm's, and `instanceof` should say so.
  const globals = { Date, Map, Set };
  for (const [name, get] of Object.entries(loaded.names))
    Reflect.defineProperty(globals, name, { get, configurable: true });
  for (const [name, value] of Object.entries(await givenToNodes(loaded, libraries, params))) {
    Reflect.defineProperty(globals, name, { value });
  }
  try {
    const code = `(async () => (${params.expression.replace(/;\s*$/, "")}\n))()`;
    const result = await within({ libraries, shadows: new WeakMap(), outer: runScope }, () =>
      inTime(runInNewContext(code, globals, { timeout: EXPRESSION_TIME_LIMIT_MS }) as Promise<unknown>),
    );
    return { result: encodeInline(result), truthy: Boolean(result) };
  } catch (error) {
    throw new UserError("expression", String(error));
  }
}

async function givenToNodes({ graph }: LoadedGraph, libraries: Libraries, params: Params): Promise<object> {
  const decoder = new Decoder(libraries, params.blobs, "copy");
  const load = (hash: Hash): unknown => decoder.load(hash);
  const state = params.input === undefined ? mapValues(params.state, load) : load(params.input);
  const store = graph.store ?? (await storeWith(libraries, params.storeItems ?? []));
  const { configurable, metadata, tags, recursionLimit }: RunnableConfig = graph.config ?? {};
  const call: RunnableConfig = callOptions(params.settings);
  const config = {
    tags,
    recursionLimit,
    ...call,
    configurable: { ...configurable, ...call.configurable },
    metadata: { ...metadata, ...call.metadata },
    store,
  };
  const ofCall = params.callInput === undefined ? {} : { input: load(params.callInput) };
  return { ...ofCall, state, config, runtime: config, context: params.settings.context, store };
}

async function inTime(result: Promise<unknown>): Promise<unknown> {
  const timer = new AbortController();
  const late = sleep(EXPRESSION_TIME_LIMIT_MS, undefined, timer).then(() => {
    throw new Error(`The expression timed out after ${EXPRESSION_TIME_LIMIT_MS / 1000} seconds. Simplify it.`);
  });
  return Promise.race([result, late]).finally(() => timer.abort());
}
