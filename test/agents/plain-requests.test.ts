/** What each provider is sent, and what the node gets back, beside a plain `invoke`. */
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { graph } from "../fixtures/model_calls";
import { type Client, LinkedClient } from "../support/dap";
import { InProcess } from "../support/in-process";
import { attributesFor, debug, FIXTURES, TYPESCRIPT } from "../support/language";
import { type ModelServer, type RecordedRequest, type Reply, startModelServer } from "../support/model-server";
import { PYTHON, PYTHON_EXECUTABLE, WARM } from "../support/python";

type Input = { origin: string; provider: string; call: string };

const PROVIDERS = ["completions", "responses", "anthropic", "gemini"];
const TEXT = "It is six.";
const pay = { toolCalls: [{ name: "Pay", args: { n: 1200 } }] };
const KINDS: Record<string, { call: string; reply: Reply }> = {
  text: { call: "text", reply: { content: TEXT } },
  hidden: { call: "hidden", reply: { content: TEXT } },
  stream: { call: "stream", reply: { content: TEXT } },
  unstreamable: { call: "text", reply: { content: TEXT, refusesStreaming: true } },
  tool: { call: "tool", reply: pay },
  cut: { call: "tool", reply: { ...pay, cutOffAt: '{"n":12'.length } },
  structured: { call: "structured", reply: { content: '{"n":1200}' } },
};
const CASES = PROVIDERS.flatMap((provider) => Object.keys(KINDS).map((kind) => ({ provider, kind })));

/** Structured output is a tool call where the client offers a tool. */
const answering = (reply: () => Reply) => (request: { tools?: unknown[] }) =>
  request.tools?.length && !reply().toolCalls ? pay : reply();

/** Without the clock's and chance's parts. */
const steady = (got: unknown) =>
  JSON.parse(
    String(got)
      .replace(/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g, "uuid")
      .replace(/("created(?:_at)?":)[\d.]+/g, "$10"),
  );

const onTheWire = ({ body, headers: { host, ...headers } }: ModelServer["requests"][number]) => ({ body, headers });

const RUNNERS = [
  {
    language: TYPESCRIPT,
    start: (): Client => new InProcess(),
    async runPlainly(inputs: Input[]): Promise<string[]> {
      const results = [];
      for (const input of inputs) results.push((await graph.invoke(input)).got);
      return results;
    },
  },
  {
    language: PYTHON,
    start: (): Client => new LinkedClient(),
    async runPlainly(inputs: Input[]): Promise<string[]> {
      const script = join(FIXTURES, "model_calls.py");
      return JSON.parse(
        (await promisify(execFile)(PYTHON_EXECUTABLE, [...WARM, script, JSON.stringify(inputs)])).stdout,
      );
    },
  },
];

