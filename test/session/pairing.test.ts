/** What providers refuse in a conversation is found and repaired, and graphs that are right are left alone. */
import { AIMessage, type BaseMessage, ToolMessage } from "@langchain/core/messages";
import { END, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { ChatOpenAI } from "@langchain/openai";
import { describe, expect, onTestFinished, test } from "vitest";
import type { Json } from "../../src/protocol/values";
import type { Client } from "../support/dap";
import { IN_PROCESS, startInProcess } from "../support/in-process";
import { attributesFor, debug } from "../support/language";
import { startModelServer } from "../support/model-server";

const human = (content: string) => ({ type: "human", content });
const callsOf = (...ids: string[]) => ids.map((id) => ({ id, name: "look", args: { q: id } }));
const asking = (...ids: string[]) => ({ type: "ai", content: `calls ${ids}`, tool_calls: callsOf(...ids) });
const result = (id: string) => ({ type: "tool", tool_call_id: id, content: `result ${id}` });

const chat = (...messages: Json[]) => debug(IN_PROCESS, "chats:echo", { messages });
const findingsOf = async (client: Client) =>
  (await client.request("langgraph/findings")).findings.map(({ message }) => message);

async function repair(client: Client) {
  const answer = await client.request("langgraph/repairMessages", {});
  await client.stopped();
  return answer;
}

test("a message between a call and its result moves to after it", async () => {
  const client = await chat(human("q"), asking("a", "b"), result("b"), human("well?"), result("a"), human("so"));
  expect(await findingsOf(client)).toEqual([expect.stringContaining("between the tool call look (a) and its result")]);
  expect(await repair(client)).toMatchObject({ removed: [], mends: [expect.stringContaining("moves")] });
  expect(await client.contents()).toEqual(["q", "calls a,b", "result b", "result a", "well?", "so"]);
  expect([await repair(client), (await findingsOf(client)).length]).toEqual([{ removed: [], messages: [] }, 1]);
});

describe("a call before the first human message", () => {
  const turn = (id: string) => [human(`ask ${id}`), asking(id), result(id)];
  const removeFirst = async (client: Client) =>
    client.go("langgraph/removeMessages", { ids: [(await client.messages())[0]!.id] });

  test("is found when an edit makes it, and repaired", async () => {
    const client = await chat(...turn("a"), ...turn("b"));
    await removeFirst(client);
    expect(await findingsOf(client)).toEqual([expect.stringContaining("Gemini refuses")]);
    await repair(client);
    expect(await client.contents()).toEqual(["ask b", "calls b", "result b"]);
    await removeFirst(client);
    await repair(client);
    expect(await client.contents()).toEqual(["ask b", "calls b", "result b"]);
  });

  test("is left in a list that never had one, and where OpenAI made the call", async () => {
    const notes = await chat(asking("a"), result("a"), asking("b"), result("b"));
    await notes.go("langgraph/trimMessages", { keep: 2 });
    await repair(notes);
    expect([await notes.contents(), await findingsOf(notes)]).toEqual([["calls b", "result b"], []]);

    const openAi = await chat(
      human("q"),
      { ...asking("a"), response_metadata: { model_provider: "openai" } },
      result("a"),
    );
    await removeFirst(openAi);
    expect([(await repair(openAi)).removed, await findingsOf(openAi)]).toEqual([[], []]);
  });

  test("is not left by a trim, which says why it keeps fewer", async () => {
    const client = await chat(...turn("a"), ...turn("b"));
    const trim = async (keep: number) => {
      const { removed, note } = await client.request("langgraph/trimMessages", { keep, preview: true });
      return [6 - removed.length, note];
    };
    expect(await trim(5)).toEqual([3, expect.stringMatching(/3 of the last 5, because Gemini .* Keep 6/)]);
    expect(await trim(4)).toEqual([3, expect.stringContaining("result without its call")]);
    expect(await trim(3)).toEqual([3, undefined]);
    expect(await trim(2)).toEqual([0, expect.stringContaining("Keep 3")]);
    expect(await trim(9)).toEqual([6, undefined]);
  });
});

describe("calls at the end", () => {
  type State = typeof MessagesAnnotation.State;
  const openCalls = (messages: BaseMessage[]) =>
    ["a", "b"].filter((id) => !messages.some((message) => (message as ToolMessage).tool_call_id === id));
  const reply = () => new AIMessage({ content: "calls", tool_calls: callsOf("a", "b") });
  const think = ({ messages }: State) => ({ messages: [messages.length === 1 ? reply() : new AIMessage("done")] });
  const answerOne = ({ messages }: State) => ({
    messages: [new ToolMessage({ tool_call_id: openCalls(messages)[0]!, content: "ok" })],
  });
  const isDone = ({ messages }: State) => messages.at(-1)!.content === "done";
  const base = () =>
    new StateGraph(MessagesAnnotation)
      .addNode("think", think)
      .addNode("review", () => ({}))
      .addNode("act", answerOne)
      .addEdge(START, "think")
      .addConditionalEdges("think", (state) => (isDone(state) ? END : "review"), ["review", END]);

  async function run(graph: object, ...breakpoints: { name: string; hitCondition?: string }[]) {
    const client = startInProcess(() => ({ graph }));
    const attributes = attributesFor(IN_PROCESS, "chats:graph", {
      input: { messages: [human("q")] },
      stopOnEntry: false,
    });
    await client.launch(attributes, () => client.breakAt(...breakpoints));
    return client;
  }

  test("are no finding while a review and the tools take them one at a time", async () => {
    const graph = base()
      .addEdge("act", "review")
      .addConditionalEdges("review", ({ messages }) => (openCalls(messages)[0] ? "act" : "think"), ["act", "think"]);
    const client = await run(graph.compile(), { name: "review", hitCondition: "2" });
    expect(await repair(client)).toMatchObject({ removed: [], note: expect.stringContaining('"review" may yet') });
    await client.breakAt();
    await client.go("continue");
    expect([(await client.contents()).at(-1), await findingsOf(client)]).toEqual(["done", []]);
  });

  test("are found once when the model is next and one was passed over", async () => {
    const client = await run(base().addEdge("review", "act").addEdge("act", "think").compile(), {
      name: "think",
      hitCondition: "2",
    });
    expect(await findingsOf(client)).toEqual([expect.stringMatching(/look \(b\) .* no pending node/)]);
    await client.go("next");
    expect(await findingsOf(client)).toHaveLength(1);
    await client.go("stepBack");
    await repair(client);
    expect(await client.messages()).toMatchObject([{}, { tool_calls: [{ id: "a" }] }, { tool_call_id: "a" }]);
    expect((await client.state()).next).toEqual(["think"]);
  });

  test("are found after a hand-off to an agent that is written by hand", async () => {
    const graph = new StateGraph(MessagesAnnotation)
      .addNode("alice", () => ({ messages: [reply(), new ToolMessage({ tool_call_id: "a", content: "handed off" })] }))
      .addNode("bob", think)
      .addNode("bobsTools", new ToolNode([]))
      .addEdge(START, "alice")
      .addEdge("alice", "bob")
      .addConditionalEdges("bob", () => END, ["bobsTools", END])
      .addEdge("bobsTools", "bob");
    expect(await findingsOf(await run(graph.compile(), { name: "bob" }))).toEqual([
      expect.stringContaining("look (b)"),
    ]);
  });

  test("are repaired once a model has refused them to a node that is not understood", async () => {
    const server = await startModelServer();
    onTestFinished(() => server.close());
    const model = new ChatOpenAI({ apiKey: "key", model: "m", maxRetries: 0, configuration: { baseURL: server.url } });
    const graph = new StateGraph(MessagesAnnotation)
      .addNode("think", think)
      .addNode("sum", async ({ messages }) => ({ messages: [await model.invoke(messages)] }))
      .addEdge(START, "think")
      .addEdge("think", "sum");
    const client = await run(graph.compile());
    expect((await repair(client)).removed).toHaveLength(1);
    await client.go("continue");
    expect(server.requests.map(({ status }) => status)).toEqual([400, 200]);
  });

  test("are found when a review goes back to the model with no answer", async () => {
    const graph = base().addConditionalEdges("review", () => "think", ["act", "think"]);
    const client = await run(graph.compile(), { name: "think", hitCondition: "2" });
    expect(await findingsOf(client)).toHaveLength(2);
    await repair(client);
    expect([await client.contents(), (await client.state()).next]).toEqual([["q"], ["think"]]);
  });
});

describe("an edit of a reply's copies", () => {
  const thinking = { type: "thinking", thinking: "Hm", signature: "sealed" };
  const block = { type: "tool_use", id: "a", name: "look", input: { q: "a" } };
  const output = [{ type: "message", content: [{ type: "output_text", text: "Hello" }] }];

  test("leaves a reply its ids and reasoning where OpenAI's own tools need them", async () => {
    const reasoning = { type: "reasoning", id: "rs_1", summary: [] };
    const search = { type: "web_search_call", id: "ws_1" };
    const custom = { type: "custom_tool_call", id: "ctc_1", call_id: "a", name: "run", input: "old" };
    const tool_calls = [{ id: "a", name: "run", args: { __arg1: "old" } }];
    const reply = { type: "ai", content: [reasoning, search, custom], tool_calls, response_metadata: { id: "resp_1" } };
    const client = await chat(human("q"), reply, result("a"));
    await client.go("langgraph/setValue", { path: ["messages", 1, "tool_calls", 0, "args", "__arg1"], value: "new" });
    expect((await client.contents())[1]).toEqual([reasoning, search, { ...custom, input: "new" }]);
  });

  test("changes the call with its block, and is refused where the provider would not get it", async () => {
    const hello = { type: "ai", content: "Hello", response_metadata: { output } };
    const client = await chat(human("q"), hello, { ...asking("a"), content: [thinking, block] }, result("a"));
    const set = (path: (string | number)[], value: Json) =>
      client.go("langgraph/setValue", { path: ["messages", ...path], value });
    await set([2, "content", 1, "input", "q"], "new");
    expect((await client.messages())[2]).toMatchObject({
      content: [thinking, { input: { q: "new" } }],
      tool_calls: [{ args: { q: "new" } }],
    });
    await expect(set([2, "content", 0, "thinking"], "Other")).rejects.toThrow("sealed this reasoning");
    await expect(set([1, "response_metadata", "output", 0, "content", 0, "text"], "Bye")).rejects.toThrow(
      "only the provider's copy",
    );
  });
});
