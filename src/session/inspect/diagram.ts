/** Writes the Mermaid text, and lists what is in it. Ids are generated, so that any name can be drawn. */
import type { RequestArguments } from "../../protocol/client/requests";
import type { Diagram, DiagramEdge, DiagramNode, FoldedNode } from "../../protocol/client/diagram";
import type { ShapeNode } from "../../protocol/graph";
import { END, START } from "../../protocol/names";
import { hookOf } from "../middleware";
import { keyIn, pathOf, type Shapes } from "../shapes";
import { boxesOf, foldedInto, merged, modelWithHooks, partsOf, withHooksFolded, type Box } from "./diagram-parts";
import { quoted } from "./mermaid-text";

type Options = RequestArguments<"langgraph/diagram">;

export function drawDiagram(shapes: Shapes, options: Options = {}): Diagram {
  return new Drawer(shapes, options).draw();
}

class Drawer {
  private readonly nodes: DiagramNode[] = [];
  private readonly edges: DiagramEdge[] = [];
  private readonly nodeLines: string[] = [];
  private readonly edgeLines: string[] = [];

  constructor(
    private readonly shapes: Shapes,
    private readonly options: Options,
  ) {}

  draw(): Diagram {
    this.drawGraph({ key: "", graphPath: [], shape: this.shapes.root });
    const mermaid = ["flowchart TD", ...this.nodeLines, ...this.edgeLines, ""].join("\n");
    return { mermaid, nodes: this.nodes, edges: this.edges };
  }

  private drawGraph(box: Box): void {
    const { nodes, edges: all } = partsOf(this.shapes, box);
    const model = this.options.compact ? modelWithHooks(nodes) : undefined;
    const isFolded = model !== undefined && !this.options.withHooks?.includes(box.key);
    const hooks = isFolded ? nodes.filter(({ name }) => hookOf(name)) : [];
    const ids = new Map<string, string>();
    const routers: string[] = [];
    for (const node of nodes.filter((node) => !hooks.includes(node))) {
      const drawn = this.drawNode(box, node);
      const held = hooks.filter(({ name }) => foldedInto(model!, name) === node.name);
      if (held.length > 0) drawn.hooks = held.flatMap((hook) => this.listed(box, hook));
      if (node.name === model) drawn.hooksAre = isFolded ? "folded" : "drawn";
      ids.set(node.name, drawn.id);
      if (!node.openRouter) continue;
      routers.push(drawn.id);
      this.addLine(box, `r${drawn.id}(("?"))`);
      this.edgeLines.push(`  ${drawn.id} -.->|"undeclared targets"| r${drawn.id}`);
    }

    const edges = merged(isFolded ? withHooksFolded(model, all) : all);
    for (const { source, target, ...rest } of edges) {
      // An answer that only repeats the node's name says nothing, and each label spreads the layout.
      if (this.options.compact && rest.label === target) delete rest.label;
      this.addEdge({ source: ids.get(source)!, target: ids.get(target)!, ...rest });
    }

    // Mermaid puts a node that no edge leads to at the top. An invisible link keeps it under the router instead.
    const reached = new Set([START, ...edges.map(({ target }) => target)]);
    for (const [name, id] of ids) {
      if (routers[0] && routers[0] !== id && !reached.has(name)) this.edgeLines.push(`  r${routers[0]} ~~~ ${id}`);
    }
  }

  /** A node is the frame around its one subgraph. Several, and those that tools call, stand beside it. */
  private drawNode(box: Box, node: ShapeNode): DiagramNode {
    const { name, source, openRouter, runsTools } = node;
    const inner = this.boxesOf(box, node);
    const drawn = this.addNode({ ...this.described(box, node), graphKey: box.key, source, openRouter });
    if (inner.length === 1 && !(runsTools && inner[0]!.name)) {
      const own = inner[0]!.name;
      this.drawBox(box, drawn, inner[0]!, own && own !== name ? `${name}: ${own}` : name);
      return drawn;
    }
    const isTerminal = name === START || name === END;
    this.addLine(box, isTerminal ? `${drawn.id}(["${name.slice(2, -2)}"])` : `${drawn.id}(${quoted(name)})`);
    for (const called of inner) {
      const title = called.name ?? "subgraph";
      const key = called.key === drawn.key ? `${drawn.key}:` : called.key;
      const frame = this.addNode({ name: title, path: drawn.path, key, graphKey: box.key, called: true });
      this.drawBox(box, frame, called, title);
      this.addEdge({ source: drawn.id, target: frame.id, conditional: true, call: true });
    }
    return drawn;
  }

  private drawBox(around: Box, node: DiagramNode, inner: Box, title: string): void {
    node.subgraph = true;
    node.innerKey = inner.key;
    if (this.options.folded?.includes(node.key)) {
      node.contents = this.contentsOf(inner);
      return this.addLine(around, `${node.id}[[${quoted(title)}]]`);
    }
    this.addLine(around, `subgraph ${node.id}[${quoted(title)}]`);
    this.drawGraph(inner);
    this.addLine(around, "end");
  }

  private boxesOf(box: Box, node: ShapeNode): Box[] {
    return boxesOf(this.shapes, box, node, this.options.compact ?? false);
  }

  private described({ key, graphPath }: Box, { name }: ShapeNode): FoldedNode {
    return { name, path: pathOf(graphPath, name), key: keyIn(key, name), middleware: hookOf(name) && true };
  }

  /** The node, and all that is inside it. */
  private listed(box: Box, node: ShapeNode): FoldedNode[] {
    return [this.described(box, node), ...this.boxesOf(box, node).flatMap((inner) => this.contentsOf(inner))];
  }

  private contentsOf(box: Box): FoldedNode[] {
    return partsOf(this.shapes, box).nodes.flatMap((node) => this.listed(box, node));
  }

  private addNode(node: Omit<DiagramNode, "id">): DiagramNode {
    this.nodes.push({ id: `n${this.nodes.length}`, ...node });
    return this.nodes.at(-1)!;
  }

  private addEdge(edge: Omit<DiagramEdge, "id">): void {
    const id = `e${this.edges.length}`;
    const label = edge.label === undefined ? "" : `|${quoted(edge.label === END ? "end" : edge.label)}|`;
    this.edges.push({ id, ...edge });
    this.edgeLines.push(`  ${edge.source} ${id}@${edge.conditional ? "-.->" : "-->"}${label} ${edge.target}`);
  }

  private addLine({ graphPath }: Box, line: string): void {
    this.nodeLines.push("  ".repeat(graphPath.length + 1) + line);
  }
}
