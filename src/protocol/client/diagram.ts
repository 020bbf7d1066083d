/** The diagram of a graph, and the way that a run took on it. */
import type { SourceLocation } from "../graph";
import type { NodePath } from "./views";

export interface FoldedNode {
  name: string;
  path: NodePath;
  /** Its path. In a compact diagram it also names each called graph around it, as in `tools:researcher/model`. */
  key: string;
  /** It is a hook of a prebuilt agent's middleware. */
  middleware?: boolean;
}

export interface DiagramNode extends FoldedNode {
  /** The id in the Mermaid text. */
  id: string;
  /** What the keys in its graph begin with: "" at the root. */
  graphKey: string;
  source?: SourceLocation;
  /** It holds a subgraph, and is a Mermaid `subgraph` unless it is folded. */
  subgraph?: boolean;
  /** Of a subgraph: the `graphKey` of its nodes. */
  innerKey?: string;
  /** Of a folded subgraph: its nodes, at any depth. */
  contents?: FoldedNode[];
  /** It is the box of a graph that the node at `path` calls, and stands beside that node. */
  called?: boolean;
  /** The middleware's hooks that are folded into it. */
  hooks?: FoldedNode[];
  /** Of the model's node in an agent that has middleware. */
  hooksAre?: "folded" | "drawn";
  /** A router leaves it and declares no targets. */
  openRouter?: boolean;
}

export interface DiagramEdge {
  id: string;
  source: string;
  target: string;
  conditional: boolean;
  label?: string;
  /** Not declared, but taken on this thread. */
  observed?: boolean;
  /** It leads from a node to a graph that it calls. */
  call?: boolean;
}

export interface Diagram {
  mermaid: string;
  nodes: DiagramNode[];
  edges: DiagramEdge[];
}

/** The way from the turn's input to a checkpoint. */
export interface Trace {
  visits: Record<NodePath, number>;
  /** `latest` marks the edges that lead to the pending nodes. */
  edges: { source: NodePath; target: NodePath; count: number; latest: boolean }[];
  /** Enclosing subgraph nodes are listed too. */
  pending: NodePath[];
  running: NodePath[];
  failed: NodePath[];
  /** Those of `failed` that finished, and whose router then failed. */
  routerFailed?: NodePath[];
  interrupted: NodePath[];
}
