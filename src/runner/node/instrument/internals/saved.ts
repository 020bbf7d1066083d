/** Asks LangGraph what a saved checkpoint means, without running anything: its graph, tasks and whole values. */
import type { CheckpointTuple } from "@langchain/langgraph";
import { currentChannelName, END, START } from "../../../../protocol/names";
import type { GraphShape } from "../../../../protocol/graph";
import type { GateTask } from "../../../../protocol/runner/methods";
import type { Libraries } from "../../loading/libraries";
import { deltaKeysIn, HiddenGraphs, isDelta, STAND_IN } from "./hidden-graphs";
import { hasChannels, hasOldChannels } from "./old-channels";
import { shapeOf } from "./shape";
import type { Pregel, Task } from "./types";

export const SENDS = "__pregel_tasks";

export interface SavedGraph {
  graph: Pregel;
  shape: GraphShape;
  /** The channels that LangGraph rebuilds from their ancestors' writes. */
  deltaKeys: string[];
  /** Of a stand-in: such channels whose reducer is unknown. */
  lostKeys?: string[];
}

const channelsOf = ({ checkpoint }: CheckpointTuple): string[] =>
  Object.keys(checkpoint.channel_versions).filter((channel) => !currentChannelName(channel).startsWith("__"));

function described(graph: Pregel): SavedGraph {
  const deltaKeys = Object.keys(graph.channels).filter((key) => isDelta(graph.channels[key]));
  return { graph, shape: shapeOf(graph), deltaKeys };
}

export class SavedGraphs {
  private readonly standIns = new Map<string, SavedGraph>();
  private readonly hidden: HiddenGraphs;

  constructor(
    private readonly libraries: Libraries,
    private readonly root: object,
  ) {
    this.hidden = new HiddenGraphs(libraries, root as Pregel);
  }

  /** For a checkpoint whose channels have today's names. */
  graphOf(tuple: CheckpointTuple): SavedGraph {
    const graph = this.declaredGraphOf(tuple);
    if (graph) return described(graph);
    const sends = [tuple.checkpoint.channel_values[SENDS] ?? []].flat(2) as { node?: string }[];
    const targets = sends.flatMap(({ node }) => (node ? `branch:to:${node}` : []));
    return this.standIn([...channelsOf(tuple).map(currentChannelName), ...targets], deltaKeysIn(tuple));
  }

  /** In the oldest format only a graph's own edges tell what comes next, so no stand-in will do. */
  graphOfAnyFormat(tuple: CheckpointTuple): SavedGraph | undefined {
    if (tuple.checkpoint.v >= 4 || !hasOldChannels(tuple.checkpoint)) return this.graphOf(tuple);
    const graph = this.declaredGraphOf(tuple) ?? this.hidden.onlyOneWith(channelsOf(tuple));
    return graph && described(graph);
  }

  private declaredGraphOf(tuple: CheckpointTuple): Pregel | undefined {
    let graph = this.root as Pregel | undefined;
    const parts = String(tuple.config.configurable?.checkpoint_ns ?? "").split("|");
    for (const name of parts.filter((part) => !/^\d*$/.test(part)).map((part) => part.split(":")[0]!)) {
      graph = graph && new Map(graph.getSubgraphs()).get(name);
    }
    // One node may call several subgraphs, and LangGraph knows of one at most.
    return graph && (graph === this.root || hasChannels(graph, channelsOf(tuple))) ? graph : undefined;
  }

