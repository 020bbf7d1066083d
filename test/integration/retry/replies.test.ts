import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { CLI, type Client } from "../../support/dap";
import { FIXTURES, LANGUAGES } from "../../support/languages";
import type { ModelServer } from "../../support/model-server";
import { Copy, QUESTION, startNumberingServer } from "./support";

const REQUESTS_OF_A_RUN = 12;

// Each test goes on from where the one before it left the thread.
describe.each(LANGUAGES)("$name: recorded replies", (language) => {
  const copy = new Copy(language, "models");
  let server: ModelServer;
  let client: Client;
  let recorded: unknown;

  async function outcome() {
    const replies = (await client.messages()).filter(({ type }) => type === "ai");
    const messages = replies.map(({ id, content, tool_calls }) => ({ id, content, tool_calls }));
    return { messages, notes: (await client.values()).notes };
  }

  /** Returns the last message of each request that it made. */
  async function requestsOf(run: () => Promise<string>): Promise<unknown[]> {
    const before = server.requests.length;
    expect(await run(), client.output()).toBe("end");
    return server.requests.slice(before).map(({ messages }) => messages.at(-1)!.content);
  }

  const runAgain = (from = "agent") => requestsOf(async () => (await client.rewindTo(from), client.go("continue")));

  beforeAll(async () => {
    server = await startNumberingServer();
    client = await copy.launch("graph", {
      env: server.env,
      threadId: 1,
      input: QUESTION,
      stopOnEntry: false,
      streamTokens: true,
    });
  });

  test("with reuse off, every call goes to the provider again", async () => {
    expect((await client.state()).error).toBeUndefined();
    expect(server.requests).toHaveLength(REQUESTS_OF_A_RUN);
    expect(await runAgain()).toHaveLength(REQUESTS_OF_A_RUN);
    expect((await client.history()).filter(({ reused }) => reused)).toEqual([]);
    recorded = await outcome();
  });

  test("with reuse on, a run repeats the newest branch with no request, and its tools still run", async () => {
    await client.request("langgraph/configure", { reuseModelReplies: true });
    const printed = client.printed().length;
    const tokens = client.bodies("langgraph/token").length;
    const paid = await client.request("langgraph/usage");

    expect(await runAgain()).toEqual([]);
    expect(await outcome()).toEqual(recorded);
    await expect.poll(() => client.printed().slice(printed)).toEqual(["multiply", "multiply"]);
    const streamed = client.bodies("langgraph/token").slice(tokens);
    expect(streamed.at(-1)).toMatchObject({ node: "sample", text: "Reply number 24" });

    const usage = await client.request("langgraph/usage");
    expect(usage.total).toEqual(paid.total);
    expect(usage.savedTokens).toBe(paid.total.total_tokens / 2);
    expect((await client.history()).at(-1)!.reused).toEqual({ replies: 1, tokens: 4 });
    expect((await client.request("langgraph/calls", {})).calls).toMatchObject([{ kind: "model", reused: true }]);
  });

  test("from the middle of a loop of identical calls, each still gets its own reply", async () => {
    const checkpointId = (await client.history()).at(-2)!.id;
    await client.go("langgraph/rewind", { checkpointId });
    expect(await requestsOf(() => client.go("continue"))).toEqual([]);
    expect((await client.contents()).slice(-2)).toEqual(["Reply number 23", "Reply number 24"]);
  });

  test("a node that runs alone reuses replies too", async () => {
    const before = server.requests.length;
    const { update } = await client.request("langgraph/runNode", { node: "structured" });
    expect(update).toEqual({ notes: [expect.stringContaining("Reply number")] });
    expect(server.requests).toHaveLength(before);
  });

  test("after a restart with another key and no streaming, there is still no request", async () => {
    await client.close();
    const env = { ...server.env, OPENAI_API_KEY: "sk-another-secret" };
    client = await copy.launch("graph", { env, threadId: 1, reuseModelReplies: true, streamTokens: false });
    expect(await runAgain()).toEqual([]);
    expect(await outcome()).toEqual(recorded);
    expect(client.printed()).not.toContain("Parrot hello");
  });

  test("changing one prompt makes only the call that differs", async () => {
    copy.replace("First draft", "Second draft");
    await client.go("langgraph/reload", {});
    expect(await runAgain()).toEqual(["Second draft"]);
    expect(await runAgain()).toEqual([]);
  });

  test("a reply that the conversation already has is added, and does not replace its first use", async () => {
    const before = await client.messages();
    expect(await requestsOf(() => client.go("langgraph/send", { input: { samples: 1 } }))).toEqual([]);
    const after = await client.messages();
    expect(after.slice(0, -1)).toEqual(before);
    expect(after.at(-1)!.content).toMatch(/^Reply number/);
  });

  test("a model that differs only in its base URL is asked", async () => {
    const other = await startNumberingServer();
    await client.go("langgraph/send", { input: { samples: 1 }, configurable: { url: other.url } });
    expect(other.requests).toHaveLength(1);
  });

  test("a node that threw after its call is retried without paying again", async () => {
    const other = await startNumberingServer();
    other.script("Unexpected");
    const turn = { input: { samples: 1 }, configurable: { url: other.url } };
    expect(await client.go("langgraph/send", turn)).toBe("exception");
    expect(await client.go("continue")).toBe("end");
    expect((await client.values()).notes).toContain("Unexpected");
    expect(other.requests).toHaveLength(1);
  });

  test("keys and headers are not in the store", async () => {
    expect(server.requests[0]!.headers).toMatchObject({ "x-team": "header-secret" });
    const folder = join(copy.cwd, ".langgraph-debugger");
    const files = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile());
    const stored = files.map(({ name }) => readFileSync(join(folder, name), "latin1")).join();
    expect(stored).toContain("Second draft");
    expect(stored).not.toMatch(/header-secret|sk-loopback-test|sk-another-secret/);
  });
});

// The first release wrote the file. Never write it again.
test("replies of format 1 are reused, but for those of two models that its record cannot tell apart", async () => {
  const copy = new Copy(LANGUAGES[0]!, "models");
  const file = join(FIXTURES, "retry", "models-format-1.json");
  execFileSync(process.execPath, [CLI, "threads", "import", file], { cwd: copy.cwd });
  const server = await startNumberingServer();
  const client = await copy.launch("graph", { env: server.env, threadId: "released", reuseModelReplies: true });
  const recorded = await client.contents();
  await client.rewindTo("agent");
  expect(await client.go("continue")).toBe("end");
  expect(await client.contents()).toEqual(recorded);
  expect(server.requests).toEqual([]);
  await expect.poll(() => client.printed()).toEqual(["multiply", "multiply", "Parrot hello", "Parrot bye"]);
});
