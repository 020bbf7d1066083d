/** The TypeScript examples, with the stand-in model and with ChatOpenAI. */
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { startModelServer } from "../support/model-server";
import { stateOf } from "./command";
import { project, REPOSITORY } from "./scratch";

const cwd = project({});
cpSync(join(REPOSITORY, "examples"), cwd, {
  recursive: true,
  filter: (path) => !/(?:\.env|\.langgraph-debugger|node_modules|\.sqlite.*)$/.test(path),
});

const sample = (name: string) => JSON.parse(readFileSync(join(cwd, `typescript/${name}.input.json`), "utf8"));
const asking = (content: string) => ({ messages: [{ role: "user", content }] });

it.concurrent("chain answers with a tool call and its usage", async () => {
  const { values } = await stateOf(cwd, "chain", { input: sample("chain") });
  expect(values.messages).toMatchObject([
    { type: "human", name: "Mina" },
    {
      content: "",
      tool_calls: [{ name: "multiply", args: { a: 2, b: 3 } }],
      response_metadata: { model_name: "stand-in", finish_reason: "tool_calls" },
      usage_metadata: { input_tokens: 4 },
    },
  ]);
});

it("agent calls two tools at once", async () => {
  const { values } = await stateOf(cwd, "agent", { input: sample("agent") });
  expect(values.messages).toMatchObject([
    { type: "human" },
    { tool_calls: [{ name: "calculator" }, { name: "current_time" }] },
    { type: "tool", content: "42" },
    { type: "tool", name: "current_time" },
    { type: "ai", content: expect.stringMatching(/stand-in[^]*42/) },
  ]);
});

it("agent remembers a name on its thread", async () => {
  await stateOf(cwd, "agent", { input: asking("My name is Mina."), thread: "11" });
  const { values } = await stateOf(cwd, "agent", { input: asking("What is my name?"), thread: "11" });
  expect(values.messages).toMatchObject([{}, {}, {}, { content: "Your name is Mina." }]);
});

it("agent uses ChatOpenAI when there is a key", async () => {
  const server = await startModelServer();
  onTestFinished(() => server.close());
  server.script({ toolCalls: [{ name: "search_news", args: { query: "AI" } }] }, "Two items today.");
  const { values } = await stateOf(cwd, "agent", { input: asking("오늘의 AI 뉴스 알려줘."), env: server.env });
  expect(values.messages).toMatchObject([
    { type: "human" },
    { tool_calls: [{ name: "search_news" }] },
    { type: "tool", content: expect.stringContaining("An AI agent") },
    { content: "Two items today." },
  ]);
  expect(server.requests).toMatchObject([
    { model: server.env.OPENAI_MODEL, status: 200, tools: [{}, {}, {}] },
    { status: 200, messages: [{ role: "user" }, { role: "assistant" }, { role: "tool" }] },
  ]);
});

it.concurrent.each(["retrieval", "retrieval-in-place"])("%s stops for approval with both sources", async (name) => {
  expect(await stateOf(cwd, name.replaceAll("-", "_"), { input: sample(name) })).toMatchObject({
    next: ["calculate"],
    values: { ids: ["report-2023", "report-2024"], step: 2 },
  });
});

it.concurrent("retrieval gives no answer when its budget is spent", async () => {
  const state = await stateOf(cwd, "retrieval", { input: { ...sample("retrieval"), budget: 1 } });
  expect(state).toMatchObject({ next: [], values: { ids: ["report-2023"], answer: null } });
});

it.concurrent("chat keeps the last six messages", async () => {
  const turns = [];
  for (const input of [sample("chat"), { input: "Hello!" }, { input: "Hi" }, { input: "What is my name?" }]) {
    turns.push((await stateOf(cwd, "chat", { input, thread: "long" })).values);
  }
  expect(turns.map(({ messages }) => messages.length)).toEqual([2, 4, 6, 6]);
  expect(turns[3].result).toBe("Your name is Mina.");
  expect(JSON.stringify(turns[3].messages)).not.toContain("My name is");
});
