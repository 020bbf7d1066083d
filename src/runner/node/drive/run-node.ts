/** Runs one node, or the routers that leave it, on a copy of a state, and says what came of it. */
import type { RunnableConfig } from "@langchain/core/runnables";
import type { Command } from "@langchain/langgraph";
import type { RunnerParams, RunnerResult } from "../../../protocol/runner/methods";
import type { Peer } from "../../../protocol/runner/peer";
import { mapValues } from "../../../values/forms";
import { recordingCalls } from "../instrument/calls";
import { Decoder } from "../values/decode";
import { encodeInline } from "../values/encode";
import { HostLink, ordersAside } from "../link/host-link";
import { hookGraph } from "../instrument/internals/gate";
import { callRouters, giveAnswers, loneCopy, ownerOf } from "../instrument/internals/lone-node";
import type { Libraries } from "../loading/libraries";
import { describeError } from "../loading/locations";
import type { Graph } from "../loading/pick";
import { supplyStore } from "../instrument/long-term-store";
import { type Scope, within } from "../instrument/shadows/scope";
import { driveErrors } from "./errors";
import { callOptions } from "./runs";
import { foundGraph } from "./tries/find";

type Outcome = RunnerResult<"runNode">;
type Settled<Result> = { result: Result } | { error: unknown };

class SilentLink extends HostLink {
  override report(): void {}
}

export async function runNode(
  connection: Peer,
  graph: Graph,
  runScope: Scope,
  params: RunnerParams<"runNode">,
): Promise<Outcome> {
  const settled = await callAlone(connection, graph, runScope, params, (owner, input, config) =>
    owner.nodes[params.path.at(-1)!]!.bound.invoke(input as never, config),
  );
  const { libraries } = runScope;
  return "error" in settled ? thrown(libraries, settled.error) : returned(libraries, settled.result);
}

export async function route(
  connection: Peer,
  graph: Graph,
  runScope: Scope,
  params: RunnerParams<"route">,
): Promise<RunnerResult<"route">> {
  const settled = await callAlone(connection, graph, runScope, params, (owner, _input, config) =>
    callRouters(owner, params.path.at(-1)!, config),
  );
  if ("error" in settled) return { targets: [], error: describeError(settled.error) };
  return { targets: settled.result.map((target) => encodeInline(target)) };
}

/** `work` gets the input and the config that the node would. */
async function callAlone<Result>(
  connection: Peer,
  graph: Graph,
  runScope: Scope,
  {
    runId,
    path,
    state,
    input,
    settings,
    storeItems,
    blobs,
    calls,
    answers,
    owner: found,
  }: RunnerParams<"runNode" | "route">,
  work: (owner: Graph, input: unknown, config: RunnableConfig) => Promise<Result>,
): Promise<Settled<Result>> {
  const owner = found === undefined ? ownerOf(graph, path) : foundGraph(found);
  if (!owner) throw driveErrors.subgraphNotSeen(path);
  hookGraph(graph);
  const { libraries } = runScope;
  const link = new SilentLink(connection, runId, ordersAside(calls));
  const decoder = new Decoder(libraries, blobs, "copy");
  let settled: Settled<Result>;
  const call = {
    owner,
    name: path.at(-1)!,
    state: mapValues(state, (hash) => decoder.load(hash)),
    send: input === undefined ? undefined : { input: decoder.load(input) },
    // In a run, the node's name ends at the node. Here it would pass on to its tools.
    async invoke(given: unknown, { runName, ...config }: RunnableConfig): Promise<void> {
      if (answers) giveAnswers(config, answers);
      settled = await link
        .reading(undefined, () => work(owner, given, config))
        .then(
          (result) => ({ result }),
          (error: unknown) => ({ error }),
        );
    },
  };
  return recordingCalls(libraries, link, settings, async (handler) => {
    const copy = loneCopy(libraries, graph, { callbacks: [handler] }, call);
    const suppliedStore = storeItems && (await supplyStore(libraries, link, storeItems));
    copy.store ??= suppliedStore;
    const scope = { libraries, shadows: new WeakMap(), outer: runScope, suppliedStore };
    // What is left to fail is LangGraph's own part, such as the context's schema or the node's timeout.
    return within(scope, () => copy.invoke(null, callOptions(settings))).then(
      () => settled,
      (error: unknown) => ({ error }),
    );
  });
}
function returned({ langgraph }: Libraries, result: unknown): Outcome {
  const parts: unknown[] = Array.isArray(result) && result.some(langgraph.isCommand) ? result : [result];
  const updateOf = ({ update }: Command): unknown => (Array.isArray(update) ? Object.fromEntries(update) : update);
  const targets = parts.filter(langgraph.isCommand).flatMap(({ goto = [] }) => goto);
  return {
    updates: parts.map((part) => encodeInline(langgraph.isCommand(part) ? updateOf(part) : part)),
    goto: targets.map((target) => (typeof target === "string" ? target : target.node)),
  };
}

function thrown(libraries: Libraries, error: unknown): Outcome {
  const { isGraphInterrupt, isParentCommand } = libraries.langgraph;
  if (isParentCommand(error)) return returned(libraries, error.command);
  if (!isGraphInterrupt(error)) return { updates: [], goto: [], error: describeError(error) };
  return { updates: [], goto: [], interrupts: error.interrupts.map(({ value }) => encodeInline(value)) };
}
