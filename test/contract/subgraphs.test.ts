import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { debug } from "../support/language";
import { RUNNERS } from "./runners";

const WHOLE = { log: ["m1", "m1", "d1", "d2", "last"] };

describe.each(RUNNERS)("subgraphs in $name", (language) => {
  test("steps into, over and out at any depth, with a call stack and each graph's own state", async () => {
    const client = await debug(language, "flows:nested", {});
    expect(await client.where("stepIn")).toBe("step m1 < sub");
    expect(await client.where("next")).toBe("step deep < sub");
    expect(await client.where("stepIn")).toBe("step d1 < deep < sub");
    expect(await client.where("next")).toBe("step d2 < deep < sub");
    expect(await client.state()).toMatchObject({ values: { log: ["m1", "d1"] }, next: ["d2"] });
    const expression = language.lengthOf("log");
    expect(await client.request("evaluate", { expression, frameId: 1 })).toMatchObject({ result: "2" });
    expect(await client.request("evaluate", { expression, frameId: 3 })).toMatchObject({ result: "0" });
    expect(await client.request("langgraph/trace")).toMatchObject({
      pending: ["sub", "sub/deep", "sub/deep/d2"],
      running: [],
      visits: { "sub/m1": 1, "sub/deep/d1": 1 },
    });
    expect(await client.where("stepOut")).toBe("step last");
    expect(await client.where("next")).toBe("end __end__");
    expect(await client.values()).toEqual(WHOLE);

    expect(await client.newThread({})).toBe("entry");
    expect(await client.where("next")).toBe("step last");
  });

  test("rewinds into the middle of one, edits its state, and repeats nothing before that", async () => {
    const client = await debug(language, "flows:nested", {}, { stopOnEntry: false });
    await client.rewindTo("d2");
    expect((await client.frames()).map(({ name }) => name)).toEqual(["d2", "deep", "sub"]);
    expect(await client.where("next")).toBe("step last");
    await client.go("continue");
    expect(await client.values()).toEqual(WHOLE);

    await client.rewindTo("d2");
    await client.go("langgraph/edit", { values: { log: ["edited"] } });
    await client.go("continue");
    expect(await client.values()).toEqual({ log: ["m1", "edited", "d2", "last"] });
    expect(client.printed()).toEqual(["m1", "d1", "d2", "last", "d2", "last", "d2", "last"]);

    await client.rewindTo("d1");
    expect(await client.where("stepBack")).toBe("goto deep < sub");
    expect(await client.where("stepIn")).toBe("step d1 < deep < sub");
  });

  test("enters one that a function calls, runs that function once, and warns before it would run again", async () => {
    const client = await debug(language, "traps:calledSubgraph", {});
    expect(await client.where("stepIn")).toBe("step first < outer");
    expect(await client.where("stepIn")).toBe("step second < outer");
    expect(await client.go("stepIn")).toBe("end");
    expect(client.printed()).toEqual(["sent"]);
    expect((await client.request("langgraph/diagram")).nodes.map(({ path }) => path)).toContain("outer/second");

    await client.rewindTo("second");
    expect((await client.request("langgraph/status")).notices).toEqual([expect.stringMatching(/"outer".*runs again/)]);
    await client.go("continue");
    expect(client.output("console")).toMatch(/runs again/);
    expect(await client.values()).toEqual({ log: ["first", "second"] });
  });

  test("parallel subgraphs stop in task order, and a step releases the one shown", async () => {
    const client = await debug(language, "flows:twoSubgraphs", {});
    expect(await client.where("stepIn")).toBe("step s1 < left");
    expect(await client.where("next")).toBe("step s2 < left");
    expect(client.printed()).toEqual(["s1"]);
    expect(await client.where("next")).toBe("step s1 < right");
    expect(await client.go("continue")).toBe("end");
    expect(await client.values()).toEqual({ log: ["s1", "s2", "s1", "s2"] });

    await client.breakAt("left/s2", "right/s2");
    await client.newThread({}, false);
    expect((await client.frames()).at(-1)!.name).toBe("left");
    expect(await client.where("continue")).toBe("function breakpoint s2 < right");
    expect(await client.go("continue")).toBe("end");
  });

  test("a stop inside a timed node lifts its timeout, and is no part of its duration", async () => {
    const client = await debug(language, "flows:timedSubgraph", {});
    await client.go("stepIn");
    await sleep(1500);
    expect(await client.go("continue")).toBe("end");
    expect(client.output("console")).toMatch(/timeout of sub is lifted/);
    expect((await client.history()).at(-1)!.durationMs).toBeLessThan(1500);
  });

  test("a step out of one whose error its node catches goes on in the next one", async () => {
    const client = await debug(language, "flows:fallsBack", {});
    await client.go("stepIn");
    expect(await client.where("stepIn")).toBe("step s1 < outer");
  });

  test("Command.PARENT leaves the subgraph", async () => {
    const client = await debug(language, "flows:toParent", {});
    await client.go("stepIn");
    expect(await client.where("next")).toBe("step target");
    await client.go("next");
    expect(await client.values()).toEqual({ log: ["leave", "target"] });
  });

  test("one with its own memory remembers the calls on its branch only", async () => {
    const client = await debug(language, "flows:subgraphMemory", {}, { stopOnEntry: false });
    await client.go("langgraph/send", { input: {}, stopOnEntry: true });
    const secondTurn = (await client.state()).checkpointId!;
    await client.go("continue");
    await client.go("langgraph/send", { input: {} });
    expect((await client.values()).n).toBe(3);
    await client.go("langgraph/rewind", { checkpointId: secondTurn });
    await client.go("continue");
    expect((await client.values()).n).toBe(2);
  });

  test("one without checkpoints can be stepped, but not run from the middle", async () => {
    const client = await debug(language, "flows:statelessSubgraph", {});
    await client.go("stepIn");
    expect(await client.where("next")).toBe("step s2 < sub");
    await client.go("continue");
    await client.rewindTo("s2");
    await expect(client.request("continue")).rejects.toThrow(/Rewind to before "sub"/);
  });
});
