import { expect, test } from "vitest";
import { drawDiagram } from "../../../src/session/inspect/diagram";
import { Shapes } from "../../../src/session/shapes";
import { renderSvg } from "../../../webview/graph/diagram/render-svg";

function textOf(size: number, targetsOf: (index: number) => number[]): string {
  const nodes = Array.from({ length: size }, (_, index) => ({ name: `node ${index}` }));
  const edges = nodes.flatMap(({ name }, index) =>
    targetsOf(index).map((target) => ({ source: name, target: `node ${target % size}`, conditional: false })),
  );
  return drawDiagram(new Shapes({ nodes, edges, stateKeys: [] }, {})).mermaid;
}

test("500 nodes that branch and all lead back to the first are drawn", async () => {
  expect((await renderSvg(textOf(500, (index) => [index + 1, index + 3, 0]))).svg).toContain("node 499");
});

test("a diagram past the limit is refused with the limit", async () => {
  await expect(renderSvg(textOf(80, () => [...Array(80).keys()]))).rejects.toThrow(/too large.* 5,000 edges/);
});
