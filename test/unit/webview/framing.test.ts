import { expect, test } from "vitest";
import { countsWithRoom, isInView, isOutOfView, scaleFor, viewOf } from "../../../webview/graph/diagram/framing";

const PANE = { width: 500, height: 400 };
const DRAWING = { width: 4000, height: 4000 };
const FROM = { x: 0, y: 0, k: 0.75 };
const at = (x: number, y: number) => ({ x, y, width: 100, height: 36 });

function seen(boxes: ReturnType<typeof at>[]) {
  const view = viewOf(boxes, scaleFor(boxes, FROM.k, PANE), FROM, DRAWING, PANE);
  return { ...view, count: boxes.filter((box) => isInView(box, view, PANE)).length };
}

test("several next nodes come into view together, at a smaller scale if need be", () => {
  expect(seen([2000, 2200, 2400, 2600].map((x) => at(x, 3000)))).toMatchObject({ count: 4 });
});

test("of more than can be read at once, as many show as fit", () => {
  expect(seen(Array.from({ length: 20 }, (_, index) => at(index * 150, 900)))).toMatchObject({ count: 6 });
});

test("nodes that are too far apart leave the scale alone, and are known to be out of view", () => {
  const boxes = [at(100, 100), at(3000, 100), at(100, 3000)];
  const view = seen(boxes);
  expect([view.k, boxes.map((box) => isOutOfView(box, view, PANE))]).toEqual([FROM.k, [false, true, true]]);
});

test("the view moves only along the axis on which a node is out of it", () => {
  expect(seen([at(100, 100)])).toEqual({ ...FROM, count: 1 });
  expect(seen([at(100, 3950)])).toMatchObject({ x: 0, count: 1 });
});

test("from afar, the highest of counts that would cover each other is shown", () => {
  const counts = [2, 9, 3, 1, 4].map((visits, index) => ({ name: "plan", visits, box: at(0, index * 70) }));
  expect(countsWithRoom(counts, 1)).toEqual(counts);
  expect(countsWithRoom(counts, 6).map(({ visits }) => visits)).toEqual([9, 4]);
  const abreast = (name: string) => [0, 400].map((x) => ({ name, visits: 2, box: at(x, 0) }));
  expect(["plan", "plan_the_research"].map((name) => countsWithRoom(abreast(name), 6).length)).toEqual([2, 1]);
});
