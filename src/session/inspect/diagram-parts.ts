/** What a diagram is made of: each graph's nodes and edges, the boxes of its subgraphs, and where hooks fold to. */
import type { GraphShape, ShapeNode } from "../../protocol/graph";
import { END, START } from "../../protocol/names";
import { hookOf } from "../middleware";
import { boxKey, edgesOf, keyIn, mergeShapes, pathOf, type Shapes } from "../shapes";

export type Edge = GraphShape["edges"][number] & { observed?: boolean };

/** The root, or a subgraph. */
export interface Box {
  key: string;
  graphPath: string[];
  shape: GraphShape;
  /** What the graph is called, apart from its node. */
  name?: string;
}

/** LangChain's name for an agent's model node, in Python and in JavaScript. */
const MODEL_NODES = ["model", "model_request"];

/** With the calls of the functional API, and the edges that only runs have shown. */
export function partsOf(shapes: Shapes, { graphPath, shape }: Box): { nodes: ShapeNode[]; edges: Edge[] } {
  const nodes = new Map(shape.nodes.map((node) => [node.name, node]));
  const observed = (shapes.details.edges ?? []).filter((edge) => edge.graphPath === pathOf(graphPath));
  for (const { source, target, call } of observed) {
    if (call && nodes.has(source) && !nodes.has(target)) nodes.set(target, { name: target });
  }
  const taken = observed.map(({ source, target }) => ({ source, target, conditional: true, observed: true }));
  const edges = [...edgesOf(shape), ...taken].filter(({ source, target }) => nodes.has(source) && nodes.has(target));
  return { nodes: [...nodes.values()], edges };
}

/** Unless they are wanted `apart`, all that a node calls is in one box. */
export function boxesOf(shapes: Shapes, around: Box, { name, subgraph }: ShapeNode, apart: boolean): Box[] {
  const graphPath = [...around.graphPath, name];
  const key = keyIn(around.key, name);
  const called = apart ? (shapes.details.called ?? []).filter(({ caller }) => caller === key) : [];
  if (called.length === 0) {
    const shape = key === pathOf(graphPath) ? shapes.at(graphPath) : subgraph;
    return shape ? [{ key, graphPath, shape }] : [];
  }
  const shapesByLabel = new Map(subgraph && [["", subgraph]]);
  for (const { label, shape } of called) {
    shapesByLabel.set(label, label === "" && subgraph ? mergeShapes(shape, subgraph) : shape);
  }
  return [...shapesByLabel].map(([label, shape]) => ({
    key: boxKey(key, label),
    graphPath,
    shape,
    name: label || shape.name,
  }));
}

/** The model's node, if the nodes are those of an agent with middleware. */
export function modelWithHooks(nodes: ShapeNode[]): string | undefined {
  return nodes.some(({ name }) => hookOf(name))
    ? nodes.find(({ name }) => MODEL_NODES.includes(name))?.name
    : undefined;
}

/** The node that stands for this one while the hooks are folded. */
export function foldedInto(model: string, name: string): string {
  const hook = hookOf(name);
  return !hook ? name : hook === "before_agent" ? START : hook === "after_agent" ? END : model;
}

export function withHooksFolded(model: string, edges: Edge[]): Edge[] {
  return edges.flatMap((edge) => {
    const [source, target] = [foldedInto(model, edge.source), foldedInto(model, edge.target)];
    if (source === END || source === target) return [];
    // The agent's routers answer with the names of nodes, which may be folded away.
    return { ...edge, source, target, label: undefined };
  });
}

/** One edge for each pair of nodes, with all of the router's answers that take it. */
export function merged(edges: Edge[]): Edge[] {
  const byEnds = new Map<string, Edge>();
  for (const edge of edges) {
    const ends = JSON.stringify([edge.source, edge.target]);
    const first = byEnds.get(ends);
    if (!first) byEnds.set(ends, { ...edge });
    else if (first.label !== undefined && edge.label !== undefined && first.label !== edge.label) {
      first.label += `, ${edge.label}`;
    }
  }
  return [...byEnds.values()];
}
