/** What a run's trace means for each node and edge that is drawn. A node also stands for what is folded into it. */
import type { Diagram, DiagramNode, FoldedNode, Trace } from "../../../src/protocol/client/diagram";
import { START } from "../../../src/protocol/names";

/** The most urgent comes first. */
const ACTIVE = ["failed", "routerFailed", "interrupted", "running", "pending"] as const;

export type NodeState = (typeof ACTIVE)[number] | "visited" | "idle";
export type EdgeState = "failed" | "latest" | "taken" | "idle";

export interface NodeMark {
  state: NodeState;
  visits: number;
  /** The folded hook that the state is about. */
  hook?: FoldedNode;
  /** The run stands inside its subgraph, where a node that is drawn carries the mark. */
  entered: boolean;
}

/** By id. */
export interface Marks {
  nodes: Map<string, NodeMark>;
  edges: Map<string, EdgeState>;
}

export function foldedInto({ hooks = [], contents = [] }: DiagramNode): FoldedNode[] {
  return [...hooks, ...contents];
}

export function isActive(state: NodeState): boolean {
  return state !== "idle" && state !== "visited";
}

export function marksOf({ nodes, edges }: Diagram, trace: Trace | undefined): Marks {
  const visits = new Map(Object.entries(trace?.visits ?? {}));
  const keys = { ...trace, failed: trace?.failed.filter((key) => !trace.routerFailed?.includes(key)) };
  const active = ACTIVE.flatMap((state) => (keys[state] ?? []).map((key) => ({ key, state })));
  const marks = new Map<string, NodeMark>();
  for (const node of nodes) {
    const own = active.find(({ key }) => key === node.key || node.hooks?.some((hook) => hook.key === key));
    const inside = active.find(({ key }) => node.innerKey !== undefined && key.startsWith(`${node.innerKey}/`));
    const count = visits.get(node.called ? `${node.innerKey}/${START}` : node.key) ?? 0;
    marks.set(node.id, {
      state: (own ?? inside)?.state ?? (count > 0 ? "visited" : "idle"),
      visits: count,
      hook: node.hooks?.find(({ key }) => key === own?.key),
      entered: inside !== undefined && !node.contents,
    });
  }

  const ids = new Map(nodes.flatMap(({ id, key, hooks = [] }) => [{ key }, ...hooks].map((each) => [each.key, id])));
  const taken = new Map<string, EdgeState>();
  for (const { source, target, latest } of trace?.edges ?? []) {
    const ends = `${ids.get(source)} ${ids.get(target)}`;
    if (taken.get(ends) !== "latest") taken.set(ends, latest ? "latest" : "taken");
  }
  for (const { source, target } of edges.filter(({ conditional }) => conditional)) {
    const { state, entered } = marks.get(source)!;
    if (state === "routerFailed" && !entered) taken.set(`${source} ${target}`, "failed");
  }
  for (const { source, target } of edges.filter(({ call }) => call)) {
    const { state } = marks.get(target)!;
    if (state !== "idle") taken.set(`${source} ${target}`, isActive(state) ? "latest" : "taken");
    if (isActive(state)) marks.get(source)!.entered = true;
  }
  return {
    nodes: marks,
    edges: new Map(edges.map(({ id, source, target }) => [id, taken.get(`${source} ${target}`) ?? "idle"])),
  };
}

/** The nodes to keep in view: those that are next, else where the run ended, else where it starts. */
export function whereTheRunIs<Node extends DiagramNode>(nodes: Node[], { edges }: Diagram, marks: Marks): Node[] {
  const next = nodes.filter(({ id }) => isActive(marks.nodes.get(id)!.state) && !marks.nodes.get(id)!.entered);
  if (next.length > 0) return next;
  const reached = edges.filter(({ id }) => marks.edges.get(id) === "latest").map(({ target }) => target);
  const isOver = nodes.some(({ id }) => marks.nodes.get(id)!.state === "visited");
  return nodes.filter(({ id, key }) => (isOver ? reached.includes(id) : key === START));
}

/** The nodes of the step that led to the cursor. */
export function whereItCameFrom<Node extends DiagramNode>(nodes: Node[], { edges }: Diagram, marks: Marks): Node[] {
  const left = edges.filter(({ id, call }) => !call && marks.edges.get(id) === "latest").map(({ source }) => source);
  return nodes.filter(({ id, name }) => name !== START && left.includes(id));
}
