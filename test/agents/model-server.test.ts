/** The loopback model server, as the real clients of the other APIs see it. */
import { ChatAnthropic } from "@langchain/anthropic";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { type AIMessageChunk, type BaseMessage, HumanMessage, ToolMessage } from "@langchain/core/messages";
import { ChatGoogle } from "@langchain/google";
import { ChatGoogleGenerativeAI } from "@langchain/google-genai";
import { ChatOpenAI } from "@langchain/openai";
import { afterEach, beforeEach, describe, expect, it } from "vitest";
import { type ModelServer, startModelServer } from "../support/model-server";

let server: ModelServer;
beforeEach(async () => void (server = await startModelServer()));
afterEach(() => server.close());

const common = { apiKey: "key", maxRetries: 0 };
const CLIENTS: Record<string, () => BaseChatModel> = {
  responses: () =>
    new ChatOpenAI({ ...common, model: "m", useResponsesApi: true, configuration: { baseURL: server.url } }),
  anthropic: () => new ChatAnthropic({ ...common, model: "claude-sonnet-4-5", anthropicApiUrl: server.origin }),
  "google-genai": () => new ChatGoogleGenerativeAI({ ...common, model: "gemini-3-flash", baseUrl: server.origin }),
  google: () => new ChatGoogle({ ...common, model: "gemini-3-flash", endpoint: server.origin }),
};

const question = new HumanMessage("Add");
const add = { id: "a", name: "add", args: { n: 1234, word: "검색" } };
const result = new ToolMessage({ tool_call_id: "a", name: "add", content: "four" });

describe.each(Object.keys(CLIENTS).flatMap((name) => [true, false].map((streams) => [name, streams] as const)))(
  "%s, with streaming %s",
  (name, streams) => {
    async function ask(messages: BaseMessage[]): Promise<AIMessageChunk> {
      if (!streams) return CLIENTS[name]!().invoke(messages);
      let reply: AIMessageChunk | undefined;
      for await (const chunk of await CLIENTS[name]!().stream(messages)) reply = reply?.concat(chunk) ?? chunk;
      return reply!;
    }

    it("takes its own reply back, and shows it in the common view", async () => {
      server.script({ reasoning: "A sum.", content: "One moment", toolCalls: [add], usage: { input: 7, output: 3 } });
      const reply = await ask([question]);
      expect(reply).toMatchObject({ text: "One moment", tool_calls: [add], usage_metadata: { output_tokens: 3 } });
      expect((await ask([question, reply, result])).text).toBe("You said: four");
      const { messages, stream } = server.requests[1]!;
      expect(Boolean(stream)).toBe(streams);
      expect(messages).toMatchObject([
        { role: "user", content: "Add" },
        { content: "One moment", tool_calls: [{ function: { name: "add", arguments: JSON.stringify(add.args) } }] },
        { role: "tool", content: "four", tool_call_id: messages[1]!.tool_calls![0]!.id },
      ]);
    });

    it("refuses a call or a result that stands alone", async () => {
      server.script({ toolCalls: [add] });
      const call = await ask([question]);
      await expect(ask([question, result])).rejects.toThrow(/no (tool|function) call|after a function call|not found/);
      await expect(ask([question, call, question])).rejects.toThrow(/no (tool result|output)|number of function/);
    });

    it("cuts a reply off, and can refuse to stream", async () => {
      server.script({ content: "Well", toolCalls: [add], cutOffAt: 7 }, { content: "Whole", refusesStreaming: true });
      expect(JSON.stringify(await ask([question]))).toMatch(/max_(output_)?tokens|"length"/i);
      const second = await ask([question]).then(({ text }) => text, String);
      expect(second).toContain(streams ? "does not stream" : "Whole");
    });
  },
);

const user = { role: "user", content: "Hi" };
const asked = { role: "user", parts: [{ text: "Hi" }] };
const called = { role: "model", parts: [{ functionCall: { name: "add" } }] };
const answered = { role: "user", parts: [{ functionResponse: { name: "add", response: {} } }] };
const used = { role: "assistant", content: [{ type: "tool_use", id: "a", name: "add", input: {} }] };
const returned = { role: "user", content: [{ type: "tool_result", tool_use_id: "a" }] };
const forged = [{ type: "thinking", thinking: "Hm", signature: "x" }, ...used.content];
const GEMINI = "v1beta/models/gemini-3-flash:generateContent";

it.each([
  ["following item", "v1/responses", { input: [user, { type: "reasoning", id: "rs_1", summary: [] }, user] }],
  ["its reasoning item", "v1/responses", { input: [user, { role: "assistant", id: "msg_1_after_rs_1" }] }],
  ["must not be empty", "v1/messages", { messages: [user, { role: "assistant", content: [] }, user] }],
  ["signature is invalid", "v1/messages", { messages: [user, { role: "assistant", content: forged }, returned] }],
  ["no tool result", "v1/messages", { messages: [user, used, user, returned] }],
  ["after a user turn", GEMINI, { contents: [called, answered] }],
  ["number of function", GEMINI, { contents: [asked, called, asked, answered] }],
  ["thought_signature", GEMINI, { contents: [asked, called, answered] }],
])("refuses with “%s”", async (reason, path, body) => {
  const response = await fetch(`${server.origin}/${path}`, { method: "POST", body: JSON.stringify(body) });
  expect([response.status, await response.text()]).toEqual([400, expect.stringContaining(reason)]);
});
