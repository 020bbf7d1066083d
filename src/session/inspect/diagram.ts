/** Writes the Mermaid text. Ids are generated and labels escaped, so every node name draws as it is. */
import type { Diagram, DiagramEdge, NodePath } from "../../protocol/client/views";
import type { GraphShape } from "../../protocol/graph";
import { END, START } from "../../protocol/names";
import { edgesOf, pathOf, type Shapes } from "../shapes";

type Edge = GraphShape["edges"][number] & { observed?: boolean };

const CONTROL_PICTURES = 0x2400;
const REPLACEMENT_CHARACTER = 0xfffd;

export function drawDiagram(shapes: Shapes, folded: NodePath[] = []): Diagram {
  const diagram: Diagram = { mermaid: "", nodes: [], edges: [] };
  const nodeLines: string[] = [];
  const edgeLines: string[] = [];

  function drawGraph(graphPath: string[], shape: GraphShape): void {
    const indent = "  ".repeat(graphPath.length + 1);
    const observed = (shapes.details.edges ?? []).filter((edge) => edge.graphPath === pathOf(graphPath));
    const calls = observed.filter(({ call }) => call).map(({ target }) => ({ name: target }));
    const ids = new Map<string, string>();
    const routers: string[] = [];
    for (const { name, source, openRouter } of [...shape.nodes, ...calls] as GraphShape["nodes"]) {
      if (ids.has(name)) continue;
      const id = `n${diagram.nodes.length}`;
      const path = pathOf(graphPath, name);
      const inner = shapes.at([...graphPath, name]);
      ids.set(name, id);
      diagram.nodes.push({ id, name, path, source, openRouter, subgraph: inner && true });
      if (inner && !folded.includes(path)) {
        nodeLines.push(`${indent}subgraph ${id}["${escaped(name)}"]`);
        drawGraph([...graphPath, name], inner);
        nodeLines.push(`${indent}end`);
      } else {
        nodeLines.push(indent + box(id, name, inner !== undefined));
      }
      if (openRouter) {
        routers.push(id);
        nodeLines.push(`${indent}r${id}(("?"))`);
        edgeLines.push(`  ${id} -.->|"undeclared targets"| r${id}`);
      }
    }

    const taken = observed.map(({ source, target }) => ({ source, target, conditional: true, observed: true }));
    const edges = merged([...edgesOf(shape), ...taken]);
    for (const { source, target, ...rest } of edges) {
      const ends = { source: ids.get(source), target: ids.get(target) };
      if (ends.source === undefined || ends.target === undefined) continue;
      const edge: DiagramEdge = { id: `e${diagram.edges.length}`, source: ends.source, target: ends.target, ...rest };
      const label = edge.label === undefined ? "" : `|"${escaped(edge.label === END ? "end" : edge.label)}"|`;
      diagram.edges.push(edge);
      edgeLines.push(`  ${edge.source} ${edge.id}@${edge.conditional ? "-.->" : "-->"}${label} ${edge.target}`);
    }

    // Mermaid puts a node that no edge leads to at the top. An invisible link keeps it under the router instead.
    const reached = new Set([START, ...edges.map(({ target }) => target)]);
    for (const [name, id] of ids) {
      if (routers[0] && routers[0] !== id && !reached.has(name)) edgeLines.push(`  r${routers[0]} ~~~ ${id}`);
    }
  }

  drawGraph([], shapes.root);
  diagram.mermaid = ["flowchart TD", ...nodeLines, ...edgeLines, ""].join("\n");
  return diagram;
}

function box(id: string, name: string, isSubgraph: boolean): string {
  if (name === START || name === END) return `${id}(["${name === START ? "start" : "end"}"])`;
  return isSubgraph ? `${id}[["${escaped(name)}"]]` : `${id}("${escaped(name)}")`;
}

/** One edge for each pair of nodes, with all of the router's answers that take it. */
function merged(edges: Edge[]): Edge[] {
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

/** An underscore inside a word is safe, and keeps the text readable where it is pasted. */
function escaped(text: string): string {
  const plain = /[\p{L}\p{N} ]|(?<=[\p{L}\p{N}])_(?=[\p{L}\p{N}])|(.)/gsu;
  const entity = (special: string): string => `#${drawable(special.codePointAt(0)!)};`;
  return text.replace(plain, (character, special?: string) => (special ? entity(special) : character)) || " ";
}

/** Mermaid drops what XML forbids, so that two names could look alike. Such a character is drawn as a symbol. */
function drawable(code: number): number {
  if (code < 0x20) return CONTROL_PICTURES + code;
  return /[\p{Cc}\p{Noncharacter_Code_Point}]/u.test(String.fromCodePoint(code)) ? REPLACEMENT_CHARACTER : code;
}