describe.each(RUNNERS)("$language.name", ({ language, start, runPlainly }) => {
  const storage = mkdtempSync(join(tmpdir(), "lgd-test-"));
  let client: Client;
  let server: ModelServer;
  let reply: Reply;
  const made: { provider: string; kind: string; threadId: string; sent: RecordedRequest }[] = [];

  /** On a new thread, unless it is run `again` from the past. */
  async function run(provider: string, kind: string, again = false) {
    reply = KINDS[kind]!.reply;
    const [requests, events] = [server.requests.length, client.events.length];
    const reason = again
      ? await client.rewindTo("ask").then(() => client.go("continue"))
      : await client.newThread({ origin: server.origin, provider, call: KINDS[kind]!.call }, false);
    expect(reason, `${provider} ${kind}: ${client.output("stderr")}`).toBe("end");
    expect(await client.contents()).toEqual(["One moment"]);
    const bodies = (name: string) =>
      client.events.slice(events).flatMap(({ event, body }) => (event === name ? body : []));
    return {
      got: steady((await client.values()).got),
      requests: server.requests.slice(requests),
      tokens: bodies("langgraph/token").map(({ text }) => text),
      notices: bodies("output").filter(({ output }) => output.includes("asked to stream")).length,
    };
  }

  beforeAll(async () => {
    server = await startModelServer(answering(() => reply));
    client = start();
    await client.launch(attributesFor(language, "model_calls:graph", { storage }));
  });

  afterAll(async () => {
    await Promise.all([client.close(), server.close()]);
    rmSync(storage, { recursive: true, force: true, maxRetries: 5 });
  });

  test("by default, requests and replies are a plain run's", async () => {
    const other: ModelServer = await startModelServer(
      answering(() => KINDS[CASES[other.requests.length - 1]!.kind]!.reply),
    );
    const inputs = CASES.map(({ provider, kind }) => ({ origin: other.origin, provider, call: KINDS[kind]!.call }));
    const plain = await runPlainly(inputs).finally(() => other.close());
    for (const [index, { provider, kind }] of CASES.entries()) {
      const { got, requests, tokens, notices } = await run(provider, kind);
      const label = `${provider} ${kind}`;
      expect.soft(requests.map(onTheWire), label).toEqual([onTheWire(other.requests[index]!)]);
      expect.soft(got, label).toEqual(steady(plain[index]));
      expect.soft(notices, label).toBe(0);
      const expected = { text: [TEXT], stream: ["It ", "is ", "six."], hidden: [] }[kind];
      if (expected) expect.soft(tokens, label).toEqual(expected);
      made.push({ provider, kind, threadId: (await client.request("langgraph/status")).threadId, sent: requests[0]! });
    }
  });

  test.for([
    { how: "its own client", kinds: ["stream", "tool", "structured"] },
    { how: "a new process", kinds: ["tool", "structured"] },
  ])("a call that is tried with $how is the same request", async ({ how, kinds }) => {
    const trying =
      how === "a new process" ? await debug(language, "model_calls:graph", undefined, { storage }) : client;
    for (const { provider, kind, threadId, sent } of made.filter(({ kind }) => kinds.includes(kind))) {
      const label = `${provider} ${kind}`;
      reply = KINDS[kind]!.reply;
      await trying.go("langgraph/openThread", { threadId });
      const before = server.requests.length;
      const { outputs, note } = await trying.request("langgraph/tryCall");
      expect.soft(server.requests.slice(before).map(onTheWire), label).toEqual([onTheWire(sent)]);
      expect.soft(JSON.stringify(outputs), label).toMatch(/It is six|1200/);
      if (how === "its own client") expect.soft(note, label).toBeUndefined();

      await trying.request("langgraph/tryCall", { settings: { model: "other", temperature: 0.5, max_tokens: 77 } });
      const { model, body } = server.requests.at(-1)!;
      expect.soft([model, body.tools], label).toEqual(["other", sent.body.tools]);
      expect.soft(JSON.stringify(body), label).toMatch(/^(?=.*"temperature":0.5)(?=.*okens":77)/);
    }
  });

  test.each(PROVIDERS)("with streamTokens, %s streams what it can without harm", async (provider) => {
    await client.request("langgraph/configure", { streamTokens: true, reuseModelReplies: false });
    expect(await run(provider, "text")).toMatchObject({
      tokens: ["It ", "is ", "six."],
      notices: 1,
      got: { type: "ai" },
    });
    expect((await run(provider, "tool")).got.tool_calls).toMatchObject(pay.toolCalls);
    expect((await run(provider, "cut")).got.tool_calls).not.toMatchObject([{ args: { n: 12 } }]);
    expect(await run(provider, "unstreamable")).toMatchObject({
      tokens: [TEXT],
      requests: [{ status: 400 }, { status: 200 }],
    });
    for (const kind of ["hidden", "structured"]) {
      const { requests, notices, got } = await run(provider, kind);
      expect([requests.map(({ stream }) => Boolean(stream)), notices], kind).toEqual([[false], 0]);
      if (kind === "structured") expect(got).toEqual({ n: 1200 });
    }
  });

  test.each(PROVIDERS)("a reply of %s is reused as it was", async (provider) => {
    for (const [kind, streamTokens] of [
      ["tool", false],
      ["cut", true],
      ["structured", false],
      ["stream", false],
    ] as const) {
      await client.request("langgraph/configure", { streamTokens, reuseModelReplies: true });
      const { got } = await run(provider, kind);
      expect.soft(await run(provider, kind, true), kind).toMatchObject({ got, requests: [], notices: 0 });
    }
  });

  test("a switch counts for a run that is held already", async () => {
    await client.request("langgraph/configure", { streamTokens: false });
    await client.newThread({ origin: server.origin, provider: "completions", call: "text" });
    await client.request("langgraph/configure", { streamTokens: true });
    await client.go("continue");
    expect(server.requests.at(-1)!.stream).toBe(true);
    expect(await client.request("langgraph/status")).toMatchObject({ streamTokens: true, reuseModelReplies: true });
  });
});
