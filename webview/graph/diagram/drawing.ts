/** A diagram laid out once. From then on, a step changes only attributes of its shapes. */
import type { Diagram, DiagramEdge, DiagramNode, NodePath, Trace } from "../../../src/protocol/client/views";
import { renderSvg } from "./render-svg";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface PlacedNode extends DiagramNode {
  box: Box;
  /** An unfolded subgraph, drawn around its nodes. */
  frame: boolean;
  shape: Element;
}

export interface Drawing {
  diagram: Diagram;
  svg: Element;
  width: number;
  height: number;
  /** In reading order. */
  nodes: PlacedNode[];
  edges: (DiagramEdge & { shapes: Element[] })[];
}

function boxOf(shape: Element): Box {
  const [left = 0, top = 0] = (shape.getAttribute("transform")?.match(/-?[\d.]+/g) ?? []).map(Number);
  const measure = (name: string): number => Number(shape.querySelector("rect")?.getAttribute(name));
  return { x: left + measure("x"), y: top + measure("y"), width: measure("width"), height: measure("height") };
}

export async function draw(diagram: Diagram): Promise<Drawing> {
  const { svg: text, width, height } = await renderSvg(diagram.mermaid);
  const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  svg.setAttribute("aria-hidden", "true");
  const shapes = new Map<string | null, Element[]>();
  for (const shape of svg.querySelectorAll("g[data-id]")) {
    const id = shape.getAttribute("data-id");
    shapes.set(id, [...(shapes.get(id) ?? []), shape]);
  }
  const nodes = diagram.nodes
    .flatMap((node) =>
      (shapes.get(node.id) ?? []).map((shape) => {
        return { ...node, shape, box: boxOf(shape), frame: shape.classList.contains("cluster") };
      }),
    )
    .sort((a, b) => a.box.y - b.box.y || a.box.x - b.box.x);
  const edges = diagram.edges.map((edge) => ({ ...edge, shapes: shapes.get(edge.id) ?? [] }));
  return { diagram, svg, width, height, nodes, edges };
}

export type NodeState = "failed" | "interrupted" | "running" | "pending" | "visited" | "idle";

export function stateOf(path: NodePath, trace: Trace | undefined): NodeState {
  const active = (["failed", "interrupted", "running", "pending"] as const).find((kind) =>
    trace?.[kind].includes(path),
  );
  return active ?? (visitsOf(path, trace) > 0 ? "visited" : "idle");
}

export function visitsOf(path: NodePath, trace: Trace | undefined): number {
  // A node may be called `constructor`.
  return trace && Object.hasOwn(trace.visits, path) ? trace.visits[path]! : 0;
}

function mark(shape: Element, state: string): void {
  if (shape.getAttribute("data-state") !== state) shape.setAttribute("data-state", state);
}

export function paint({ nodes, edges }: Drawing, trace: Trace | undefined): void {
  const ids = new Map(nodes.map((node) => [node.path, node.id]));
  const taken = new Map(trace?.edges.map((edge) => [`${ids.get(edge.source)} ${ids.get(edge.target)}`, edge]));
  for (const node of nodes) mark(node.shape, stateOf(node.path, trace));
  for (const { source, target, shapes } of edges) {
    const edge = taken.get(`${source} ${target}`);
    for (const shape of shapes) mark(shape, !edge ? "idle" : edge.latest ? "latest" : "taken");
  }
}
