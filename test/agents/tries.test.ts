/** Sending a recorded model call again, and taking its reply, with the real ChatOpenAI. */
import { beforeAll, describe, expect, test, vi } from "vitest";
import type { Json, JsonObject } from "../../src/protocol/values";
import { afterFile } from "../support/after-file";
import { scratchFolder, type Client } from "../support/dap";
import { IN_PROCESS } from "../support/in-process";
import { debug, type Language } from "../support/language";
import { LANGUAGES } from "../support/languages";
import { startModelServer, type ModelServer, type Responder } from "../support/model-server";

const calling = (...names: string[]) => ({ toolCalls: names.map((name) => ({ name, args: {} })) });
const respond: Responder = ({ model, messages }) =>
  model === "better" && messages.at(-1)!.role === "user" ? calling("look", "delegate", "improvise") : `From ${model}`;

let server: ModelServer;
let taken = 0;
const takeRequests = () => server.requests.slice(taken, (taken = server.requests.length)).map(({ body }) => body);

beforeAll(async () => {
  server = await startModelServer(respond);
  afterFile(() => server.close());
});

async function start(language: Language<Client>, way?: string, rest = {}) {
  const input = way && { way, messages: [{ role: "user", content: "Hi" }] };
  const client = await debug(language, "tried:graph", input, { env: server.env, stopOnEntry: false, ...rest });
  const toolRuns = () => client.printed().length;
  return Object.assign(client, { toolRuns });
}

/** The oldest call of that model, as a request names it. */
async function callOf(client: Client, model: string) {
  for (const { id: checkpointId } of await client.history()) {
    const { calls } = await client.request("langgraph/calls", { checkpointId });
    const index = calls.findIndex(({ name }) => name === model);
    if (index >= 0) return { checkpointId, index };
  }
  throw new Error(`${model} was not called.`);
}

describe.each(LANGUAGES)("$name", (language) => {
  test("each call is sent as it was, also in a new session, and a reply is taken", async () => {
    const storage = scratchFolder();
    const first = await start(language, "agent", { storage, threadId: "agent" });
    await first.go("langgraph/openThread", { threadId: "desk" });
    await first.go("langgraph/send", { input: { way: "desk" } });
    for (const value of ["Ann", "yes"]) await first.go("langgraph/resume", { value });
    const sent = takeRequests();

    async function triesAsSent(client: typeof first, threadId: string, model: string) {
      await client.go("langgraph/openThread", { threadId });
      const [history, toolRuns] = [await client.history(), client.toolRuns()];
      const { outputs, note } = await client.request("langgraph/tryCall", await callOf(client, model));
      expect(outputs, model).toMatchObject([{ type: "ai" }]);
      expect(takeRequests(), model).toEqual([sent.find((body) => body.model === model)]);
      expect([await client.history(), client.toolRuns()], model).toEqual([history, toolRuns]);
      return note;
    }
    for (const model of ["better", "helper", "own"]) expect(await triesAsSent(first, "agent", model)).toBeUndefined();
    await first.close();

    const client = await start(language, undefined, { storage });
    expect(await triesAsSent(client, "agent", "better")).toBeUndefined();
    expect(await triesAsSent(client, "agent", "helper")).toMatch(/ran up to this call/);
    const toolRuns = client.toolRuns();
    await expect(client.request("langgraph/tryCall", await callOf(client, "own"))).rejects.toThrow(
      /only the tool "improvise"/,
    );
    expect(await triesAsSent(client, "desk", "editor")).toMatch(/"desk" ran up to this call/);

    // The answer before the call stands, and the one to its old reply does not.
    const output = { type: "ai", content: "Better" };
    expect(await client.go("langgraph/takeReply", { ...(await callOf(client, "editor")), output })).toBe("interrupt");
    expect((await client.state()).interrupts).toMatchObject([{ value: "Send Better?" }]);
    expect([takeRequests(), client.toolRuns()]).toEqual([[], toolRuns]);

    await client.go("langgraph/openThread", { threadId: "agent" });
    expect(await client.go("langgraph/takeReply", { ...(await callOf(client, "helper")), output })).toBe("step");
    expect((await client.request("langgraph/calls")).calls.at(-1)).toMatchObject({
      name: "helper",
      byHand: "answered",
    });
    expect(await client.go("continue")).toBe("end");
    expect(await client.contents()).toEqual(["Hi", "", "seen", "Better", "From own", "From better"]);
    expect(takeRequests().map(({ model }) => model)).toEqual(["better"]);

    // While a run is held at a call, and whatever the provider does.
    await client.breakAt("tool:look");
    await client.newThread({ way: "agent", messages: [{ role: "user", content: "Hi" }] }, false);
    const at = await callOf(client, "better");
    await vi.waitFor(() => expect(server.requests.length - taken).toBe(3));
    takeRequests();
    server.script({ fault: "hang" }, { fault: 400 }, "Fine");
    const trying = client.request("langgraph/tryCall", { ...at, repeat: 3, timeout: 2 });
    expect(await trying).toMatchObject({
      outputs: [{ content: "Fine" }],
      errors: [{ message: expect.stringContaining("400") }, { message: expect.stringContaining("within 2 s") }],
    });
    expect(await client.go("continue")).toBe("end");
    takeRequests();
  });
});

test("messages are edited, a hang is stopped, and a refusal sends and changes nothing", async () => {
  for (const [name, value] of Object.entries(server.env)) vi.stubEnv(name, value);
  vi.spyOn(console, "log").mockImplementation(() => {});
  takeRequests();
  const client = await start(IN_PROCESS, "agent");
  const at = await callOf(client, "better");
  const [original] = takeRequests();
  const tried = (input?: Json, rest = {}) => client.request("langgraph/tryCall", { ...at, input, ...rest });

  const [system, human] = (await client.request("langgraph/calls", at)).calls[0]!.input as JsonObject[];
  const kind = { ...system, content: "Be kind." };
  await tried([kind, human!]);
  await tried([kind, 1, { role: "user", content: "Now" }], { settings: { seed: 7, top_p: 0.5 } });
  const messages = [
    { role: "system", content: "Be kind." },
    { role: "user", content: "Hi" },
  ];
  expect(takeRequests()).toEqual([
    { ...original, messages },
    { ...original, messages: [...messages, { role: "user", content: "Now" }], seed: 7, top_p: 0.5 },
  ]);
  await tried();
  expect(takeRequests()).toEqual([original]);

  const history = await client.history();
  await expect(tried("Hi")).rejects.toThrow(/list of messages/);
  await expect(tried([5])).rejects.toThrow(/names message 5, and the call had 2/);
  await expect(tried(undefined, { index: 9 })).rejects.toThrow(/no call 9/);
  await expect(tried(undefined, { repeat: 0 })).rejects.toThrow(/repeat/);
  await expect(tried(undefined, { checkpointId: history[0]!.id, index: undefined })).rejects.toThrow(/called no model/);
  await expect(tried(undefined, await callOf(client, "look"))).rejects.toThrow(/only a model's call/);
  await expect(client.request("langgraph/takeReply", { ...at, output: 5 })).rejects.toThrow(
    /number\. A reply is like .*\}\.$/,
  );
  expect([takeRequests(), await client.history()]).toEqual([[], history]);

  server.script({ fault: 401 }, { fault: "hang" });
  await expect(tried()).rejects.toThrow(/401/);
  const hanging = expect(tried()).rejects.toThrow(/stopped before a reply/);
  await vi.waitFor(() => expect(server.requests.length - taken).toBe(2));
  await client.go("stepBack");
  await client.request("langgraph/stopTries");
  await hanging;
});
