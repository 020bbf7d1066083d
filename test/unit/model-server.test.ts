/** The loopback model server, as the real ChatOpenAI client sees it. */
import { AIMessage, AIMessageChunk, type BaseMessage, HumanMessage, ToolMessage } from "@langchain/core/messages";
import { ChatOpenAI } from "@langchain/openai";
import { afterEach, beforeEach, describe, expect, it } from "vitest";
import { type ModelServer, startModelServer } from "../support/model-server";

let server: ModelServer;
beforeEach(async () => void (server = await startModelServer()));
afterEach(() => server.close());

describe.each([true, false])("with streaming %s", (streaming) => {
  // Not `streaming: true`, with which the client downloads a tokenizer to estimate the usage.
  async function ask(input: string | BaseMessage[], options = {}) {
    const client = new ChatOpenAI({ apiKey: "key", model: "m", maxRetries: 0, configuration: { baseURL: server.url } });
    if (!streaming) return client.invoke(input, options);
    let reply = new AIMessageChunk("");
    for await (const chunk of await client.stream(input, options)) reply = reply.concat(chunk);
    return reply;
  }

  it("gives scripted replies with their usage, then echoes", async () => {
    server.script({ toolCalls: [{ name: "add", args: { a: 2, b: "검색" } }], usage: { input: 7, output: 3 } });
    expect(await ask("Add")).toMatchObject({
      tool_calls: [{ id: "call_1_0", name: "add", args: { a: 2, b: "검색" } }],
      usage_metadata: { input_tokens: 7, output_tokens: 3, total_tokens: 10 },
    });
    expect((await ask("Hello there")).text).toBe("You said: Hello there");
    expect(server.requests.map(({ stream }) => stream)).toEqual([streaming, streaming]);
  });

  it("refuses unpaired tool messages", async () => {
    const call = new AIMessage({ content: "", tool_calls: [{ id: "a", name: "add", args: {} }] });
    const result = new ToolMessage({ tool_call_id: "a", content: "4" });
    await expect(ask([result])).rejects.toThrow("400 The tool result a has no tool call");
    await expect(ask([call, new HumanMessage("Hi"), result])).rejects.toThrow("400 The tool calls a");
    expect((await ask([call, result])).text).toBe("You said: 4");
  });

  it("answers 429, drops the connection and hangs", async () => {
    server.script({ fault: 429 }, { content: "one two", fault: "drop" }, { fault: "hang" });
    await expect(ask("Hi")).rejects.toThrow("429");
    await expect(ask("Hi")).rejects.toThrow(/terminated|Connection error/);
    const controller = new AbortController();
    const hanging = ask("Hi", { signal: controller.signal });
    await expect.poll(() => server.requests.length, { timeout: 30_000 }).toBe(3);
    controller.abort();
    await expect(hanging).rejects.toThrow(/abort/i);
  });
});
