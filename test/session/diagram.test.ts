/** The panel's diagram and what a run marks on it, and how hits are counted against it. */
import { tool } from "@langchain/core/tools";
import { Annotation, END, Send, START, StateGraph } from "@langchain/langgraph";
import { ChatOpenAI } from "@langchain/openai";
import { createAgent, createMiddleware } from "langchain";
import { describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { screenOf } from "../support/diagram";
import { IN_PROCESS, startInProcess } from "../support/in-process";
import { attributesFor, debug } from "../support/language";
import { startModelServer } from "../support/model-server";

const Count = Annotation.Root({ n: Annotation<number>({ reducer: (_, n) => n }) });
const nothing = () => ({});
const row = (...names: string[]) =>
  new StateGraph(Count).addSequence(names.map((name) => [name, nothing] as [string, never])).addEdge(START, names[0]!);

async function launch(graph: object, input: object = { n: 0 }) {
  const client = startInProcess(() => ({ graph }));
  await client.launch(attributesFor(IN_PROCESS, "chats:graph", { input }));
  return client;
}

describe("an agent with middleware, whose tools call agents", () => {
  async function launchLead() {
    const server = await startModelServer(({ messages, tools }) =>
      tools?.length && messages.length === 1
        ? { toolCalls: ["research", "research", "write"].map((name, at) => ({ name, args: {}, id: `call${at}` })) }
        : "Done.",
    );
    onTestFinished(() => server.close());
    const model = new ChatOpenAI({ model: "m", apiKey: "none", configuration: { baseURL: server.url } });
    const hook = () => undefined;
    const hooks = { beforeAgent: hook, beforeModel: hook, afterModel: hook, afterAgent: hook };
    const middleware = [createMiddleware({ name: "Audit", ...hooks })];
    const input = { messages: [{ role: "user", content: "Go." }] };
    const calling = (name: string, agent: ReturnType<typeof createAgent>) =>
      tool(async () => (await agent.invoke(input)).messages.at(-1)!.text, { name, schema: z.object({}) });
    const tools = [
      calling("research", createAgent({ model, name: "scholar", middleware })),
      calling("write", createAgent({ model })),
    ];
    return launch(createAgent({ model, tools, middleware }), input);
  }

  test("is drawn without its hooks, which mark the nodes that stand for them", async () => {
    const client = await launchLead();
    const first = await screenOf(client);
    expect(first.edges).toEqual([
      "__start__ > model_request",
      "model_request > __end__",
      "model_request > tools",
      "tools > model_request",
    ]);
    expect(first.markOf(START)).toMatchObject({ state: "pending", hook: { name: "Audit.before_agent" } });
    const whole = (await client.request("langgraph/diagram")).nodes;
    expect(whole.filter(({ middleware }) => middleware)).toHaveLength(4);
    expect((await screenOf(client, { withHooks: [""] })).keys).toEqual(whole.map(({ path }) => path));

    await client.breakAt("Audit.after_model", "Audit.after_agent");
    await client.go("continue");
    expect((await screenOf(client)).markOf("model_request")).toMatchObject({
      state: "pending",
      visits: 1,
      hook: { name: "Audit.after_model" },
    });
    await client.go("continue");
    await client.go("continue");
    const last = await screenOf(client);
    expect([last.inView, last.lit]).toEqual([[END], last.edges]);
  });

  test("has a box for each, with its own name and visits", async () => {
    const client = await launchLead();
    await client.breakAt("tools/Audit.before_model");
    await client.go("continue");
    expect((await screenOf(client)).inView).toContain("tools:scholar/model_request");
    expect((await screenOf(client, { folded: ["tools:scholar"] })).inView).toContain("tools:scholar");
    await client.breakAt();
    await client.go("continue");
    while ((await client.state()).next.length > 0) await client.go("continue");

    const { markOf, mermaid } = await screenOf(client);
    const keys = ["tools", "tools:scholar", "tools:scholar/model_request", "tools:write", "tools:write/model_request"];
    expect(keys.map((key) => markOf(key).visits)).toEqual([3, 2, 2, 1, 1]);
    expect(mermaid.match(/(?<=subgraph \w+\[").*(?="\])/g)!.sort()).toEqual(["scholar", "write"]);
    expect((await client.request("langgraph/trace")).visits["tools/model_request"]).toBe(3);
  });
});

test("graphs with no name that one node calls are told apart by their nodes", async () => {
  const client = await debug(IN_PROCESS, "flows:fallsBack", {}, { stopOnEntry: false });
  expect((await screenOf(client)).keys).toEqual(expect.arrayContaining(["outer/risky", "outer:subgraph 2/s1"]));
});

test("the panel labels an edge only with an answer that is not its node's name", async () => {
  const graph = row("a", "b")
    .addNode("c", nothing)
    .addConditionalEdges("a", () => "c", { c: "c", enough: END });
  const client = await launch(graph.compile());
  const labels = async (compact: boolean) =>
    (await client.request("langgraph/diagram", { compact })).edges.flatMap(({ label }) => label ?? []).sort();
  expect([await labels(true), await labels(false)]).toEqual([["enough"], ["c", "enough"]]);
});

describe("a breakpoint", () => {
  test("counts the visits from before it was set", async () => {
    const client = await debug(IN_PROCESS, "flows:counter", { n: 0 });
    await client.go("next");
    await client.go("next");
    await client.breakAt({ name: "count", hitCondition: "5" });
    await client.go("continue");
    expect((await screenOf(client)).markOf("count")).toMatchObject({ state: "pending", visits: 4 });
  });

  test("stops once at the second of three subgraphs abreast, and is found again backwards", async () => {
    const graph = new StateGraph(Count)
      .addNode("sub", row("inner").compile())
      .addConditionalEdges(START, () => [1, 2, 3].map((n) => new Send("sub", { n })), ["sub"]);
    const client = await launch(graph.compile());
    await client.breakAt({ name: "sub/inner", hitCondition: "2" });
    expect(await client.go("continue")).toBe("function breakpoint");
    const { checkpointId } = await client.state();
    expect(await client.go("continue")).toBe("end");
    expect(await client.go("reverseContinue")).toBe("function breakpoint");
    expect(await client.state()).toMatchObject({ checkpointId });
  });

  test("says why it cannot hold, and one of another graph does not", async () => {
    const client = await debug(IN_PROCESS, "flows:nested", {});
    const { key, cwd } = (await client.request("langgraph/status")).graph;
    const { breakpoints } = await client.request("setFunctionBreakpoints", {
      breakpoints: [
        ...["third", "0", "% 0", "< 1"].map((hitCondition) => ({ name: "sub/m1", hitCondition })),
        { name: "deep/d2" },
        { name: "sub/deep/d1", graph: { key: "other.ts:graph", cwd } },
        { name: "last", graph: { key, cwd } },
      ],
    });
    expect((breakpoints as { message?: string }[]).map(({ message }) => message)).toEqual([
      ...Array(4).fill(expect.stringContaining("is no hit count")),
      expect.stringContaining("full path: sub/deep/d2"),
      expect.stringContaining("another graph, other.ts:graph"),
      undefined,
    ]);
    expect(await client.where("continue")).toBe("function breakpoint last");
  });
});
