import { describe, expect, test } from "vitest";
import { attributesFor, debug } from "../support/language";
import { RUNNERS } from "./runners";

describe.each(RUNNERS)("breakpoints in $name", (language) => {
  test("those set before the launch are verified after it, and hold inside subgraphs", async () => {
    const client = language.start();
    const attributes = attributesFor(language, "flows:nested", { input: {}, stopOnEntry: false });
    const stop = await client.launch(attributes, async () => {
      const { breakpoints } = await client.breakAt("sub/deep/d2", "d2", "last");
      expect(breakpoints).toMatchObject([{ verified: false }, { verified: false }, { verified: false }]);
    });
    expect(stop).toMatchObject({ reason: "function breakpoint", hitBreakpointIds: [1] });
    expect(client.bodies("breakpoint").slice(0, 3)).toMatchObject([
      { breakpoint: { id: 1, verified: true } },
      { breakpoint: { id: 2, verified: false, message: expect.stringContaining('no node "d2"') } },
      { breakpoint: { id: 3, verified: true } },
    ]);
    expect(await client.where("continue")).toBe("function breakpoint last");
    await client.go("continue");

    expect(await client.where("reverseContinue")).toBe("function breakpoint last");
    expect(await client.where("reverseContinue")).toBe("function breakpoint d2 < deep < sub");
    expect(await client.where("reverseContinue")).toBe("goto __start__");
    expect(client.printed()).toEqual(["m1", "d1", "d2", "last"]);
  });

  test("each Send is a hit, and a condition gets its input as the state", async () => {
    const client = await debug(language, "flows:sends", { n: 0 });
    const stopWith = async (settings: object) => {
      await client.breakAt({ name: "work", ...settings });
      return client.newThread({ n: 0 }, false);
    };
    expect(await stopWith({ condition: "state.n == 2" })).toBe("function breakpoint");
    expect(await stopWith({ condition: 'state["n"] == 0' })).toBe("end");
    expect(await stopWith({ hitCondition: "2" })).toBe("function breakpoint");
    expect(await stopWith({ condition: "state.n == 2", hitCondition: "2" })).toBe("end");
  });

  test("one on a task of the functional API stops before each call of it", async () => {
    const client = await debug(language, "stories:functional", 21);
    const results = async () => (await client.state()).tasks.slice(1).map(({ result }) => result);
    expect((await client.breakAt("double")).breakpoints).toMatchObject([{ message: expect.stringContaining("once") }]);
    expect([await client.go("next"), await results()]).toEqual(["function breakpoint", [undefined]]);
    expect((await client.request("langgraph/status")).description).toBe("Paused before double");
    expect([await client.go("continue"), await results()]).toEqual(["function breakpoint", [42, undefined]]);
    expect([await client.go("continue"), await client.values()]).toEqual(["end", 85]);

    for (const settings of [{ hitCondition: "2" }, { condition: "state == 42" }]) {
      await client.breakAt({ name: "double", ...settings });
      expect([await client.newThread(21, false), await results()]).toEqual(["function breakpoint", [42, undefined]]);
    }
  });

  test("conditions, hit counts and data breakpoints", async () => {
    const client = await debug(language, "flows:counter", { n: 0 });
    const n = async () => (await client.values()).n;
    await client.breakAt({ name: "count", condition: 'state["n"] == 3' });
    expect([await client.go("continue"), await n()]).toEqual(["function breakpoint", 3]);
    expect(await client.go("continue")).toBe("end");
    expect([await client.go("reverseContinue"), await n()]).toEqual(["function breakpoint", 3]);

    await client.breakAt({ name: "count", hitCondition: "3" });
    expect([await client.newThread({ n: 0 }, false), await n()]).toEqual(["function breakpoint", 2]);
    expect(await client.go("continue")).toBe("end");
    await client.rewindTo("count");
    expect([await client.go("continue"), await n()]).toEqual(["function breakpoint", 2]);
    expect((await client.breakAt({ name: "count", hitCondition: "often" })).breakpoints).toMatchObject([
      { verified: false },
    ]);

    await client.breakAt({ name: "count", condition: "missing > 1" });
    expect(await client.go("continue")).toBe("function breakpoint");
    expect(client.output("stderr")).toMatch(/condition of the breakpoint on count failed: .*missing/);
    expect(await client.request("langgraph/status")).toMatchObject({
      description: "A breakpoint's condition threw before count",
      notices: [expect.stringContaining("missing")],
    });

    await client.breakAt();
    expect(await client.request("dataBreakpointInfo", { name: "nope" })).toMatchObject({ dataId: null });
    const { dataId } = await client.request("dataBreakpointInfo", { name: "log" });
    await client.request("setDataBreakpoints", { breakpoints: [{ dataId }] });
    expect([await client.go("continue"), await client.values()]).toEqual(["data breakpoint", { n: 5, log: ["done"] }]);
    expect(await client.go("continue")).toBe("end");
    expect(await client.go("reverseContinue")).toBe("goto");
  });
});
