import { describe, expect, test } from "vitest";
import { ancestry, layOutBranches } from "../../../webview/graph/timeline/branch-layout";

const entry = (id, parentId = null, more = {}) => ({ id, parentId, namespace: "", ...more });

/** The rows as the timeline draws them. */
function picture(entries) {
  return layOutBranches(entries).map(({ entry, lane, link, rails }) => {
    const cells = Array.from({ length: lane }, (_, at) => (rails.includes(at) ? "│" : " "));
    if (link === "fork") cells[lane - 1] = rails.includes(lane - 1) ? "├" : "└";
    return cells.join("") + entry.id;
  });
}

describe("the branch tree", () => {
  const forked = [entry("a"), entry("b", "a"), entry("c", "b"), entry("d", "a"), entry("e", "c"), entry("f", "d")];

  test("keeps each branch in one piece, the newest on the parent's line", () => {
    expect(picture(forked)).toEqual(["a", "├b", "│c", "│e", "d", "f"]);
  });

  test("nests a fork of an older branch", () => {
    expect(picture([...forked, entry("g", "b")])).toEqual(["a", "├b", "│├c", "││e", "│g", "d", "f"]);
  });

  test("untangles parallel subgraphs under the checkpoint whose step ran them", () => {
    const inner = (id, parentId) => entry(id, parentId, { namespace: id[0], outerId: "a" });
    const running = [entry("a"), inner("x1"), inner("y1"), inner("x2", "x1"), inner("y2", "y1")];
    expect(picture(running)).toEqual(["a", "├x1", "│x2", "└y1", " y2"]);
    expect(picture([...running, entry("b", "a")])).toEqual(["a", "├x1", "│x2", "├y1", "│y2", "b"]);
  });

  test("shows every root, and a checkpoint whose parent is missing", () => {
    expect(picture([entry("a"), entry("b", "gone"), entry("c"), entry("d", "a")])).toEqual(["a", "d", "b", "c"]);
  });

  test("finds what led to a checkpoint", () => {
    expect([...ancestry(layOutBranches(forked), "f")]).toEqual(["f", "d", "a"]);
  });

  test("lays out a thread deeper than the call stack", () => {
    const chain = Array.from({ length: 50_000 }, (_, index) => entry(`c${index}`, index ? `c${index - 1}` : null));
    expect(layOutBranches(chain).at(-1)).toMatchObject({ entry: { id: "c49999" }, lane: 0, hasChildren: false });
  });
});
