/** The TypeScript examples, with the stand-in model and with ChatOpenAI. */
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import type { LaunchAttributes } from "../../src/protocol/client/launch";
import { startClient } from "../support/dap";
import { startModelServer } from "../support/model-server";
import { project, REPOSITORY } from "./scratch";

const cwd = project({});
cpSync(join(REPOSITORY, "examples"), cwd, {
  recursive: true,
  filter: (path) => !/(?:\.env|\.langgraph-debugger|node_modules|\.sqlite.*)$/.test(path),
});

const sample = (name: string) => JSON.parse(readFileSync(join(cwd, `typescript/${name}.input.json`), "utf8"));
const asking = (content: string) => ({ messages: [{ role: "user", content }] });

/** A developer's own key must neither change a result nor be spent. */
async function runSample(name: string, env: LaunchAttributes["env"] = { OPENAI_API_KEY: null }, input = sample(name)) {
  const client = startClient();
  const graph = name.replaceAll("-", "_");
  await client.launch({ cwd, graph, input, env, stopOnEntry: false, streamTokens: false });
  return client;
}

it("chain answers with a tool call and its usage", async () => {
  expect(await (await runSample("chain")).messages()).toMatchObject([
    { type: "human", name: "Mina" },
    {
      content: "",
      tool_calls: [{ name: "multiply", args: { a: 2, b: 3 } }],
      response_metadata: { model_name: "stand-in", finish_reason: "tool_calls" },
      usage_metadata: { input_tokens: 4 },
    },
  ]);
});

it("agent calls two tools at once, and remembers a name on its thread", async () => {
  const client = await runSample("agent");
  expect(await client.messages()).toMatchObject([
    { type: "human" },
    { tool_calls: [{ name: "calculator" }, { name: "current_time" }] },
    { type: "tool", content: "42" },
    { type: "tool", name: "current_time" },
    { type: "ai", content: expect.stringMatching(/stand-in[^]*42/) },
  ]);

  await client.newThread(asking("My name is Mina."), false);
  await client.go("langgraph/send", { input: asking("What is my name?") });
  expect(await client.messages()).toMatchObject([{}, {}, {}, { content: "Your name is Mina." }]);
});

it("agent uses ChatOpenAI when there is a key", async () => {
  const server = await startModelServer();
  onTestFinished(() => server.close());
  server.script({ toolCalls: [{ name: "search_news", args: { query: "AI" } }] }, "Two items today.");
  const client = await runSample("agent", server.env, asking("오늘의 AI 뉴스 알려줘."));
  expect(await client.messages()).toMatchObject([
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

const BEFORE_APPROVAL = { next: ["calculate"], values: { ids: ["report-2023", "report-2024"], step: 2 } };

it("retrieval stops for approval with both sources, and gives no answer when its budget is spent", async () => {
  const client = await runSample("retrieval");
  expect(await client.state()).toMatchObject(BEFORE_APPROVAL);
  await client.newThread({ ...sample("retrieval"), budget: 1 }, false);
  expect(await client.state()).toMatchObject({ next: [], values: { ids: ["report-2023"], answer: null } });
});

it("retrieval-in-place stops for approval with both sources", async () => {
  expect(await (await runSample("retrieval-in-place")).state()).toMatchObject(BEFORE_APPROVAL);
});

it("chat keeps the last six messages", async () => {
  const client = await runSample("chat");
  const counts = [(await client.messages()).length];
  for (const input of ["Hello!", "Hi", "What is my name?"]) {
    await client.go("langgraph/send", { input: { input } });
    counts.push((await client.messages()).length);
  }
  expect(counts).toEqual([2, 4, 6, 6]);
  expect((await client.values()).result).toBe("Your name is Mina.");
  expect(JSON.stringify(await client.messages())).not.toContain("My name is");
});

it("the kept thread replays as the same", async () => {
  const launch = { cwd, graph: "agent", env: { OPENAI_API_KEY: null } };
  const { threads } = await startClient().request("langgraph/replay", { launch, threads: ["tests/threads"] });
  expect(threads).toMatchObject([{ outcome: "same" }]);
});
