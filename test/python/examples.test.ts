/** The four scenarios in Python, with the stand-in model. */
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ROOT, scratchFolder, startClient, startDebugger } from "../support/dap";
import { PYTHON, PYTHON_EXECUTABLE } from "../support/python";

const cwd = join(ROOT, "examples/python");

async function runSample(graph: string) {
  const input = JSON.parse(readFileSync(join(cwd, `${graph}.input.json`), "utf8"));
  const client = startClient();
  const settings = { stopOnEntry: false, streamTokens: graph === "agent", env: { OPENAI_API_KEY: null } };
  const { reason } = await client.launch({
    ...PYTHON.launch,
    ...settings,
    graph,
    cwd,
    input,
    storage: scratchFolder(),
  });
  return Object.assign(client, { reason });
}

describe("the examples in Python", () => {
  test("the chain answers with a tool call", async () => {
    expect(await (await runSample("chain")).messages()).toMatchObject([
      { name: "Mina" },
      { content: "", tool_calls: [{ name: "multiply", args: { a: 2, b: 3 } }], usage_metadata: { input_tokens: 4 } },
    ]);
  });

  test("the agent calls two tools at once, and streams its answer", async () => {
    const client = await runSample("agent");
    const contents = await client.contents();
    expect(contents.slice(1, 3)).toEqual(["", "42"]);
    expect(contents).toHaveLength(5);
    const pieces = client.bodies<{ text: string }>("langgraph/token").map(({ text }) => text);
    expect(pieces.length).toBeGreaterThan(5);
    expect(pieces.join("")).toBe(contents[4]);
  });

  test("retrieval stops for approval, and a smaller budget ends with no answer", async () => {
    const client = await runSample("retrieval");
    expect(client.reason).toBe("interrupt");
    await client.go("continue");
    expect(await client.values()).toMatchObject({ step: 2, answer: "Revenue grew by 25%, from 120 to 150." });
    await client.rewindTo("retrieve");
    await client.go("langgraph/edit", { values: { budget: 1 } });
    await client.go("continue");
    expect(await client.values()).toMatchObject({ ids: ["report-2023"], answer: null });
  });

  test("its variant is reported for changing the state in place", async () => {
    const { findings } = await (await runSample("retrieval_in_place")).request("langgraph/findings");
    expect(findings).toContainEqual(expect.objectContaining({ kind: "mutation", node: "retrieve", key: "ids" }));
  });

  test("the chat keeps its last six messages", async () => {
    const client = await runSample("chat");
    const counts = [(await client.messages()).length];
    for (const input of ["What is my name?", "Hello!", "Hello again!"]) {
      await client.go("langgraph/send", { input: { input } });
      counts.push((await client.messages()).length);
    }
    expect(counts).toEqual([2, 4, 6, 6]);
    expect((await client.contents())[1]).toBe("Your name is Mina.");
  });
});

test("the service runs on its project's own Python, and a removed message changes a held request's answer", async () => {
  const project = scratchFolder();
  cpSync(cwd, project, { recursive: true, filter: (path) => !/\.(env|venv|langgraph-debugger)$/.test(path) });
  symlinkSync(join(PYTHON_EXECUTABLE, "../.."), join(project, ".venv"), "junction");
  const client = startDebugger();
  const command = ["uvicorn", "service:app", "--port", "0"];
  await client.request("initialize", { adapterID: "langgraph" });
  await client.request("launch", { command, cwd: project, env: { OPENAI_API_KEY: null } });
  await client.request("configurationDone");
  const address = await client.until(() => /http:\S+/.exec(client.output())?.[0]);
  const ask = async (text: string) => (await fetch(`${address}/chat/mina?text=${text}`)).text();

  expect(await ask("My name is Mina.")).toContain("Nice to meet you, Mina.");
  await client.breakAt("answer");
  const answer = ask("What is my name?");
  await client.stopped();
  await client.go("langgraph/removeMessages", { ids: [(await client.messages())[0].id] });
  await client.request("continue", { threadId: 1 });
  expect(await answer).toBe("I do not know your name.\n");

  const application = async () => (await client.request("langgraph/status", {})).application!;
  await expect.poll(application).toMatchObject({ isCallOpen: false, isFollowing: true });
  await client.go("stepBack");
  expect(await application()).toMatchObject({ isFollowing: false });
  await client.request("langgraph/followCalls", {});
  await client.request("pause", { threadId: 1 });
  expect(await application()).toMatchObject({ isFollowing: true, holdsNextCall: true });
});
