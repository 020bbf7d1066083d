import { mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { project } from "../../projects/scratch";
import { startClient, type Client } from "../../support/dap";
import { LANGUAGES } from "../../support/languages";
import type { ModelServer } from "../../support/model-server";
import { FRESH_PYTHON, PYTHON } from "../../support/python";
import { Copy, NODES_LAUNCH, QUESTION, runTests, startNumberingServer } from "./support";

describe.each(LANGUAGES)("$name: a step saved as a test", (language) => {
  const models = new Copy(language, "models");
  const nodes = new Copy(language, "nodes", models.cwd);
  const texts: Record<string, string> = {};
  let server: ModelServer;
  let client: Client;

  const stepOf = async (from: Client, node: string) =>
    (await from.history()).find((entry) => entry.nodes.includes(node))!.id;

  async function save(from: Client, ...steps: string[]): Promise<void> {
    for (const node of steps) {
      const file = join(models.cwd, "tests", language === PYTHON ? `test_step_${node}.py` : `step_${node}.test.ts`);
      const saved = await from.request("langgraph/saveAsTest", { checkpointId: await stepOf(from, node), file });
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(saved.file, (texts[node] = saved.text));
    }
  }

  beforeAll(async () => {
    server = await startNumberingServer();
    const withModels = await models.launch("graph", { env: server.env, input: QUESTION, stopOnEntry: false });
    await save(withModels, "agent", "tools", "react", "stream", "batch", "structured", "own", "sample");
    await withModels.close();

    client = await nodes.launch("makeGraph", { ...NODES_LAUNCH, stopOnEntry: false });
    await client.go("langgraph/resume", { value: "Mina" });
    await client.go("langgraph/resume", { value: 30 });
    await save(client, "prepare", "echo", "narrow", "fan", "work", "double", "inner", "calls", "ask");
  });

  test("passes with no key and no request", async () => {
    const requests = server.requests.length;
    const { passed, output } = await runTests(language === PYTHON ? FRESH_PYTHON : language, models.cwd);
    expect(passed, output).toEqual([...Object.keys(texts), "work"].sort());
    expect(server.requests).toHaveLength(requests);
  });

  test("fails where a node is broken, and only there", async () => {
    models.replace("a * b", "a + b");
    models.replace(/\+ 1(?= ?\})/, "+ 2");
    nodes.replace("cents * 2", "cents * 3");
    nodes.replace(/"work", \{/, '"boom", {');
    const { failed, output } = await runTests(language, models.cwd);
    expect(failed, output).toEqual(["agent", "echo", "fan", "react", "sample", "tools"]);
  });

  test("has no secret, no path of this machine, and no control character of the user's", () => {
    const all = Object.values(texts).join("");
    expect(all).toContain("OPENAI_API_KEY");
    expect(all).not.toMatch(/sk-loopback-test|configured-secret|header-secret|127\.0\.0\.1/);
    expect(all).not.toContain(basename(dirname(models.cwd)));
    expect(all.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/u);
  });

  test("is suggested beside the graph, for all of a step's tasks or for one", async () => {
    const checkpointId = await stepOf(client, "work");
    const taskId = (await client.request("langgraph/changes", { checkpointId })).tasks[1]!.id;
    const { file, text } = await client.request("langgraph/saveAsTest", { checkpointId, taskId });
    expect(file).toBe(join(nodes.cwd, language === PYTHON ? "test_nodes_work.py" : "nodes.work.test.ts"));
    expect(text.match(/"work [ab]"/g)).toEqual(['"work b"']);
  });

  test("is refused for a checkpoint that no node made", async () => {
    for (const { id } of (await client.history()).slice(0, 2)) {
      await expect(client.request("langgraph/saveAsTest", { checkpointId: id })).rejects.toThrow("No node made");
    }
  });
});

test("a CommonJS graph is saved once it is exported, and its model gets the recorded reply", async () => {
  const source = `
    const { FakeListChatModel } = require("@langchain/core/utils/testing");
    const { MessagesAnnotation, START, StateGraph } = require("@langchain/langgraph");
    const model = new FakeListChatModel({ responses: [String(Math.random())] });
    const graph = new StateGraph(MessagesAnnotation)
      .addNode("chat", async ({ messages }) => ({ messages: [await model.invoke(messages)] }))
      .addEdge(START, "chat")
      .compile();`;
  const cwd = project({ "graph.cjs": source });
  const client = startClient();
  await client.launch({ cwd, graph: "graph.cjs", input: QUESTION, stopOnEntry: false });
  const save = () => client.request("langgraph/saveAsTest", { file: "step_chat.test.ts" });
  await expect(save()).rejects.toThrow('has to import "graph", and graph.cjs does not export it');

  writeFileSync(join(cwd, "graph.cjs"), `${source}\nmodule.exports = { graph };`);
  await client.go("langgraph/reload", {});
  const { file, text } = await save();
  writeFileSync(file, text);
  const { passed, output } = await runTests(LANGUAGES[0]!, cwd);
  expect(passed, output).toEqual(["chat"]);
});

test("a saved test holds neither a key nor a stack trace that a tool's error has brought into the state", async () => {
  const cwd = project({
    ".env": "SHOP_KEY=sk-very-secret",
    "graph.ts": `import { ToolMessage } from "@langchain/core/messages";
      import { MessagesAnnotation, StateGraph } from "@langchain/langgraph";
      const failure = () => new ToolMessage(new Error(\`Bad key \${process.env.SHOP_KEY}\`).stack!, "1");
      export const graph = new StateGraph(MessagesAnnotation)
        .addNode("tools", () => ({ messages: [failure()] })).addEdge("__start__", "tools").compile();`,
  });
  const client = startClient();
  await client.launch({ cwd, graph: "graph.ts", input: { messages: ["hi"] }, stopOnEntry: false });
  const { file, text } = await client.request("langgraph/saveAsTest", { file: "step_tools.test.ts" });
  expect(text).not.toContain("sk-very-secret");
  writeFileSync(file, text);
  const { passed, output } = await runTests(LANGUAGES[0]!, cwd);
  expect(passed, output).toEqual(["tools"]);
});