  /** `ancestors` answers `getTuple` for the tuple and those before it. */
  async open(
    { graph }: SavedGraph,
    tuple: CheckpointTuple,
    ancestors: (id: string) => CheckpointTuple | undefined = () => undefined,
  ): Promise<{ tasks: GateTask[]; values: Record<string, unknown>; defaults: Record<string, unknown> }> {
    const saver = Object.assign(new this.libraries.langgraph.MemorySaver(), {
      getTuple: async ({ configurable }: CheckpointTuple["config"]) => ancestors(configurable?.checkpoint_id),
    });
    // A newer `MemorySaver` would look for the history in its own maps.
    const prototype = this.libraries.langgraph.BaseCheckpointSaver.prototype;
    saver.getDeltaChannelHistory = prototype.getDeltaChannelHistory;
    const saved = { ...tuple, pendingWrites: [] };
    const snapshot = await graph._prepareStateSnapshot({ config: tuple.config, saved, saver });
    const { channel_values, channel_versions, versions_seen } = tuple.checkpoint;
    const taskOf = ({ id, name, path }: Pick<Task, "id" | "name" | "path">): GateTask => {
      if (path?.[0] === "__pregel_push") return { id, name, triggers: [], sendIndex: Number(path[1]) };
      const isNew = (channel: string): boolean => channel_versions[channel] !== versions_seen[name]?.[channel];
      return { id, name, triggers: graph.nodes[name]!.triggers.filter((key) => key in channel_values && isNew(key)) };
    };
    const values = (snapshot.values ?? {}) as Record<string, unknown>;
    // Some savers leave out a reducer's value until it is first written.
    const reduced = Object.entries(values).filter(
      ([key]) => graph.channels[key]?.lc_graph_name === "BinaryOperatorAggregate",
    );
    return { tasks: snapshot.tasks.map(taskOf), values, defaults: Object.fromEntries(reduced) };
  }

  /**
   * A subgraph that a node's function calls cannot be found without running the node. Its channels name its keys
   * and nodes, and a graph that has those makes LangGraph work out the same tasks.
   */
  private standIn(channels: string[], keptAsDeltas: string[]): SavedGraph {
    const name = JSON.stringify([[...new Set(channels)].sort(), keptAsDeltas.toSorted()]);
    if (this.standIns.has(name)) return this.standIns.get(name)!;
    const { Annotation, StateGraph } = this.libraries.langgraph;
    const stateKeys = channels.filter((channel) => !/^(branch|join):/.test(channel));
    const joins = channels.flatMap((channel) => {
      const [, sources, target] = /^join:(.*):(.*)$/.exec(channel) ?? [];
      return sources && target ? [{ sources: sources.split("+"), target }] : [];
    });
    const names = new Set([
      ...channels.flatMap((channel) => /^branch:to:(.*)$/.exec(channel)?.[1] ?? []),
      ...joins.flatMap(({ sources, target }) => [...sources, target]),
    ]);
    names.delete(END);
    const borrowed = new Map(keptAsDeltas.map((key) => [key, this.hidden.deltaChannel(key, channels)]));
    const keys = [...new Set([...stateKeys, ...keptAsDeltas.filter((key) => borrowed.get(key))])];
    const spec = Object.fromEntries(keys.map((key) => [key, (borrowed.get(key) as never) ?? Annotation]));
    const builder = new StateGraph(Annotation.Root(spec));
    for (const node of names) builder.addNode(node, () => ({})).addEdge(START, node);
    for (const { sources, target } of joins) builder.addEdge(sources as never[], target as never);
    const nodes = [START, ...names].map((node) => ({ name: node, openRouter: true }));
    const shape = { nodes: [...nodes, { name: END }], edges: [], stateKeys: keys };
    const standIn = {
      graph: builder.addEdge(START, END).compile({ name: STAND_IN }) as unknown as Pregel,
      shape,
      deltaKeys: keys.filter((key) => borrowed.get(key)),
      lostKeys: keptAsDeltas.filter((key) => stateKeys.includes(key) && !borrowed.get(key)),
    };
    this.standIns.set(name, standIn);
    return standIn;
  }
}

/** LangGraph does not export its hash, so this lets `interrupt` raise one. */
export function interruptId(
  { langgraph }: Libraries,
  { AsyncLocalStorageProviderSingleton: storage }: typeof import("@langchain/core/singletons"),
  { namespace, answered }: { namespace: string; answered: number },
): string {
  const scratchpad = { interruptCounter: answered - 1, resume: Array.from({ length: answered }) };
  const configurable = { checkpoint_ns: namespace, __pregel_checkpointer: true, __pregel_scratchpad: scratchpad };
  try {
    return storage.runWithConfig({ configurable }, () => langgraph.interrupt(null));
  } catch (error) {
    if (!langgraph.isGraphInterrupt(error)) throw error;
    return String(error.interrupts[0]?.id);
  }
}
