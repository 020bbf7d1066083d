/** The edges that the diagram lights where a run leaves the plain way. */
import { describe, expect, test } from "vitest";
import { screenOf } from "../support/diagram";
import { debug } from "../support/language";
import { RUNNERS } from "./runners";

describe.each(RUNNERS)("the path taken in $name", (language) => {
  test("has a goto's edge beside the plain one, declared or not", async () => {
    const client = await debug(language, "flows:jumps");
    for (const [n, target] of ["c", "d", "c", "__end__"].entries()) {
      await client.newThread({ n }, true);
      await client.go("next");
      expect((await screenOf(client)).lit).toEqual(["__start__ > a", "a > b", `a > ${target}`].sort());
    }
  });

  test("has the edge of a subgraph's goto to its parent", async () => {
    const client = await debug(language, "flows:toParent", { n: 0 });
    await client.go("next");
    expect((await screenOf(client)).lit).toContain("sub > target");
  });

  test("follows a forced route and not the router, and that ends the recursion error", async () => {
    const client = await debug(language, "flows:counter", { n: -9 }, { recursionLimit: 4 });
    const problem = async () => [(await client.request("langgraph/status")).cycle, (await client.state()).error?.name];
    await client.go("next");
    await client.go("langgraph/route", { next: ["done"] });
    expect((await screenOf(client)).lit).toEqual(["__start__ > count", "count > done"]);
    await client.go("continue");
    expect((await screenOf(client)).lit).toEqual(["__start__ > count", "count > done", "done > __end__"]);

    await client.newThread({ n: -9 }, false);
    await client.go("langgraph/edit", { values: { n: 1 } });
    expect(await problem()).toEqual([["count"], "GraphRecursionError"]);
    await client.go("langgraph/route", { next: ["done"] });
    expect(await problem()).toEqual([undefined, undefined]);
    expect(await client.go("continue")).toBe("end");
  });
});
