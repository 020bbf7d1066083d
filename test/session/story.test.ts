/** The story, search, origins and comparisons, where they do not depend on the runner's language. */
import { AIMessage } from "@langchain/core/messages";
import { Annotation, MessagesAnnotation, Send, START, StateGraph } from "@langchain/langgraph";
import { expect, test } from "vitest";
import type { Json } from "../../src/protocol/values";
import { previewOfInput } from "../../src/session/input";
import { Store } from "../../src/store/store";
import { searchThreads } from "../../src/store/threads/search";
import { scratchFolder } from "../support/dap";
import { IN_PROCESS, startInProcess } from "../support/in-process";
import { debug } from "../support/language";
import { found, rowsOf, told } from "../support/stories";

const run = (graph: unknown, input: Json, storage?: string) =>
  debug({ ...IN_PROCESS, start: () => startInProcess(() => ({ graph })) }, "flows:graph", input, {
    stopOnEntry: false,
    storage,
  });

/** Each turn's `set` becomes the state's `value`. */
const setting = new StateGraph(Annotation.Root({ set: Annotation<Json>, value: Annotation<Json> }))
  .addNode("put", ({ set }) => ({ value: set, set: null }))
  .addEdge(START, "put")
  .compile();

const numbers = (length: number) => Array.from({ length }, (_, at) => at);
const long = "word ".repeat(20);

test("a change is told down to what differs", async () => {
  const cases: [before: Json, after: Json, text: string][] = [
    [numbers(16), numbers(18), "+2 value: 16, 17"],
    [numbers(300), numbers(300).filter((n) => n !== 270), "−1 value: 270"],
    [[{ is: "open" }], [{ is: "done" }], 'value[0].is "open" → "done"'],
    [{ steps: ["a"] }, { steps: ["a", "b"], "/x.md": 1 }, '+1 value.steps: "b" | value["/x.md"] = 1'],
    [`${long}Rome`, `${long}Paris`, 'value "…d word word Rome" → "…d word word Paris"'],
    [long, `${long}more`, 'value + "more"'],
    ["a".repeat(200_000), `${"a".repeat(200_000)}b`, "value 200,000 → 200,001 characters"],
    [{}, { a: "a".repeat(200_000) }, `${'value.a = "'.padEnd(160, "a")}…`],
  ];
  const client = await run(setting, { set: 0 });
  for (const [before, after, text] of cases) {
    for (const set of [before, after]) await client.go("langgraph/send", { input: { set } });
    const { happenings } = (await client.history()).at(-1)!.story;
    expect(told(happenings.filter((each) => each.text.includes("value")))).toBe(text);
  }
});

test("bytes are told by their size, and bookkeeping is not told", async () => {
  const graph = new StateGraph(Annotation.Root({ scan: Annotation<object>, pii_input_fingerprints: Annotation<Json> }))
    .addNode("read", () => ({ scan: { icon: Buffer.alloc(4), page: Buffer.alloc(200_000) } }))
    .addNode("PIIMiddleware[email].before_model", () => ({ pii_input_fingerprints: { email: "a" } }))
    .addEdge(START, "read")
    .addEdge("read", "PIIMiddleware[email].before_model")
    .compile();
  const [, ...rows] = rowsOf(await (await run(graph, {})).history());
  expect(rows[0]).toBe('read: scan = {"icon": (4 bytes), "page": (200000 bytes)}');
  expect(rows).toHaveLength(1);
});

test("a wide step is cut short, a failed one is told where it is pending, and its retry recalls it", async () => {
  let isBroken = true;
  const graph = new StateGraph(
    Annotation.Root({ log: Annotation<number[]>({ reducer: (a, b) => a.concat(b), default: () => [] }) }),
  )
    .addNode("part", (sent) => {
      const { n } = sent as unknown as { n: number };
      if (n === 7 && isBroken) throw new RangeError("unlucky");
      return { log: [n] };
    })
    .addConditionalEdges(START, () => numbers(45).map((n) => new Send("part", { n })), ["part"])
    .compile();
  const client = await run(graph, {});
  const pending = (await client.history()).at(-1)!;
  expect(told(pending.story.unfinished!.happenings)).toBe("[n: 7] ! RangeError: unlucky");
  expect(await client.request("langgraph/search", { text: "UNLUCKY" })).toEqual({
    matches: [{ checkpointId: pending.id, node: "part", place: "error", preview: "RangeError: unlucky" }],
    lost: [],
  });
  const failure = async () => told((await client.history()).at(-1)!.story.unfinished!.happenings);
  await client.go("langgraph/edit", { values: { log: [] } });
  expect(await failure()).toBe("[n: 7] ! before the edit: RangeError: unlucky");
  await client.go("continue");
  expect(await failure()).toContain("[n: 7] ! RangeError: unlucky");
  isBroken = false;
  await client.go("continue");
  const { story } = (await client.history()).at(-1)!;
  expect([story.happenings.length, story.more]).toEqual([41, 6]);
  expect(told(story.happenings.slice(-1))).toBe("[n: 7] ! attempt 1: RangeError: unlucky");
});

