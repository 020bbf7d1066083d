/** The graph's structure as a thread knows it: what the code declares, and what the thread's runs have shown. */
import type { NodePath } from "../protocol/client/views";
import type { GraphShape, ShapeNode } from "../protocol/graph";
import { grouped } from "../protocol/grouped";
import { END } from "../protocol/names";
import type { CheckpointRecord, ThreadDetails } from "../store/records";

export function pathOf(graphPath: string[], ...names: string[]): NodePath {
  return [...graphPath, ...names].join("/");
}

/** A key tells a node from all others on the diagram. It is the node's path, with the label of each called graph. */
export function keyIn(graphKey: string, name: string): string {
  return graphKey === "" ? name : `${graphKey}/${name}`;
}

/** LangGraph allows no colon in a node's name. */
export function boxKey(caller: string, label: string): string {
  return label === "" ? caller : `${caller}:${label}`;
}

export function graphKeyOf({ box, graphPath }: CheckpointRecord): string {
  return box ?? pathOf(graphPath);
}

export class Shapes {
  constructor(
    readonly root: GraphShape,
    readonly details: ThreadDetails,
  ) {}

  /** The graph or subgraph there, if the code declares it and its node was never seen to call another. */
  declared(graphPath: string[]): GraphShape | undefined {
    if (graphPath.length === 0) return this.root;
    return this.called(graphPath)
      ? undefined
      : nodeOf(this.declared(graphPath.slice(0, -1)), graphPath.at(-1)!)?.subgraph;
  }

  /** Also a subgraph that a node's function was seen to call. */
  at(graphPath: string[]): GraphShape | undefined {
    if (graphPath.length === 0) return this.root;
    const declared = this.node(graphPath.slice(0, -1), graphPath.at(-1)!)?.subgraph;
    const called = this.called(graphPath);
    return declared ? mergeShapes(called, declared) : called;
  }

  node(graphPath: string[], name: string): ShapeNode | undefined {
    return nodeOf(this.at(graphPath), name);
  }

  /** Every node's path, at any depth. */
  paths(graphPath: string[] = []): NodePath[] {
    return (this.at(graphPath)?.nodes ?? []).flatMap(({ name }) => [
      pathOf(graphPath, name),
      ...this.paths([...graphPath, name]),
    ]);
  }

  private called(graphPath: string[]): GraphShape | undefined {
    const { subgraphs = {} } = this.details;
    return Object.hasOwn(subgraphs, pathOf(graphPath)) ? subgraphs[pathOf(graphPath)] : undefined;
  }
}

interface Index {
  nodes: Map<string, ShapeNode>;
  edges: Map<string, GraphShape["edges"]>;
  stateKeys: Set<string>;
}

/** Every step asks about its own nodes and keys, and a graph may have hundreds. */
const indexes = new WeakMap<GraphShape, Index>();

function indexOf(shape: GraphShape): Index {
  let index = indexes.get(shape);
  if (!index) {
    index = {
      nodes: new Map(shape.nodes.map((node) => [node.name, node])),
      edges: grouped(edgesOf(shape), ({ source }) => source),
      stateKeys: new Set(shape.stateKeys),
    };
    indexes.set(shape, index);
  }
  return index;
}

export function nodeOf(shape: GraphShape | undefined, name: string): ShapeNode | undefined {
  return shape && indexOf(shape).nodes.get(name);
}

export function isStateKey(shape: GraphShape, key: string): boolean {
  return indexOf(shape).stateKeys.has(key);
}

/** Those of `edgesOf` that leave the node. */
export function edgesFrom(shape: GraphShape, source: string): GraphShape["edges"] {
  return indexOf(shape).edges.get(source) ?? [];
}

/** The declared edges, and one to the end from each node that has no other way out. */
export function edgesOf({ nodes, edges }: GraphShape): GraphShape["edges"] {
  const sources = new Set(edges.map(({ source }) => source));
  const deadEnds = nodes.filter(({ name, openRouter }) => name !== END && !openRouter && !sources.has(name));
  return [...edges, ...deadEnds.map(({ name }) => ({ source: name, target: END, conditional: false }))];
}

/** Whether the thread has seen a task of the functional API called under this path. */
export function isCalledTask({ edges = [] }: ThreadDetails, path: NodePath): boolean {
  return edges.some(({ call, graphPath, target }) => call && keyIn(graphPath, target) === path);
}

/** For a node whose function calls more than one subgraph. */
export function mergeShapes(known: GraphShape | undefined, seen: GraphShape): GraphShape {
  if (!known) return seen;
  const union = <Item>(first: Item[], second: Item[], key: (item: Item) => string): Item[] => [
    ...new Map([...first, ...second].map((item) => [key(item), item])).values(),
  ];
  return {
    ...seen,
    nodes: union(known.nodes, seen.nodes, ({ name }) => name),
    edges: union(known.edges, seen.edges, ({ source, target }) => JSON.stringify([source, target])),
    stateKeys: union(known.stateKeys, seen.stateKeys, (key) => key),
  };
}
