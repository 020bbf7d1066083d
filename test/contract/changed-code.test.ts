/** A stored step goes on under code that has changed, or the change is named. */
import { describe, expect, test, vi } from "vitest";
import { scratchFolder } from "../support/dap";
import { debug } from "../support/language";
import { RUNNERS } from "./runners";

describe.each(RUNNERS)("changed code in $name", (language) => {
  /** The fixture's factory builds the version that GRAPH_VERSION names, so that one file serves as old and new code. */
  async function begun(version: object, breakpoints: string[] = []) {
    const place = { storage: scratchFolder(), threadId: 1 };
    const start = (built: object, input?: { extra: number }) => {
      vi.stubEnv("GRAPH_VERSION", JSON.stringify(built));
      return debug(language, "versions:graph", input, place);
    };
    let client = await start(version, { extra: 1 });
    await client.breakAt(...breakpoints);
    await client.go("continue");
    return async (changed: object) => {
      await client.close();
      return (client = await start(changed));
    };
  }

  test("an approval opens after a state key is deleted", async () => {
    const client = await (await begun({ gate: true }))({ gate: true, lacksExtra: true });
    expect([client.first, await client.go("continue")]).toEqual(["interrupt", "end"]);
    expect((await client.values()).log).toEqual(["a", "b1", "b2", "last"]);
  });

  test.each([
    ["join", "b2"],
    ["join", "last"],
    ["edge", "b2"],
  ])("the node after a %s runs when defer is switched before %s", async (edges, breakpoint) => {
    for (const defer of [true, false]) {
      const stop = edges === "edge" && !defer ? "last" : breakpoint;
      const client = await (await begun({ edges, defer }, [stop]))({ edges, defer: !defer });
      expect(await client.go("continue")).toBe("end");
      expect(((await client.values()).log as string[]).sort()).toEqual(["a", "b1", "b2", "last"]);
      expect(await client.go("langgraph/send", { input: {} })).toBe("end");
      expect((await client.values()).log).toHaveLength(8);
    }
  });

  test("a deferred node that has run is not pending again when the thread goes on", async () => {
    const client = await (await begun({ edges: "edge", defer: true }))({ edges: "edge", defer: true });
    await client.go("langgraph/route", { next: ["b2"] });
    await client.go("continue");
    expect(((await client.values()).log as string[]).slice(3)).toEqual(["last", "b2"]);
  });

  test("a change that no run can follow is named, and Restart gets past it", async () => {
    const reopen = await begun({}, ["b2"]);
    for (const [changed, named] of [
      [{ lacksB2: true }, /"b2" is no longer in the graph.*Restart/],
      [{ edges: "wider" }, /join at "last" have changed since a reached it.*Restart/],
    ] as const) {
      const client = await reopen(changed);
      expect((await client.request("langgraph/status")).blocker).toMatch(named);
      await expect(client.request("continue")).rejects.toThrow(named);
    }
    const client = await reopen({ edges: "wider" });
    expect([await client.go("restart"), await client.go("continue")]).toEqual(["entry", "end"]);
    expect((await client.values()).log).toEqual(["a", "b1", "b2", "last"]);
  });
});
