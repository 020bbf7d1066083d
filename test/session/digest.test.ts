/** What `show` prints of a stored thread. */
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { FakeListChatModel } from "@langchain/core/utils/testing";
import { Annotation, MessagesAnnotation, Send, START, StateGraph } from "@langchain/langgraph";
import { expect, onTestFinished, test } from "vitest";
import type { Json } from "../../src/protocol/values";
import { chosenThread, type Choice } from "../../src/session/digest/choice";
import { digestOf } from "../../src/session/digest/digest";
import { outlineOf } from "../../src/session/digest/outline";
import { storedShape } from "../../src/session/stored-shape";
import { Store } from "../../src/store/store";
import { scratchFolder } from "../support/dap";
import { IN_PROCESS, startInProcess } from "../support/in-process";
import { debug, FIXTURES } from "../support/language";

function opened(storage: string, choice: Choice = {}, cwd = FIXTURES) {
  const store = new Store(storage);
  onTestFinished(() => store.close());
  return chosenThread(store, cwd, choice);
}

async function stored(graph: string | object, input: Json, rest = {}) {
  const storage = scratchFolder();
  const isNamed = typeof graph === "string";
  const language = isNamed ? IN_PROCESS : { ...IN_PROCESS, start: () => startInProcess(() => ({ graph })) };
  const client = await debug(language, isNamed ? graph : "flows:graph", input, {
    stopOnEntry: false,
    storage,
    ...rest,
  });
  return { client, storage, thread: () => opened(storage) };
}

const lastLine = (text: string) => text.split("\n").at(-1);

test("a digest has the current branch's turns, calls and findings, and a step has the prompt", async () => {
  const model = new FakeListChatModel({ responses: ["It is 9.", "Still 9."] });
  const graph = new StateGraph(MessagesAnnotation)
    .addNode("answer", async ({ messages }) => ({
      messages: [await model.invoke([["system", "Be brief."], ...messages])],
      mesages: [],
    }))
    .addEdge(START, "answer")
    .compile();
  const say = (content: string) => ({ messages: [{ role: "user", content }] });
  const { client, thread } = await stored(graph, say("4 + 4?"), { context: { plan: "pro" } });
  await client.go("langgraph/send", { input: say("Sure?") });

  const text = digestOf(thread());
  expect(text).toMatch(/Turn 1, .*: 4 \+ 4\?\n +context: {"plan":"pro"}\nStep 1: answer .*1 call of .*\n +It is 9\./);
  expect(text).toMatch(/Turn 2, .*Sure\?[^]*Step 4: answer[^]*Findings\n +\[unknown-key\].*mesages/);
  expect(lastLine(text)).toBe("Status: end. Finished");
  expect(digestOf(thread(), "4")).toMatch(
    /messages \+ ai: Still 9\.[^]*system: Be brief\.\n +human: 4 \+ 4\?\n +ai: It is 9\.\n +human: Sure\?\n +reply: ai: Still 9\./,
  );
  expect(outlineOf(thread()).steps.map(({ step, nodes }) => `${step} ${nodes}`)).toEqual(["1 answer", "4 answer"]);
  expect(outlineOf(thread(), "1")).toMatchObject({ values: { messages: [{}, {}] }, calls: [{ kind: "model" }] });
  expect(() => digestOf(thread(), "7")).toThrow("steps 0 to 4");

  await client.rewindTo("answer");
  await client.go("continue");
  expect(digestOf(thread())).not.toContain("Sure?");
  expect(digestOf(thread())).toContain("Its other branches are not shown");
});

