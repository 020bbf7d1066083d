import { describe, expect, test } from "vitest";
import type { Client } from "../support/dap";
import { debug } from "../support/languages";
import { QUICK_LANGUAGES } from "../support/quick-languages";

async function edgesOf(client: Client) {
  const { nodes, edges } = await client.request("langgraph/diagram");
  const path = (id: string) => nodes.find((node) => node.id === id)!.path;
  return edges
    .map(
      ({ source, target, conditional, label }) =>
        `${path(source)} ${conditional ? `-${label ?? ""}->` : "=>"} ${path(target)}`,
    )
    .sort();
}

describe.each(QUICK_LANGUAGES)("drawing in $name", (language) => {
  test("every name is its own node, and none is markup", async () => {
    const client = await debug(language, "traps:awkwardNames", {}, { stopOnEntry: false });
    const names = ["검색", "계산", "end", "a b", "a_b", 'say "hi" [x]', "<img src=x>"];
    const { nodes, edges, mermaid } = await client.request("langgraph/diagram");
    expect(nodes.map(({ name }) => name)).toEqual(["__start__", ...names, "__end__"]);
    expect(new Set(nodes.map(({ id }) => id)).size).toBe(9);
    expect(edges).toHaveLength(8);
    expect(mermaid).not.toContain("<img");
    expect(await client.values()).toEqual({ log: names });
  });

  test("conditional edges are labelled, and the trace counts visits and edges", async () => {
    const client = await debug(language, "flows:counter", { n: 3 });
    expect(await edgesOf(client)).toEqual([
      "__start__ => count",
      "count -enough-> done",
      "count -more-> count",
      "done => __end__",
    ]);
    const { diagramVersion } = await client.request("langgraph/status");
    await client.go("next");
    await client.go("next");
    const trace = await client.request("langgraph/trace");
    expect(trace).toMatchObject({ visits: { count: 2 }, pending: ["done"] });
    expect(trace.edges).toContainEqual({ source: "count", target: "done", count: 1, latest: true });
    expect(trace.edges).toContainEqual({ source: "count", target: "count", count: 1, latest: false });
    await client.go("next");
    expect(await client.request("langgraph/status")).toMatchObject({ diagramVersion });
  });

  test("a router with no declared targets is no fan of guesses, and gains the edges that it takes", async () => {
    const client = await debug(language, "flows:openRouter", { n: 1 });
    expect((await client.request("langgraph/diagram")).nodes).toContainEqual(
      expect.objectContaining({ name: "a", openRouter: true }),
    );
    const declared = ["__start__ => a", "x => __end__", "y => __end__"];
    expect(await edgesOf(client)).toEqual(declared);
    await client.go("continue");
    expect(await edgesOf(client)).toEqual([...declared, "a --> x"].sort());
  });

  test("subgraphs are nested, and can be folded", async () => {
    const client = await debug(language, "flows:nested");
    expect(await edgesOf(client)).toContain("sub/deep/d1 => sub/deep/d2");
    const { nodes } = await client.request("langgraph/diagram", { folded: ["sub/deep"] });
    expect(nodes.filter(({ path }) => path.includes("deep"))).toMatchObject([{ path: "sub/deep", subgraph: true }]);
  });
});
