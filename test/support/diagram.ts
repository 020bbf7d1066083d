/** What the panel would draw and mark at the cursor, by the keys of its nodes. */
import { marksOf, whereTheRunIs } from "../../webview/graph/diagram/marks";
import type { Client } from "./dap";

export async function screenOf(client: Client, folding = {}) {
  const diagram = await client.request("langgraph/diagram", { compact: true, ...folding });
  const marks = marksOf(diagram, await client.request("langgraph/trace", { compact: true }));
  const keyOf = (id: string) => diagram.nodes.find((node) => node.id === id)!.key;
  const edges = diagram.edges.map(({ id, source, target }) => ({
    text: `${keyOf(source)} > ${keyOf(target)}`,
    isLit: marks.edges.get(id) !== "idle",
  }));
  return {
    mermaid: diagram.mermaid,
    keys: diagram.nodes.map(({ key }) => key),
    edges: edges.map(({ text }) => text).sort(),
    lit: edges.flatMap(({ text, isLit }) => (isLit ? text : [])).sort(),
    inView: whereTheRunIs(diagram.nodes, diagram, marks).map(({ key }) => key),
    markOf: (key: string) => marks.nodes.get(diagram.nodes.find((node) => node.key === key)!.id)!,
  };
}
