/** Finds a node in its subgraph, and makes a copy of the graph in which only that node runs. */
import type { RunnableConfig } from "@langchain/core/runnables";
import type { BaseCheckpointSaver, CheckpointTuple } from "@langchain/langgraph";
import { START } from "../../../../protocol/names";
import type { Libraries } from "../../loading/libraries";
import type { Graph } from "../../loading/pick";
import { unshadowed } from "../shadows/scope";
import { copyOf } from "./old-versions";

export interface LoneCall {
  /** The graph that has the node. */
  owner: Graph;
  name: string;
  state: Record<string, unknown>;
  send?: { input: unknown };
  /** Runs in place of the node, and of LangGraph's retries, reducers and routers. */
  invoke(input: unknown, config: RunnableConfig): Promise<void>;
}

/** Subgraphs that a node's function has called, which only a run can show. By the JSON of that node's path. */
const called = new Map<string, Map<string, Graph>>();

export function noteCalledGraph(namespace: string, graph: { nodes: object }): void {
  const names = namespace.split("|").filter((part) => !/^\d*$/.test(part));
  const key = JSON.stringify(names.map((part) => part.split(":")[0]));
  // A graph that is compiled anew at each call replaces its forerunner.
  const known = called.get(key) ?? new Map();
  called.set(key, known.set(Object.keys(graph.nodes).join("|"), graph));
}

export function declaredSubgraph(graph: Graph, name: string): Graph | undefined {
  return new Map(graph.getSubgraphs()).get(name) as Graph | undefined;
}

/** The graph that has the node at the path. */
export function ownerOf(root: Graph, path: string[]): Graph | undefined {
  if (path.length === 1) return Object.hasOwn(root.nodes, path[0]!) ? root : undefined;
  const graphPath = path.slice(0, -1);
  const outer = ownerOf(root, graphPath);
  const seen = called.get(JSON.stringify(graphPath))?.values() ?? [];
  const candidates = [outer && declaredSubgraph(outer, graphPath.at(-1)!), ...seen];
  return candidates.find((graph) => graph && Object.hasOwn(graph.nodes, path.at(-1)!));
}

/** Calls the routers that leave the node, from within a task. They get the state as it is, with no update on top. */
export async function callRouters(owner: Graph, name: string, config: RunnableConfig): Promise<unknown[]> {
  const read = config.configurable?.__pregel_read as (keys: unknown, fresh: boolean) => unknown;
  const targets: unknown[] = [];
  for (const branch of Object.values(owner.builder?.branches[name] ?? {})) {
    const router = branch.run(
      (chosen) => void targets.push(...chosen),
      () => read(owner.streamChannels ?? owner.outputChannels, false) as never,
    );
    await router.invoke({}, config);
  }
  return targets;
}

/** To the interrupts of the task that has this config, in order. */
export function giveAnswers({ configurable }: RunnableConfig, answers: unknown[]): void {
  (configurable?.__pregel_scratchpad as { resume: unknown[] }).resume.push(...answers);
}

/** To be invoked with no input. LangGraph then builds the node's input and config as at any step. */
export function loneCopy(libraries: Libraries, root: Graph, config: RunnableConfig, call: LoneCall): Graph {
  const { owner, name, state, send, invoke } = call;
  const node = owner.nodes[name]!;
  const alone: unknown = Object.assign(Object.create(node), {
    triggers: [START],
    writers: [],
    errorHandlerNode: undefined,
    bound: { invoke },
    ...(send && { channels: [START], mapper: () => send.input }),
  });
  const configurable = { ...owner.config?.configurable, ...root.config?.configurable };
  return Object.assign(copyOf(root, { ...config, configurable }), {
    nodes: { [name]: alone },
    channels: owner.channels,
    triggerToNodes: { [START]: [name] },
    streamChannels: [],
    outputChannels: [],
    interruptBefore: [],
    interruptAfter: [],
    cache: undefined,
    store: root.store ?? owner.store,
    checkpointer: unshadowed(saverOf(libraries, { ...state, [START]: true })),
  });
}

/** It has one checkpoint, and keeps nothing. */
function saverOf({ langgraph }: Libraries, channel_values: Record<string, unknown>): BaseCheckpointSaver {
  const checkpoint = { ...langgraph.emptyCheckpoint(), channel_values };
  for (const channel in channel_values) checkpoint.channel_versions[channel] = 1;
  return Object.assign(new langgraph.MemorySaver(), {
    getTuple: async (config: RunnableConfig): Promise<CheckpointTuple | undefined> =>
      config.configurable?.checkpoint_ns
        ? undefined
        : { config, checkpoint, metadata: { source: "loop", step: 0, parents: {} }, pendingWrites: [] },
    put: async (config: RunnableConfig) => config,
    putWrites: async () => {},
  });
}
