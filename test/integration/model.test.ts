import { describe, expect, onTestFinished, test, vi } from "vitest";
import { debug } from "../support/language";
import { startModelServer } from "../support/model-server";
import { QUICK_LANGUAGES } from "../support/quick-languages";

const ask = (content: string) => ({ messages: [{ role: "user", content }] });

async function modelServer() {
  const server = await startModelServer();
  onTestFinished(() => server.close());
  // A runner in this process does not get the launch's `env`.
  for (const [name, value] of Object.entries(server.env)) vi.stubEnv(name, value);
  return server;
}

describe.each(QUICK_LANGUAGES)("the real model client in $name", (language) => {
  test("tool calls that are edited out of a message do not reach the provider", async () => {
    const server = await modelServer();
    server.script({ toolCalls: [{ name: "multiply", args: { a: 2, b: 3 } }] });
    const client = await debug(language, "chats:agent", ask("2 times 3?"), { env: server.env });
    await client.go("next");
    await client.go("langgraph/setValue", { path: ["messages", 1, "tool_calls"], value: [] });
    await client.go("langgraph/route", { next: ["model"] });
    expect(await client.go("continue")).toBe("end");
    expect(server.requests[1]!.messages.at(-1)).toEqual({ role: "assistant", content: "" });
  });

  test("an edited tool call is the one that a prebuilt agent runs, and its twin stays", async () => {
    const server = await modelServer();
    const call = { name: "multiply", args: { a: 2, b: 3 }, id: "0" };
    server.script({ toolCalls: [call, call] });
    const client = await debug(language, "chats:prebuiltAgent", ask("2 times 3, twice"), { env: server.env });
    await client.go("next");
    const editSecond = (b: number) =>
      client.go("langgraph/setValue", { path: ["messages", 1, "tool_calls", 1, "args", "b"], value: b });
    await editSecond(5);
    await editSecond(7);
    await client.go("langgraph/undo", {});
    expect((await client.request("langgraph/status")).notices).toEqual([]);
    await client.go("next");
    expect((await client.contents()).slice(2)).toEqual(["6", "10"]);
  });

  test("streams, shows what the model saw and cost, and a removal leaves a conversation that a provider takes", async () => {
    const server = await modelServer();
    server.script({ toolCalls: [{ name: "multiply", args: { a: 2, b: 3 } }] }, "It is six.");
    const client = await debug(language, "chats:agent", ask("2 times 3?"), { env: server.env, streamTokens: true });
    await client.go("next");
    const [model] = (await client.request("langgraph/calls")).calls;
    expect(model).toMatchObject({
      kind: "model",
      node: "model",
      input: [
        { type: "system", content: "Be brief." },
        { type: "human", content: "2 times 3?" },
      ],
      output: { type: "ai", tool_calls: [{ name: "multiply", args: { a: 2, b: 3 } }] },
      parameters: { temperature: 0, tools: [{ function: { name: "multiply" } }] },
    });
    await client.go("next");
    expect((await client.request("langgraph/calls")).calls).toMatchObject([
      { kind: "tool", node: "tools", name: "multiply", input: { a: 2, b: 3 }, output: { content: "6" } },
    ]);
    await client.go("continue");

    const tokens = client.bodies<{ node: string; text: string }>("langgraph/token");
    expect(tokens.length).toBeGreaterThan(1);
    expect(tokens.map(({ text }) => text).join("")).toBe("It is six.");
    expect(new Set(tokens.map(({ node }) => node))).toEqual(new Set(["model"]));
    const messages = await client.messages();
    const spent = messages.reduce((sum, { usage_metadata }) => sum + (Object(usage_metadata).total_tokens ?? 0), 0);
    const usage = await client.request("langgraph/usage");
    expect(spent).toBeGreaterThan(0);
    expect(usage.byNode).toMatchObject([{ path: "model", calls: 2, usage: { total_tokens: spent } }]);
    expect(usage.history.map((point) => point.messages)).toEqual([0, 1, 2, 3, 4]);
    expect((await client.request("langgraph/findings")).findings).toEqual([]);

    await client.go("langgraph/removeMessages", { ids: [messages[2]!.id] });
    expect(await client.go("langgraph/send", { input: ask("Thanks") })).toBe("end");
    expect(server.requests.map(({ status }) => status)).toEqual([200, 200, 200]);
    expect(server.requests[2]!.messages.map(({ role }) => role)).toEqual(["system", "user", "assistant", "user"]);
  });

  test("by default the provider is not asked to stream, and the reply comes whole", async () => {
    const server = await modelServer();
    const client = await debug(language, "chats:agent", ask("Hi"), {
      env: server.env,
      stopOnEntry: false,
    });
    expect(await client.contents()).toEqual(["Hi", "You said: Hi"]);
    expect(server.requests[0]!.stream).toBeFalsy();
    expect(client.bodies("langgraph/token")).toMatchObject([{ node: "model", text: "You said: Hi" }]);
  });
});
