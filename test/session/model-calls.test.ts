/** Which call a model call is compared with, what the difference holds, and which call made a message. */
import { randomBytes } from "node:crypto";
import { AIMessage, type BaseMessage, HumanMessage, SystemMessage, ToolMessage } from "@langchain/core/messages";
import { MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ChatOpenAI } from "@langchain/openai";
import { expect, onTestFinished, test } from "vitest";
import type { Json } from "../../src/protocol/values";
import { withMissingKey } from "../../src/session/credentials/missing-key";
import { IN_PROCESS, startInProcess } from "../support/in-process";
import { attributesFor } from "../support/language";
import { startModelServer } from "../support/model-server";

type Ask = (messages: BaseMessage[], model: ChatOpenAI) => Promise<BaseMessage>;

/** An agent in a subgraph, which each turn runs anew. */
async function launch(ask: Ask) {
  const server = await startModelServer(() => "Fine");
  onTestFinished(() => server.close());
  const model = new ChatOpenAI({ model: "m", apiKey: "none", configuration: { baseURL: server.url } });
  const agent = new StateGraph(MessagesAnnotation)
    .addNode("model", async ({ messages }) => ({ messages: [await ask(messages, model)] }))
    .addEdge(START, "model");
  const graph = new StateGraph(MessagesAnnotation).addNode("agent", agent.compile()).addEdge(START, "agent").compile();
  const client = startInProcess(() => ({ graph }));
  await client.launch(attributesFor(IN_PROCESS, "flows:graph"));
  async function say(...contents: Json[]) {
    const messages = contents.map((content) => ({ role: "user", content }));
    expect(await client.go("langgraph/send", { input: { messages } })).toBe("end");
    const { calls } = await client.request("langgraph/calls", { brief: true });
    return client.request("langgraph/modelCall", { callId: calls.at(-1)!.id });
  }
  return { client, say };
}

test("a summary shows what it dropped, against the agent's own call on this branch, and stays small", async () => {
  const system = new SystemMessage("Help.");
  const { client, say } = await launch(async (messages, model) => {
    if (messages.length <= 300) return model.invoke([system, ...messages]);
    const summary = await model.invoke("Sum it up.");
    const inTheirPlace = new HumanMessage({
      content: `So far: ${summary.text}`,
      id: messages[0]!.id,
      additional_kwargs: { lc_source: "summarization" },
    });
    return model.invoke([system, inTheirPlace, ...messages.slice(-4)]);
  });
  const url = `data:image/png;base64,${randomBytes(300_000).toString("base64")}`;
  const notes = Array.from({ length: 299 }, (_, at) => `Note ${at}`);
  const first = await say([{ type: "image_url", image_url: { url } }], ...notes);
  expect([first.difference, first.messages]).toEqual([undefined, { start: 1, count: 300 }]);
  const checkpointId = (await client.state()).checkpointId!;
  await say("On a branch that is left");
  await client.go("langgraph/rewind", { checkpointId });

  const second = await say("Next");
  expect(second.difference).toMatchObject({
    previous: { callId: first.call.id, within: "thread" },
    messages: [
      { kind: "removed", startBefore: 1, count: 298 },
      { kind: "added", start: 1, messages: [{ content: "So far: Fine" }] },
      { kind: "same", start: 2, startBefore: 299, count: 2, messages: [] },
      { kind: "added", start: 4, messages: [{ content: "Fine" }, { content: "Next" }] },
    ],
  });
  const page = await client.request("langgraph/callMessages", { callId: first.call.id, start: 1, count: 3 });
  expect([page.total, page.messages[2]!.content]).toEqual([301, "Note 1"]);
  expect(JSON.stringify([second, page]).length).toBeLessThan(10_000);
});

test("a cleared result is a change, and a message leads to its own call among equal replies", async () => {
  const asked = new AIMessage({ content: "", tool_calls: [{ id: "c", name: "look", args: {} }] });
  const { client, say } = await launch(async (messages, model) => {
    const result = new ToolMessage({ tool_call_id: "c", content: messages.length > 1 ? "[cleared]" : "Paris" });
    const { text } = await model.invoke([new HumanMessage("Go"), asked, result, ...messages]);
    return new AIMessage(messages.length > 3 ? `${text}!` : text);
  });
  const calls = [await say("a"), await say("b"), await say("c")];
  expect(calls[1]!.difference!.messages).toMatchObject([
    { kind: "same", count: 2 },
    { kind: "changed", before: [{ content: "Paris" }], messages: [{ content: "[cleared]" }] },
    { kind: "same", count: 1 },
    { kind: "added", count: 2 },
  ]);
  const found = [];
  for (const { id } of await client.messages())
    found.push(await client.request("langgraph/callOfMessage", { key: "messages", messageId: id }));
  expect(found).toEqual(calls.flatMap(({ call }, at) => [{ isExact: false }, { callId: call.id, isExact: at < 2 }]));
  await expect(client.request("langgraph/modelCall", { callId: "none" })).rejects.toThrow("No model call none");
});

test("an error that only mentions a key is left as it is", () => {
  const project = { env: { SET_API_KEY: "x" } } as never;
  for (const [name, message] of [
    ["Error", "401: check your OPENAI_API_KEY"],
    ["Error", "SET_API_KEY must be longer"],
    ["Error", "SORT_KEY is required"],
    ["KeyError", "'API_TOKEN'"],
  ] as const)
    expect(withMissingKey({ name, message }, project).message).toBe(message);
});
