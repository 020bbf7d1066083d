import { beforeAll, describe, expect, test } from "vitest";
import type { Client } from "../../support/dap";
import { LANGUAGES } from "../../support/languages";
import { Copy, HOSTILE, NODES_LAUNCH } from "./support";

// The tests share one live run, and move it on in order.
describe.each(LANGUAGES)("$name: a node that runs alone", (language) => {
  const copy = new Copy(language, "nodes");
  let client: Client;
  const run = (node: string, taskId?: string) => client.request("langgraph/runNode", { node, taskId });
  const runTo = async (node: string) => (await client.breakAt(node), client.go("continue"));

  beforeAll(async () => {
    client = await copy.launch("makeGraph", NODES_LAUNCH);
  });

  test("gets the launch's configurable, context and store, and leaves all as it was", async () => {
    const look = () => Promise.all([client.state(), client.history(), client.request("langgraph/store")]);
    const [before, events] = [await look(), client.events.length];
    expect(await run("prepare")).toMatchObject({ update: { log: ["mina dry new"], odd: { tags: [HOSTILE] } } });
    expect(await run("spoil")).toEqual({ update: {} });
    expect(await look()).toEqual(before);
    expect(client.events.slice(events)).toEqual([]);

    await client.go("next");
    expect((await client.values()).log).toEqual(["mina dry new"]);
  });

  test("gives its own update, before any reducer, for values of any type", async () => {
    const { update } = await run("echo");
    expect(update).toMatchObject({
      messages: [{ type: "remove" }, { type: "ai", content: HOSTILE }],
      odd: { price: { cents: 10 }, big: String(2n ** 70n + 1n) },
    });
  });

  test("sees only the keys of its input schema, and an edit of them", async () => {
    expect(await run("narrow")).toEqual({ update: { log: ["count"] } });
    await client.go("langgraph/edit", { values: { count: 4 } });
    expect(await run("inner/double")).toEqual({ update: { count: 8 } });
  });

  test("a Command is its update and its targets, also one that leaves a subgraph", async () => {
    expect(await run("fan")).toEqual({ update: { log: ["fan"] }, goto: ["work", "work"] });
    expect(await run("inner")).toEqual({ update: { count: 108 }, goto: ["calls"] });
    expect(await run("inner/leave")).toEqual({ update: { count: 104 }, goto: ["calls"] });
  });

  test("an error, an interrupt and a wrong name each fail the request and say why", async () => {
    await expect(run("boom")).rejects.toMatchObject({
      message: expect.stringMatching(/"boom" threw \w+Error: Too far/),
      source: { path: copy.file },
    });
    await expect(run("ask")).rejects.toThrow('"ask" called interrupt("Name?")');
    await expect(run("nope")).rejects.toThrow(/no node "nope".*prepare.*inner\/double/);
    await expect(run("__start__")).rejects.toThrow("no node");
    expect((await client.state()).error).toBeUndefined();
  });

  test("a pending Send gives it its input", async () => {
    await runTo("work");
    const { tasks } = await client.state();
    expect(await run("work")).toEqual({ update: { log: ["work a"] } });
    expect(await run("work", tasks[1]!.id)).toEqual({ update: { log: ["work b"] } });
    await expect(run("work", "other")).rejects.toThrow("No pending Send");
  });

  test("in a subgraph it gets that graph's state, and an outer node still the outer state", async () => {
    await runTo("inner/leave");
    expect(await run("inner/double")).toEqual({ update: { count: 16 } });
    expect(await run("double")).toEqual({ update: { count: 16 } });
    expect(await run("calls")).toEqual({ update: { count: -4 } });
  });

  test("it may be in a subgraph that a function calls", async () => {
    await runTo("ask");
    expect(await run("calls/negate")).toEqual({ update: { count: 108 } });
    expect((await client.values()).log).toEqual(["mina dry new", "count", "fan", "work a", "work b"]);
  });
});