const chat = new StateGraph(MessagesAnnotation)
  .addNode("reply", () => ({
    messages: [new AIMessage({ content: "ΟΔΟΣ 1", response_metadata: { at: Math.random() } })],
  }))
  .addEdge(START, "reply")
  .compile();

test("images and metadata are neither told nor found, and equal conversations compare as equal", async () => {
  const storage = scratchFolder();
  const image = { type: "image_url", image_url: { url: `data:image/png;base64,${"Zebra123".repeat(40_000)}` } };
  const input = { messages: [{ role: "user", content: [{ type: "text", text: "What is this?" }, image] }] };
  const client = await run(chat, input, storage);
  expect(rowsOf(await client.history())).toEqual(["> What is this? [image]", "reply: ΟΔΟΣ 1"]);
  expect(await Promise.all(["zebra", "human", "image_url", "οδοσ"].map((text) => found(client, text)))).toEqual([
    [],
    [],
    [],
    ["reply at messages[1]"],
  ]);
  const store = new Store(storage);
  const counts = ["zebra", "human", "user", "messages", "is THIS"].map((text) => searchThreads(store, text).length);
  await store.close();
  expect(counts).toEqual([0, 0, 0, 0, 1]);

  const { threadId } = await client.state();
  const compared = async () => (await client.request("langgraph/compare", { from: { threadId }, to: {} })).changes;
  await client.newThread(input, false);
  expect(await compared()).toEqual([]);
  await client.newThread({ messages: [{ role: "user", content: "Other" }] }, false);
  expect(await compared()).toMatchObject([
    { added: [{ content: "Other" }], removed: [{ type: "human" }], changed: [] },
  ]);
});

test("of equal messages without ids, each has its own writer, also after a trim and on each branch", async () => {
  const ok = { role: "assistant", content: "ok" };
  const graph = new StateGraph(Annotation.Root({ messages: Annotation<Json[]> }))
    .addNode("first", ({ messages }) => ({ messages: [...messages, ok] }))
    .addNode("second", ({ messages }) => ({ messages: [...messages, { role: "user", content: "and" }, ok] }))
    .addNode("trim", ({ messages }) => ({ messages: messages.slice(-1) }))
    .addEdge(START, "first")
    .addEdge("first", "second")
    .addEdge("second", "trim")
    .compile();
  const client = await run(graph, { messages: [] });
  const writerOf = async (index: number) =>
    (await client.request("langgraph/origin", { key: "messages", messageId: (await client.messages())[index]!.id }))
      .nodes;
  expect(await writerOf(0)).toEqual(["second"]);
  await client.rewindTo("trim");
  expect([await writerOf(0), await writerOf(2)]).toEqual([["first"], ["second"]]);
  await client.rewindTo("second");
  await client.go("continue");
  expect(await found(client, "and")).toEqual([
    ...Array(2).fill("second at messages[1]"),
    ...Array(2).fill("lost by trim at messages[1]"),
  ]);
});

test("a step that takes a text out of one key is found, although the input still has it", async () => {
  const State = Annotation.Root({ asked: Annotation<string>, needs: Annotation<string[]> });
  const intake = new StateGraph(State)
    .addNode("tidy", ({ needs }) => ({ needs: needs.slice(0, 1) }))
    .addEdge(START, "tidy")
    .compile();
  const graph = new StateGraph(State)
    .addNode("list", ({ asked }) => ({ needs: asked.split(" ") }))
    .addNode("intake", intake)
    .addEdge(START, "list")
    .addEdge("list", "intake")
    .compile();
  const client = await run(graph, { asked: "laptop mouse" });
  expect(await found(client, "mouse")).toEqual(["null at asked", "removed by intake/tidy at needs[1]"]);
});

test("a thread is named by what the user first said", () => {
  const image = { type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } };
  const inputs: Json[] = [
    {
      user: "u1",
      messages: [
        { role: "system", content: "Rules" },
        { role: "user", content: " Hi\nthere" },
      ],
    },
    { messages: [["user", "Hi there"]] },
    { user: "u1", messages: "Hi there" },
    { messages: [{ type: "human", content: [image, { type: "text", text: "Hi there" }] }] },
    { n: 1, topic: "Hi there" },
  ];
  expect(inputs.map(previewOfInput)).toEqual(inputs.map(() => "Hi there"));
  expect(previewOfInput({})).toBe("");
});
