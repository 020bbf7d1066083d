/** The kinds of state, node and export that only Python has. */
import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import type { Client } from "../support/dap";
import { debug } from "../support/languages";
import { FRESH_PYTHON, PYTHON } from "../support/python";

const straight = { stopOnEntry: false };
const evaluate = async (client: Client, expression: string) =>
  (await client.request("evaluate", { expression, context: "repl" })).result;
/** A process that has ended may stay listed until its new parent collects it. */
const isRunning = (pid: number) =>
  /^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", `${pid}`]).stdout.toString());

describe("kinds of graph in Python", () => {
  test("a dataclass state is edited, watched and tested in Python", async () => {
    const client = await debug(PYTHON, "python/kinds:dataclass_state", { n: 1 });
    await client.breakAt({ name: "second", condition: "state.n == 2 and 'Counted' in state['items']" });
    expect(await client.where("continue")).toBe("function breakpoint second");
    expect(await evaluate(client, "[len(item) for item in state.items][0] + state['n']")).toBe("9");
    await expect(evaluate(client, "state.missing")).rejects.toThrow("AttributeError: the state has no key 'missing'");
    await expect(evaluate(client, "state.")).rejects.toThrow("SyntaxError");
    await expect(evaluate(client, "any(False for _ in iter(int, 1))")).rejects.toThrow("timed out");
    await client.go("langgraph/edit", { values: { n: 10 } });
    await client.go("continue");
    expect(await client.values()).toEqual({ n: 11, items: ["Counted", "Counted"] });
  });

  test("an edit that would make a Pydantic state invalid is refused", async () => {
    const client = await debug(PYTHON, "python/kinds:pydantic_state", { n: 1 });
    expect((await client.request("langgraph/inputForm")).inputSchema).toMatchObject({
      properties: { n: { type: "integer" } },
    });
    await client.go("next");
    await expect(client.go("langgraph/edit", { values: { n: "many" } })).rejects.toThrow("expected int");
    await client.go("langgraph/edit", { values: { n: 5 } });
    expect(await client.go("continue")).toBe("end");
    expect(await client.values()).toEqual({ n: 6, items: ["Validated", "Validated"] });
  });

  test("plain nodes run on the thread that imported them, also after an edit", async () => {
    const client = await debug(PYTHON, "python/kinds:main_thread_only", {});
    await client.go("next");
    await client.go("langgraph/edit", { values: { n: 0 } });
    expect(await client.go("continue")).toBe("end");
    expect((await client.values()).n).toBe(42);
  });

  test("async nodes share one event loop, and one that blocks it in a subgraph can be stopped in", async () => {
    const client = await debug(PYTHON, "python/kinds:async_nodes", {});
    await client.go("next");
    expect(await client.where("stepIn")).toBe("step inside < blocks");
    expect(await evaluate(client, "1 + 1")).toBe("2");
    await client.rewindTo("waits");
    expect(await client.go("continue")).toBe("end");
    expect((await client.values()).log).toEqual(["loops 1", "inside"]);
  });

  test("a tool that is only async runs, and a model call with callbacks of its own is recorded", async () => {
    const client = await debug(PYTHON, "python/kinds:async_tool", { messages: [] });
    expect((await client.request("langgraph/inputForm")).chatKey).toBe("messages");
    await client.go("next");
    expect((await client.request("langgraph/calls")).calls).toMatchObject([
      { kind: "model", input: [{ content: "go" }] },
    ]);
    await client.go("next");
    expect((await client.request("langgraph/calls")).calls).toMatchObject([{ kind: "tool", input: { page: "a" } }]);
    expect(await client.contents()).toEqual(["", "got a"]);
  });

  test("fifty subgraphs stop in turn, although the thread pool holds fewer", async () => {
    const client = await debug(PYTHON, "python/kinds:many_subgraphs", {});
    expect(await client.where("stepIn")).toBe("step inside < work");
    expect(await client.go("continue")).toBe("end");
    expect((await client.values()).log).toHaveLength(50);
  });

  test("RemainingSteps counts on through an edit as in a plain run", async () => {
    const client = await debug(PYTHON, "python/kinds:budgeted", {}, { recursionLimit: 10 });
    await client.go("next");
    await client.go("langgraph/edit", { values: { n: 1 } });
    await client.go("continue");
    expect((await client.values()).log).toEqual(["9", "8", "7"]);
  });

  test("a retried subgraph starts afresh, as it does with no checkpointer", async () => {
    const client = await debug(PYTHON, "python/kinds:retried_subgraph", {}, straight);
    expect((await client.values()).log).toEqual(["prepare", "fails_once", "prepare", "fails_once"]);
  });

  test.each([
    ["managed", "Mina"],
    ["async_managed", "True"],
  ])("the context manager %s is open for the session, and its checkpointer gets no writes", async (name, logged) => {
    const client = await debug(PYTHON, `python/kinds:${name}`, {}, { ...straight, configurable: { name: "Mina" } });
    expect(await client.values()).toEqual({ log: [logged] });
    expect(client.printed()).toEqual([]);
    await client.close();
    expect(client.printed()).toEqual(["closed"]);
  });

  test("the graph keeps its own config and store, and the context gets its class", async () => {
    const settings = { ...straight, configurable: { launch: "given" }, context: { user: "Mina" } };
    const client = await debug(PYTHON, "python/kinds:configured", {}, settings);
    expect((await client.values()).log).toEqual(["Mina", "kept", "given"]);
    expect(await client.request("langgraph/store")).toMatchObject({
      supplied: false,
      items: [{ namespace: ["users", "mina"], key: "joined", value: { on: "2024-05-06" } }],
    });
  });

  test("a change deep inside a dataclass is put down to the parallel node that made it", async () => {
    const client = await debug(PYTHON, "python/kinds:scribbles_beside_another", {}, straight);
    const { findings } = await client.request("langgraph/findings");
    expect(findings).toMatchObject([{ kind: "mutation", node: "second", key: "notes" }]);
  });

  test("sys.exit in a node is that node's error", async () => {
    const client = await debug(PYTHON, "python/kinds:exits", {}, straight);
    expect((await client.state()).tasks).toMatchObject([{ name: "leave", error: { name: "SystemExit" } }]);
  });

  test("the runner ends with its host, although a node spins without letting go of the interpreter", async () => {
    const client = await debug(FRESH_PYTHON, "python/kinds:spins", {});
    await client.request("continue", { threadId: 1 });
    const runner = Number(await client.until(() => client.printed()[0]));
    expect(isRunning(runner)).toBe(true);
    client.process.kill("SIGKILL");
    await expect.poll(() => isRunning(runner)).toBe(false);
  });
});
