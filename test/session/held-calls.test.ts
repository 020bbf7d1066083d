/** What the host makes of calls at their gate: refusals, counts, queues, marks, and which results may be reused. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { InMemoryCache } from "@langchain/core/caches";
import { AIMessage, HumanMessage } from "@langchain/core/messages";
import { tool } from "@langchain/core/tools";
import { FakeListChatModel } from "@langchain/core/utils/testing";
import { Command, getStore, MessagesAnnotation, Send, START, StateGraph } from "@langchain/langgraph";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import type { LaunchAttributes } from "../../src/protocol/client/launch";
import { Store } from "../../src/store/store";
import { exportThread, importThread, readThreadFile } from "../../src/store/threads/transfer";
import { scratchFolder } from "../support/dap";
import { IN_PROCESS, startInProcess } from "../support/in-process";
import { attributesFor, FIXTURES } from "../support/language";

const KEY = "sk-of-this-test-0123456789";
const INPUT = { messages: [] };

function counter(answer: (n: number, made: number) => unknown = (n) => n) {
  const made: number[] = [];
  const schema = z.object({ n: z.number(), key: z.string().optional() });
  return { made, count: tool(({ n }) => answer(n, made.push(n)), { name: "count", schema }) };
}

async function launch(graph: object, rest: Partial<LaunchAttributes> = {}) {
  const client = startInProcess(() => ({ graph }));
  await client.launch(attributesFor(IN_PROCESS, "flows:graph", rest));
  return Object.assign(client, {
    run: () => client.go("langgraph/send", { input: INPUT }),
    held: () => client.request("langgraph/heldCall", {}),
  });
}

function graphOf(work: () => Promise<unknown>) {
  const node = async () => ({ messages: [new AIMessage(JSON.stringify(await work()))] });
  return new StateGraph(MessagesAnnotation).addNode("work", node).addEdge(START, "work").compile();
}

test("what has the wrong shape is refused, and the call stays held until it is released where it stands", async () => {
  const model = new FakeListChatModel({ responses: ["Real"], cache: new InMemoryCache() });
  const client = await launch(graphOf(async () => (await model.invoke("Hi")).text));
  await expect(client.held()).rejects.toMatchObject({ code: "no-held-call" });
  expect(await client.breakAt("model:*", "tool:")).toMatchObject({
    breakpoints: [{ verified: true }, { verified: false }],
  });
  await client.run();
  const { id } = await client.held();
  const outputs = [5, "Text", null, {}, { content: 5 }, { type: "human", content: "" }, { tool_calls: [{ args: {} }] }];
  const inputs = ["Text", [], [5], [{}], { content: "" }];
  for (const given of [
    ...outputs.map((output) => ({ output })),
    ...inputs.map((input) => ({ input })),
    { error: " " },
    { error: "No", output: { content: "Yes" } },
  ]) {
    await expect(client.request("langgraph/releaseCall", given)).rejects.toMatchObject({ code: "wrong-shape" });
  }
  const { cursorId: checkpointId } = await client.request("langgraph/status");
  await client.go("stepBack");
  await expect(client.request("langgraph/releaseCall", {})).rejects.toMatchObject({ code: "call-elsewhere" });
  await client.go("langgraph/rewind", { checkpointId: checkpointId! });
  expect((await client.request("langgraph/status")).heldCall?.id).toBe(id);
  expect((await client.request("evaluate", { expression: "input[0].content" })).result).toBe('"Hi"');
  await client.request("evaluate", { expression: "/answer Made up" });
  await client.stopped();
  expect(await client.contents()).toEqual(['"Made up"']);

  // What the user made up is not reused, and is not in the model's cache.
  await client.breakAt();
  await client.request("langgraph/configure", { reuseModelReplies: true });
  await client.rewindTo("work");
  await client.go("continue");
  expect(await client.contents()).toEqual(['"Real"']);
});

test("calls wait in the order of their tasks, are counted along the turn, and an edit gives them up unmade", async () => {
  const { made, count } = counter();
  const graph = new StateGraph(MessagesAnnotation)
    .addNode("first", async () => (await count.invoke({ n: 0 }), {}))
    .addNode("each", async (sent: object) => (await count.invoke(sent as { n: number }), {}))
    .addEdge(START, "first")
    .addConditionalEdges("first", () => [1, 2, 3].map((n) => new Send("each", { n })))
    .compile();
  const client = await launch(graph);
  await client.breakAt({ name: "tool:count", hitCondition: ">= 2" });
  const stops = [];
  for (let reason = await client.run(); reason !== "end"; reason = await client.go("continue")) {
    const { input, waiting } = await client.held();
    stops.push([input, waiting]);
  }
  expect(stops).toEqual([1, 2, 3].map((n) => [{ n }, 3 - n]));
  await client.rewindTo("each");
  await client.go("continue");
  expect((await client.held()).input).toEqual({ n: 1 });

  await client.go("langgraph/edit", { values: { messages: [{ role: "user", content: "Other" }] } });
  await client.breakAt({ name: "tool:*", condition: "input.no.such" });
  await client.go("continue");
  expect(client.output("stderr")).toContain("The condition of the breakpoint on tool:* failed");
  expect(client.output()).not.toContain("still at work");
  await client.close();
  expect(made).toEqual([0, 1, 2, 3]);
});

test("a changed call keeps the credential that the host never saw, and its mark in a thread file", async () => {
  const keys: unknown[] = [];
  const schema = z.object({ n: z.number(), key: z.string() });
  const pay = tool(({ key }) => keys.push(key), { name: "pay", schema });
  const graph = graphOf(() => pay.invoke({ n: 1, key: KEY }));
  const [storage, copy] = [scratchFolder(), scratchFolder()];
  const client = await launch(graph, { configurable: { api_key: KEY }, threadId: "t", storage });
  await client.breakAt("tool:pay");
  await client.run();
  expect((await client.held()).input).toEqual({ n: 1, key: "[hidden]" });
  await expect(client.go("langgraph/releaseCall", { input: { n: 1, key: "[hidden]!" } })).rejects.toThrow("credential");
  await client.go("langgraph/releaseCall", { input: { n: 2, key: "[hidden]" } });
  expect(keys).toEqual([KEY]);

  const [from, to] = [new Store(storage), new Store(copy)];
  onTestFinished(async () => void (await Promise.all([from.close(), to.close()])));
  const file = join(scratchFolder(), "t.json");
  await exportThread(from, from.threads()[0]!, FIXTURES, file);
  expect(JSON.stringify(client.events) + readFileSync(file, "utf8")).not.toContain(KEY);
  await importThread(to, readThreadFile(file), FIXTURES);
  const reader = await launch(graph, { threadId: "t", storage: copy });
  expect((await reader.history()).at(-1)!.byHand).toEqual(["changed"]);
  expect((await reader.request("langgraph/calls", {})).calls).toMatchObject([
    { byHand: "changed", input: { n: 2 }, originalInput: { n: 1 } },
  ]);
});

test("a call that is tried again says how often it has failed", async () => {
  const { count } = counter(() => Promise.reject(new Error("Down")));
  const client = await launch(graphOf(() => count.invoke({ n: 1 }).catch(() => count.invoke({ n: 3 }))));
  await client.request("setExceptionBreakpoints", { filters: ["failedCalls"] });
  await client.run();
  const failures = [(await client.held()).failures];
  for (const release of [{}, { input: { n: 2 } }, { error: "Given up" }]) {
    await client.go("langgraph/releaseCall", release);
    failures.push((await client.held()).failures);
  }
  expect(failures).toEqual([1, 2, 3, 1]);
});

test("a polled tool's results are reused in their order, and a failure is not", async () => {
  const { made, count } = counter((n, calls) => {
    if (n < 0) throw new Error("Down");
    return calls < 3 ? "pending" : "done";
  });
  const poll = async () => {
    const seen = [];
    while (seen.at(-1) !== "done") seen.push(await count.invoke({ n: 1 }));
    return [...seen, await count.invoke({ n: -1 }).catch(String)];
  };
  const client = await launch(graphOf(poll));
  await client.run();
  const first = await client.contents();
  await client.rewindTo("work");
  expect((await client.request("langgraph/repeatedCalls", {})).tools).toEqual([
    { name: "count", calls: ["count(n: 1)"] },
  ]);
  await client.request("langgraph/configure", { reuseToolResults: true });
  await client.go("continue");
  expect([await client.contents(), made]).toEqual([first, [1, 1, 1, -1, -1]]);
  expect((await client.history()).at(-1)).toMatchObject({ reusedResults: 3 });
  expect((await client.request("langgraph/repeatedCalls", {})).tools).toEqual([]);
});

test("a result with a credential is reused whole, and a hand-off with its old conversation is not", async () => {
  const asking = new AIMessage({
    content: "",
    tool_calls: [1, 2].map((n) => ({ name: "count", args: { n }, id: `c${n}` })),
  });
  const handOff = new Command({ update: { messages: [asking, new HumanMessage("Over to you")] } });
  const { made, count } = counter((n) => (n === 1 ? `Use ${process.env.SHOP_URL}` : handOff));
  const graph = new StateGraph(MessagesAnnotation)
    .addNode("model", () => ({ messages: [asking] }))
    .addNode("tools", new ToolNode([count]))
    .addEdge(START, "model")
    .addEdge("model", "tools")
    .compile();
  vi.stubEnv("SHOP_URL", `https://shop.example/${KEY.replaceAll("-", "")}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const client = await launch(graph, { reuseToolResults: true });
  await client.run();
  const first = await client.contents();
  const { cursorId: firstEnd } = await client.request("langgraph/status");
  await client.rewindTo("tools");
  await client.go("continue");
  expect([await client.contents(), made]).toEqual([first, [1, 2, 2]]);
  expect(JSON.stringify(await client.request("langgraph/calls", { checkpointId: firstEnd! }))).toContain(
    "Use ${SHOP_URL}",
  );
});

test("a call that outlives its node is still shown, and one that is given up runs no catch", async () => {
  const { made, count } = counter();
  let caught = 0;
  const client = await launch(
    graphOf(() => Promise.all([1, 2, 3].map((n) => count.invoke({ n }))).catch(() => ++caught)),
  );
  await client.breakAt("tool:*");
  await client.run();
  await client.go("langgraph/edit", { values: { messages: [{ role: "user", content: "Other" }] } });
  await client.go("continue");
  expect(caught).toBe(0);
  await client.go("langgraph/releaseCall", { error: "Down" });
  await vi.waitFor(() => expect(caught).toBe(1));
  await client.go("continue");
  expect([(await client.held()).input, made]).toEqual([{ n: 3 }, [2]]);
  expect([await client.go("continue"), made]).toEqual(["end", [2, 3]]);
});

test("Try Again is no further hit, also after a rewind", async () => {
  const { count } = counter((n, calls) => (calls === 1 ? Promise.reject(new Error("Down")) : n));
  const graph = new StateGraph(MessagesAnnotation)
    .addNode("first", async () => (await count.invoke({ n: 1 }), {}))
    .addNode("second", async () => (await count.invoke({ n: 2 }), {}))
    .addEdge(START, "first")
    .addEdge("first", "second")
    .compile();
  const client = await launch(graph);
  await client.request("setExceptionBreakpoints", { filters: ["failedCalls"] });
  await client.run();
  await client.go("langgraph/releaseCall", {});
  await client.breakAt({ name: "tool:count", hitCondition: "2" });
  await client.rewindTo("second");
  await client.go("continue");
  expect((await client.held()).input).toEqual({ n: 2 });
});

test("a reused tool makes its own store writes again, with those of the tools in it", async () => {
  const put = (key: string) => getStore()!.put(["notes"], key, {});
  const { count } = counter((n) => put(`inner ${n}`).then(() => n));
  const outer = tool(async () => (await put("outer"), count.invoke({ n: 1 })), { name: "outer", schema: z.object({}) });
  const client = await launch(
    graphOf(() => outer.invoke({})),
    { reuseToolResults: true },
  );
  await client.run();
  await client.rewindTo("work");
  await client.go("continue");
  expect((await client.history()).at(-1)).toMatchObject({ reusedResults: 1 });
  expect((await client.request("langgraph/store")).items.map(({ key }) => key).sort()).toEqual(["inner 1", "outer"]);
});

test("a taken reply leaves earlier calls their marks, and is refused where they cannot be acted out", async () => {
  const { made, count } = counter((n) =>
    n === 4 ? `Use ${KEY}` : n === 5 ? Promise.reject(new RangeError("Far")) : n,
  );
  const model = new FakeListChatModel({ responses: ["Real"] });
  let numbers = [1, 2, 3];
  const work = async () => {
    const seen = [];
    for (const n of numbers) seen.push(await count.invoke({ n }).catch(String));
    return [...seen, (await model.invoke("Hi")).text];
  };
  const client = await launch(graphOf(work), { configurable: { api_key: KEY } });
  const take = () => client.go("langgraph/takeReply", { index: numbers.length, output: { content: "Taken" } });
  await client.breakAt("tool:*");
  await client.run();
  for (const release of [{ output: "Made up" }, { input: { n: 20 } }, { error: "Down" }])
    await client.go("langgraph/releaseCall", release);
  await client.breakAt();
  await take();
  expect([await client.contents(), made]).toEqual([['["Made up",20,"Error: Down","Taken"]'], [20]]);
  expect((await client.request("langgraph/calls", {})).calls).toMatchObject([
    { byHand: "answered" },
    { byHand: "changed", input: { n: 20 }, originalInput: { n: 2 } },
    { byHand: "failed" },
    { byHand: "answered" },
  ]);
  for (const [n, why] of [
    [4, "credential"],
    [5, "RangeError"],
  ] as const) {
    numbers = [n];
    await client.run();
    await expect(take()).rejects.toThrow(why);
  }
});
