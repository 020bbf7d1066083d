import { expect, test } from "vitest";
import { drawDiagram } from "../../../src/session/inspect/diagram";
import { Shapes } from "../../../src/session/shapes";
import { renderSvg } from "../../../webview/graph/diagram/render-svg";

const ENTITIES = { lt: "<", gt: ">", amp: "&", quot: '"' };

function chain(nodes, label) {
  const all = [{ name: "__start__" }, ...nodes, { name: "__end__" }];
  const edges = all
    .slice(1)
    .map(({ name }, at) => ({ source: all[at].name, target: name, conditional: !!label, label }));
  return { nodes: all, edges, stateKeys: [] };
}

/** The SVG, and the text drawn for each Mermaid id. */
async function drawn(shape, folded) {
  const diagram = drawDiagram(new Shapes(shape, {}), { folded });
  const { svg } = await renderSvg(diagram.mermaid);
  const groups = svg.matchAll(/data-id="(\w+)"(?:(?!<\/g>).)*?<text[^>]*>(.*?)<\/text>/gs);
  const texts = new Map([...groups].map(([, id, text]) => [id, text.replace(/&(\w+);/g, (_, name) => ENTITIES[name])]));
  return { ...diagram, svg, texts };
}

const AWKWARD = [
  ...["검색", "계산", "end", "a b", "a_b", 'say "hi" [x]', "<img src=x>", "subgraph", "click", "n0", "a-->b", "%% c"],
  ...["**b**", "_i_", "__init__", "`c`", "$$x$$", "fa:fa-user", "<br>", "&amp;", "#35;", "a\\nb", "a;b", "😀", "{x}"],
  ...["Pii[e_mail].after_model", "tools.call-model/2", "a: b", "it's, no?", "a[b](c)", "www.a.com", "1. a", "a--b"],
];

test.each(AWKWARD)("%s is drawn exactly so, as a node, a subgraph and a router's answer", async (name) => {
  const { nodes, edges, texts, svg } = await drawn(chain([{ name, subgraph: chain([{ name }], name) }]));
  const labelled = [...nodes.filter((node) => node.name === name), ...edges.filter((edge) => edge.label)];
  expect(labelled.map(({ id }) => texts.get(id))).toEqual([name, name, name, name]);
  expect(new Set(svg.match(/(?<=<)\w+/g))).toEqual(new Set(["svg", "g", "rect", "path", "text"]));
});

test("the text keeps the punctuation of usual names", async () => {
  const { mermaid } = await drawn(chain([{ name: "tools.call-model" }, { name: "Pii[email].after_model" }]));
  expect(mermaid).not.toContain("#");
});

test("characters that XML forbids, or that a line cannot show, are drawn as symbols", async () => {
  const { nodes, texts } = await drawn(chain([{ name: "\u001b[31m" }, { name: "a\nb" }, { name: "\uffff" }]));
  expect(nodes.map(({ id }) => texts.get(id))).toEqual(["start", "␛[31m", "a␊b", "\ufffd", "end"]);
});

test("a folded subgraph is one node", async () => {
  const { nodes, svg } = await drawn(chain([{ name: "outer", subgraph: chain([{ name: "inner" }]) }]), ["outer"]);
  expect(nodes.map(({ path }) => path)).toEqual(["__start__", "outer", "__end__"]);
  expect(svg).not.toContain('class="cluster"');
});

test("an exported SVG needs no style sheet", async () => {
  expect((await drawn(chain([{ name: "a" }], "yes"))).svg).not.toMatch(/style|var\(|href/);
});

test("500 nodes with long names are all drawn", async () => {
  const nodes = Array.from({ length: 500 }, (_, index) => ({ name: `검색-${"단계-".repeat(20)}${index}` }));
  expect((await drawn(chain(nodes))).svg.match(/class="node /g)).toHaveLength(502);
});
