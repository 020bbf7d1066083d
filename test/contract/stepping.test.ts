import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { debug } from "../support/language";
import { RUNNERS } from "./runners";

describe.each(RUNNERS)("stepping in $name", (language) => {
  test("steps, looks back without running anything, and goes on where it was", async () => {
    const client = await debug(language, "flows:line", {});
    expect(client.first).toBe("entry");
    const [frame] = await client.frames();
    expect(frame).toMatchObject({ name: "a", source: { name: `flows.${language.extension}` } });
    expect(await client.where("next")).toBe("step b");
    const live = (await client.state()).checkpointId!;

    expect(await client.where("stepBack")).toBe("goto a");
    expect(await client.values()).toEqual({ log: [] });
    await client.go("langgraph/rewind", { checkpointId: live });
    expect(await client.where("stepIn")).toBe("step c");
    expect(await client.where("next")).toBe("end __end__");
    expect(await client.where("continue")).toBe("end __end__");

    expect(await client.state()).toMatchObject({ values: { log: ["a", "b", "c"] }, next: [], tasks: [] });
    expect(client.printed()).toEqual(["a", "b", "c"]);
    const history = await client.history();
    expect(history.map(({ step, source, next }) => [step, source, next.join()])).toEqual([
      [-1, "input", "__start__"],
      [0, "loop", "a"],
      [1, "loop", "b"],
      [2, "loop", "c"],
      [3, "loop", ""],
    ]);
    expect(history.map(({ parentId }) => parentId)).toEqual([null, ...history.slice(0, -1).map(({ id }) => id)]);
    expect(client.bodies("langgraph/checkpoint")).toEqual(history);
    const tasks = client.bodies("langgraph/task").map(({ name, status }) => `${name} ${status}`);
    expect(tasks).toEqual(["a running", "a done", "b running", "b done", "c running", "c done"]);
  });

  test("running from the past makes a branch and keeps the old one; restart branches from before the input", async () => {
    const client = await debug(language, "flows:line", { n: 1 }, { stopOnEntry: false });
    expect(client.first).toBe("end");
    const old = await client.state();
    const fork = await client.rewindTo("b");
    expect(await client.go("continue")).toBe("end");

    expect(await client.values()).toEqual({ log: ["a", "b", "c"], n: 1 });
    expect((await client.state()).checkpointId).not.toBe(old.checkpointId);
    expect(await client.state(old.checkpointId!)).toEqual(old);
    expect((await client.history()).filter(({ parentId }) => parentId === fork)).toHaveLength(2);
    expect(client.printed()).toEqual(["a", "b", "c", "b", "c"]);

    expect(await client.go("restart")).toBe("end");
    expect(await client.values()).toEqual({ log: ["a", "b", "c"], n: 1 });
    expect((await client.history()).filter(({ parentId }) => parentId === null)).toHaveLength(2);

    expect(await client.go("restart", { arguments: { graph: "the same", input: { n: 2 } } })).toBe("entry");
    expect(await client.values()).toEqual({ log: [], n: 2 });
  });

  test("pauses a run; it can be read meanwhile, but not changed", async () => {
    const client = await debug(language, "flows:slowLoop", { n: 0 });
    await client.request("continue");
    await client.until(() => client.bodies("langgraph/checkpoint").length > 4);
    expect((await client.values()).n).toBeGreaterThan(0);
    await expect(client.request("langgraph/edit", { values: { n: 0 } })).rejects.toThrow(/running.*Pause/);
    await expect(client.request("stepBack")).rejects.toThrow(/running/);

    expect(await client.where("pause")).toBe("pause tick");
    const paused = await client.values();
    await sleep(150);
    expect(await client.values()).toEqual(paused);
    await client.go("next");
    expect((await client.values()).n).toBe(Number(paused.n) + 1);
  });

  test("counts the recursion limit along the branch, and Continue grants a new budget", async () => {
    const client = await debug(language, "traps:endless", {}, { recursionLimit: 5 });
    const reasons = [];
    for (let step = 0; step < 5; step++) reasons.push(await client.go("next"));
    expect(reasons).toEqual(["step", "step", "step", "step", "exception"]);
    const again = (times: number) => ({ log: Array(times).fill("again") });
    expect(await client.state()).toMatchObject({
      values: again(5),
      next: ["again"],
      error: { name: "GraphRecursionError" },
    });

    await client.go("stepBack");
    await client.go("stepBack");
    await client.go("langgraph/edit", { values: { n: 1 } });
    await client.go("langgraph/reload");
    expect(await client.go("continue")).toBe("exception");
    expect((await client.values()).log).toHaveLength(5);
    expect(await client.go("continue")).toBe("exception");
    expect((await client.values()).log).toHaveLength(10);
  });

  test("names the cycle that spent the limit", async () => {
    const client = await debug(language, "flows:pingPong", {}, { recursionLimit: 7, stopOnEntry: false });
    expect((await client.request("langgraph/status")).cycle).toEqual(["ping", "pong"]);
    expect(client.output("stderr")).toContain("ping → pong → ping");
  });

  test("time held trips no timeout, but a slow node still does", async () => {
    const held = await debug(language, "traps:timed", {});
    await sleep(400);
    expect(await held.go("next")).toBe("end");
    expect((await debug(language, "flows:tooSlow", {}, { stopOnEntry: false })).first).toBe("exception");
  });

  test("an untracked value lasts through steps and an edit", async () => {
    const client = await debug(language, "traps:untracked", {});
    await client.go("next");
    await client.go("langgraph/edit", { values: { out: "edited" } });
    await client.go("next");
    expect(await client.values()).toEqual({ db: "connection", out: "connection" });
    expect(client.output("console")).toBe("");
    await client.go("stepBack");
    expect(client.output("console")).toMatch(/cannot restore all of \w+, so/);
  });

  test("each Send shows with its input, result and duration", async () => {
    const client = await debug(language, "traps:fanOut", {});
    const { next, tasks } = await client.state();
    expect(next).toEqual(["work", "work", "work"]);
    expect(tasks.map(({ input }) => input)).toEqual([{ n: 1 }, { n: 2 }, { n: 3 }]);
    expect(await client.go("next")).toBe("end");
    expect((await client.request("langgraph/changes")).tasks).toMatchObject(
      [1, 2, 3].map((n) => ({ input: { n }, result: { log: [`work ${n}`] }, durationMs: expect.any(Number) })),
    );
  });

  test("retries and cache hits are one step each", async () => {
    const client = await debug(language, "flows:retried", { n: 1 });
    await client.go("next");
    expect((await client.request("langgraph/changes")).tasks).toMatchObject([{ name: "flaky", attempts: 3 }]);
    await client.go("continue");
    await client.newThread({ n: 1 });
    expect(await client.where("next")).toBe("step cached");
    await client.go("next");
    expect((await client.request("langgraph/changes")).tasks).toMatchObject([
      { cached: true, result: { log: ["cached"] } },
    ]);
    expect(await client.values()).toMatchObject({ log: ["flaky", "cached"] });
    expect(client.printed()).toEqual(["cached"]);
  });

  test("a deferred node waits for the rest, also after a rewind, and can be chosen as the next", async () => {
    const client = await debug(language, "flows:deferred", {}, { stopOnEntry: false });
    await client.rewindTo("b");
    expect([await client.where("next"), await client.where("next")]).toEqual(["step c", "step last"]);
    await client.rewindTo("a");
    await client.go("langgraph/route", { next: ["last"] });
    expect(await client.go("next")).toBe("end");
    expect(await client.values()).toEqual({ log: ["last"] });
  });

  test("the functional API shows its tasks, and does not repeat one after an interrupt", async () => {
    const client = await debug(language, "flows:functional", { n: 2 });
    expect((await client.state()).next).toEqual(["flow"]);
    expect(await client.go("next")).toBe("interrupt");
    expect((await client.state()).tasks).toMatchObject([{ name: "flow" }, { name: "double", result: 4 }]);
    expect(await client.go("langgraph/resume", { value: "yes" })).toBe("end");
    expect(await client.values()).toEqual({ doubled: 4, answer: "yes" });
    expect(client.printed()).toEqual(["double"]);
    expect((await client.request("langgraph/diagram")).nodes.map(({ name }) => name)).toContain("double");
  });
});
