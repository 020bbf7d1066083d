/** Each provider's real client: what its model saw, and what is said when it has no key. */
import { expect, onTestFinished, test, vi } from "vitest";
import type { JsonObject } from "../../src/protocol/values";
import { IN_PROCESS } from "../support/in-process";
import { debug } from "../support/language";
import { startModelServer } from "../support/model-server";
import { PYTHON } from "../support/python";

const KEYS = { chat: "OPENAI", responses: "OPENAI", anthropic: "ANTHROPIC", gemini: "GOOGLE" };
const VARIABLES = ["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "GOOGLE_API_KEY", "GEMINI_API_KEY"];
const API_KEY = "sk-of-this-test-0123456789";

test.for([
  { name: "TypeScript", language: IN_PROCESS, keys: { ...KEYS, google: "GOOGLE" } },
  { name: "Python", language: PYTHON, keys: KEYS },
])("$name", async ({ language, keys }) => {
  for (const name of VARIABLES) vi.stubEnv(name, undefined);
  const server = await startModelServer(() => "Done");
  onTestFinished(() => server.close());
  const env = Object.fromEntries(VARIABLES.map((name) => [name, null]));
  const client = await debug(language as typeof PYTHON, "seen:graph", undefined, { env, reuseModelReplies: true });
  const usual = { origin: server.origin, heat: 0, prompt: "Be brief.", tools: ["pay"], keep: 9 };
  const say = (content: string, settings: JsonObject) =>
    client.go("langgraph/send", { input: { messages: [{ role: "user", content }] }, configurable: settings });
  const seen = async (at = -1) => {
    const { calls } = await client.request("langgraph/calls", { brief: true });
    return client.request("langgraph/modelCall", { callId: calls.at(at)!.id });
  };

  for (const [name, provider] of Object.entries(keys)) {
    await client.newThread();
    expect(await say("One", { ...usual, client: name })).toBe("exception");
    const said = new RegExp(
      `^${provider}_API_KEY is not set\\. Add it to the env file .*fixtures.\\.env, .* The error was: .`,
    );
    expect.soft((await client.state()).error?.message, name).toMatch(said);

    const keyed = { ...usual, client: name, api_key: API_KEY };
    await client.go("langgraph/configure", { configurable: keyed });
    expect(await client.go("continue"), name).toBe("end");
    const first = await seen();
    expect.soft(first, name).toMatchObject({
      system: "Be brief.",
      tools: [
        { name: "pay", description: "Pays.", parameters: { properties: { amount: { description: "In euros." } } } },
      ],
      settings: { model: expect.stringMatching(/^m$|gemini-3/), temperature: 0 },
      messages: { start: 1, count: 1 },
    });
    expect.soft(JSON.stringify(first.settings), name).toMatch(/tool_?(choice|config)":.{0,80}pay/i);
    expect.soft(JSON.stringify(first.settings), name).not.toMatch(/stream|retries|_type|null|sk-of/);

    // Other settings hold for one try, and leave the client as it was.
    const { body } = server.requests.at(-1)!;
    await client.request("langgraph/tryCall", { callId: first.call.id, settings: { top_p: 0.25 } });
    expect.soft(JSON.stringify(server.requests.at(-1)!.body), name).toMatch(/"top_?p":0.25/i);
    await client.request("langgraph/tryCall", { callId: first.call.id });
    expect.soft(server.requests.at(-1)!.body, name).toEqual(body);

    await say("Two", { ...keyed, heat: 1, prompt: "Be kind.", tools: ["look"], keep: 1 });
    expect.soft((await seen()).difference, name).toMatchObject({
      previous: { callId: first.call.id, step: first.step, within: "thread" },
      system: { before: "Be brief.", after: "Be kind." },
      tools: { added: ["look"], removed: ["pay"], changed: [] },
      settings: expect.arrayContaining([{ key: "temperature", kind: "changed", before: 0, after: 1 }]),
      messages: [
        { kind: "removed", messages: [{ content: "One" }] },
        { kind: "added", messages: [{ content: "Two" }] },
      ],
    });
  }

  // A reply is reused only under the settings that it was given with.
  await client.newThread();
  const plain = { ...usual, client: "chat", api_key: API_KEY };
  await say("One", plain);
  for (const [heat, isReused] of [[0, true] as const, [1, undefined] as const]) {
    await client.rewindTo("ask");
    await client.go("langgraph/configure", { configurable: { ...plain, heat } });
    await client.go("continue");
    expect([(await seen()).call.reused, server.requests.at(-1)!.body.temperature]).toEqual([isReused, heat]);
  }

  await say("Two", { ...plain, agents: ["ann", "bob", "ann"] });
  const [ann, bob, again] = [await seen(1), await seen(2), await seen(3)];
  expect([ann.call.agent, bob.call.agent, bob.difference]).toEqual(["ann", "bob", undefined]);
  expect(again.difference?.previous).toMatchObject({ callId: ann.call.id, within: "turn" });

  if (language !== PYTHON) return;
  await say("Three", { ...plain, client: "own" });
  expect((await client.state()).error?.message).toMatch(/^OUR_MODEL_PASS is not set/);
});