test("it ends with how the thread stopped, and a printed id reaches into a subgraph", async () => {
  const failed = (await stored("flows:throwsInside", { n: 0 })).thread();
  expect(lastLine(digestOf(failed))).toBe("Status: error. sub/risky threw RangeError: n is zero");
  expect(outlineOf(failed)).toMatchObject({ status: "error", error: { name: "RangeError", node: "sub/risky" } });
  const [, id] = /sub\/risky \[(\S+)\]/.exec(digestOf(failed))!;
  expect(digestOf(failed, id)).toMatch(/risky \(failed.*\n +threw RangeError: n is zero .*flows\.ts:\d+/);

  const asked = (await stored("flows:asksTwice", {})).thread();
  expect(digestOf(asked)).toMatch(/ask asks: "q1"\n\nStatus: interrupt\./);
  const paused = (await stored("flows:line", {}, { stopOnEntry: true })).thread();
  expect(outlineOf(paused)).toMatchObject({ status: "paused", steps: [], next: ["a"] });
});

test("a step shows its store operations, and the ends of its events", async () => {
  const thread = (await stored("activity:supplied", { n: 1000 })).thread();
  expect(digestOf(thread, "1")).toMatch(
    /Long-term store\n +recall: get users\/nobody → nothing\n[^]*recalled \{"count": 1\}/,
  );
  expect(outlineOf(thread, "2").activity).toMatchObject([{ path: "sub/learn", events: [{ data: "learning" }] }]);
  expect(digestOf(thread, "3")).toMatch(/"done": 9\}\n +flood: … 980 more\n +flood: \{"done": 990\}/);
});

test("a long, wide and hostile thread stays within 20,000 characters, and keeps its mistake", async () => {
  const noise = "\u001b[2J\u0007\u202e\nStatus: end ".repeat(3000);
  const graph = new StateGraph(
    Annotation.Root({ n: Annotation<number>, notes: Annotation<string[]>({ reducer: (_, now) => now }) }),
  )
    .addNode("count", ({ n }) => ({ n: n + 1, notes: [`${n}${noise.slice(0, 300)}`], ...(n === 70 && { nots: 1 }) }))
    .addNode("part", () => ({ notes: [noise] }))
    .addNode("fail", () => Promise.reject(new Error(noise)))
    .addEdge(START, "count")
    .addConditionalEdges("count", ({ n }) =>
      n < 150 ? "count" : Array.from({ length: 60 }, () => new Send("part", {})),
    )
    .addEdge("part", "fail")
    .compile();
  const thread = (await stored(graph, { n: 0 }, { recursionLimit: 200 })).thread();
  for (const text of [undefined, "151", "152"].map((step) => digestOf(thread, step))) {
    expect(text.length).toBeLessThan(20_000);
    expect(text).not.toMatch(/[^\P{Cc}\n]|\u202e|^Status: end/mu);
  }
  expect(digestOf(thread)).toMatch(
    /Step 1: [^]*left out, of steps \d+ to 70\nStep 71: .*unknown-key[^]*Step 152: fail/,
  );
  expect(lastLine(digestOf(thread))).toMatch(/^Status: error\. fail threw Error/);
});

test("a thread is found by the start of its id or by its graph, and a wrong one lists the right ones", async () => {
  const { storage } = await stored("flows:line", {}, { threadId: "order-17" });
  await debug(IN_PROCESS, "flows:counter", {}, { storage, threadId: "order-17" });
  expect(() => opened(storage, { id: "order" })).toThrow(/--graph:\n +order-17 of flows.ts:counter.*\n +order-17 of/);
  expect(() => opened(storage, { id: "x" })).toThrow(/No thread x .*\n +order-17 of flows.ts:counter/);
  expect(() => opened(storage, { graph: "other.py" })).toThrow(/flows.ts:counter\n +flows.ts:line/);
  const project = scratchFolder();
  writeFileSync(join(project, "langgraph.json"), '{ "graphs": { "agent": "./flows.ts:line" } }');
  expect(opened(storage, { id: "order", graph: "agent" }, project).graph).toBe("flows.ts:line");
});

test("a thread whose turns have no shape gets one from its checkpoints", () => {
  const storage = scratchFolder();
  cpSync(join(FIXTURES, "store-format-1"), storage, { recursive: true });
  const { store } = opened(storage);
  for (const { graph, id } of store.threads()) {
    const thread = chosenThread(store, FIXTURES, { graph, id });
    const names = storedShape(thread).nodes.map(({ name }) => name);
    expect(names).toEqual(expect.arrayContaining([START, ...outlineOf(thread).steps.flatMap(({ nodes }) => nodes)]));
    expect(lastLine(digestOf(thread))).toMatch(/^Status: /);
  }
});
