/** Reads a compiled graph's declared structure. LangGraph's own drawing guesses edges and merges names. */
import type { GraphShape, ShapeNode } from "../../../../protocol/graph";
import { END, PREVIOUS, START } from "../../../../protocol/names";
import { functionLocation } from "../../loading/locations";
import { isPlainToolNode, runsTools } from "./tool-nodes";
import type { Pregel } from "./types";

type Edge = GraphShape["edges"][number];

const DEFAULT_NAME = "LangGraph";

const shapes = new WeakMap<object, GraphShape>();

export function shapeOf(compiled: object): GraphShape {
  const graph = compiled as Pregel;
  // Keyed by the nodes, which copies made by withConfig share.
  let shape = shapes.get(graph.nodes);
  if (!shape) shapes.set(graph.nodes, (shape = readShape(graph)));
  return shape;
}

function readShape(graph: Pregel): GraphShape {
  const subgraphs = new Map(graph.getSubgraphs());
  const nodes = [...new Set([START, ...Object.keys(graph.nodes), END])].map((name): ShapeNode => {
    const node = graph.nodes[name];
    const subgraph = subgraphs.get(name);
    const isToolNode = isPlainToolNode(node?.bound);
    // Finding that a function is a library's is slow.
    const func = isToolNode ? undefined : node?.bound?.func;
    const routers = Object.values(graph.builder?.branches[name] ?? {});
    const isAmong = (stops: string[] | "*" = []): true | undefined =>
      (stops === "*" ? name !== START : stops.includes(name)) || undefined;
    return {
      name,
      source: typeof func === "function" ? functionLocation(func) : undefined,
      openRouter: routers.some(({ ends }) => !ends) || undefined,
      routerTargets: routers.length > 0 ? routers.flatMap(({ ends = {} }) => Object.values(ends)) : undefined,
      runsTools: runsTools(name, node?.bound) || undefined,
      isToolNode: isToolNode || undefined,
      deferred: graph.builder?.nodes[name]?.defer,
      interruptBefore: isAmong(graph.interruptBefore),
      interruptAfter: isAmong(graph.interruptAfter),
      errorHandler: node?.errorHandlerNode,
      callsSubgraph: (subgraph && subgraph !== node?.bound) || undefined,
      subgraph: subgraph && shapeOf(subgraph),
    };
  });
  const keys = graph.streamChannelsAsIs;
  const saved = typeof keys === "string" && PREVIOUS in graph.channels ? [PREVIOUS] : [];
  const stateKeys = [keys, saved].flat().filter((key) => graph.channels[key]?.lc_graph_name !== "UntrackedValue");
  const joins = Object.keys(graph.channels).filter((channel) => channel.startsWith("join:"));
  const name = graph.name === DEFAULT_NAME ? undefined : graph.name;
  const bareState = typeof keys === "string" || undefined;
  return { name, nodes, edges: [...edgesOf(graph)], joins, stateKeys, bareState };
}

function* edgesOf({ builder, nodes }: Pregel): Generator<Edge> {
  if (!builder) {
    for (const [target, node] of Object.entries(nodes)) {
      if (node.triggers.includes(START)) yield { source: START, target, conditional: false };
    }
    return;
  }
  for (const [source, target] of builder.edges) yield { source, target, conditional: false };
  for (const [sources, target] of builder.waitingEdges ?? []) {
    for (const source of sources) yield { source, target, conditional: false };
  }
  for (const [source, routers] of Object.entries(builder.branches)) {
    for (const [label, target] of Object.values(routers).flatMap(({ ends }) => Object.entries(ends ?? {}))) {
      yield { source, target, conditional: true, label };
    }
  }
  for (const [source, { ends = [], errorHandlerNode }] of Object.entries(nodes)) {
    for (const target of ends) yield { source, target, conditional: true, label: target };
    if (errorHandlerNode) yield { source, target: errorHandlerNode, conditional: true, label: "on error" };
  }
}
