/** Finds the chat models and the compiled graphs that the process has, for a call whose own client is gone. */
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { RunnerParams, RunnerResult } from "../../../../protocol/runner/methods";
import { copiesInUse } from "../../instrument/internals/model-copies";
import { keepClient, type Client, type PlainOptions } from "../../instrument/replies/kept-clients";
import { setupOf } from "../../instrument/replies/setup";
import type { Libraries } from "../../loading/libraries";
import type { Graph } from "../../loading/pick";
import { instancesOf } from "../../instrument/internals/instances";

export async function findClients(
  libraries: Libraries,
  { options, streams = false }: RunnerParams<"findClients">,
): Promise<RunnerResult<"findClients">> {
  const { own, bound } = options as PlainOptions;
  // These are OpenAI's for the HTTP request. In a thread from elsewhere they could send the key to another address.
  if (own.options ?? bound?.options) return { clients: [] };
  const models = await libraries.models();
  const distinct = new Map<string, Client>();
  for (const base of new Set((await copiesInUse(models)).bases)) {
    for (const found of instancesOf(base).filter((each) => Object.hasOwn(each, "lc_kwargs"))) {
      try {
        const model = bound && "defaultOptions" in found ? (found.withConfig(bound) as BaseChatModel) : found;
        // LangChain asks for these before a call, and a client may complete its fields only then.
        model.invocationParams(own);
        distinct.set(JSON.stringify(setupOf(models, model, own)), { model, base, options: own, streams });
      } catch {
        // Its constructor had thrown, or it takes no such options.
      }
    }
  }
  return {
    clients: [...distinct.values()].map((client) => ({
      key: keepClient(client).key,
      setup: setupOf(models, client.model, own),
    })),
  };
}

const owners: WeakRef<Graph>[] = [];

export function findGraphs({ langgraph }: Libraries, root: Graph, node: string): RunnerResult<"findGraphs"> {
  const all = instancesOf(langgraph.CompiledStateGraph.prototype as Graph);
  const having = all.filter((graph) => Object.hasOwn(graph.nodes ?? {}, node) && graph.builder !== root.builder);
  // `withConfig` makes copies.
  const distinct = new Map(having.map((graph) => [graph.builder, graph]));
  return {
    graphs: [...distinct.values()].map((graph) => ({
      owner: owners.push(new WeakRef(graph)) - 1,
      nodes: Object.keys(graph.nodes),
    })),
  };
}

export function foundGraph(owner: number): Graph | undefined {
  return owners[owner]?.deref();
}
