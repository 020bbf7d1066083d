/** A diagram laid out once. From then on, a step changes only attributes of its shapes. */
import type { Diagram, DiagramEdge, DiagramNode } from "../../../src/protocol/client/diagram";
import { fitLabels } from "./fit-labels";
import type { Box } from "./framing";
import type { Marks } from "./marks";
import { renderSvg } from "./render-svg";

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
  fitLabels(svg);
  return { diagram, svg, width, height, nodes, edges };
}

/** The part of a node that stands for it: of a frame, the middle of its title. */
export function handleOf({ box, frame }: PlacedNode): Box {
  return frame ? { x: box.x + box.width / 2 - 40, y: box.y, width: 80, height: 28 } : box;
}

function mark(shape: Element, state: string): void {
  if (shape.getAttribute("data-state") !== state) shape.setAttribute("data-state", state);
}

export function paint({ nodes, edges }: Drawing, marks: Marks): void {
  for (const { id, shape } of nodes) mark(shape, marks.nodes.get(id)!.state);
  for (const { id, shapes } of edges) for (const shape of shapes) mark(shape, marks.edges.get(id)!);
}
