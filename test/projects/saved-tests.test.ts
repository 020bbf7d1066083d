/** Save as Test, where it depends on how the project is set up. */
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { expect, test } from "vitest";
import { testRunnerOf } from "../../src/runner/node/drive/saved-test/test-runner";
import { runTests } from "../integration/retry/support";
import { startClient } from "../support/dap";
import { LANGUAGES } from "../support/languages";
import { bareFolder, project } from "./scratch";

test.each([
  [{}, "vitest"],
  [{ "package.json": { scripts: { test: "tsx --test src/*.test.ts" } } }, "node:test"],
  [{ "package.json": { devDependencies: { jest: "*" } }, "api/package.json": {} }, "jest"],
  [
    { "package.json": { devDependencies: { jest: "*" } }, "api/package.json": { scripts: { test: "vitest" } } },
    "vitest",
  ],
  [
    { "package.json": { scripts: { test: "node node_modules/jest/bin/jest.js" }, devDependencies: { vitest: "*" } } },
    "jest",
  ],
])("the test runner of %j is %s", (files, runner) => {
  expect(testRunnerOf(join(bareFolder(files), "api/graph.ts"))).toBe(runner);
});

test("a Jest project in JavaScript gets a file that needs no compiler and no top-level await", async () => {
  const cwd = project({
    "package.json": { scripts: { test: "jest" } },
    "graph.js": `const { FakeListChatModel } = require("@langchain/core/utils/testing");
      const { MessagesAnnotation, StateGraph } = require("@langchain/langgraph");
      const model = new FakeListChatModel({ responses: ["«hello»"] });
      exports.make = async (config) => new StateGraph(MessagesAnnotation)
        .addNode("chat", async ({ messages }) => ({ messages: [await model.invoke(messages)] }))
        .addEdge("__start__", "chat");`,
  });
  const client = startClient();
  await client.launch({ cwd, graph: "graph.js:make", input: { messages: ["hi"] }, stopOnEntry: false });
  const { file, text } = await client.request("langgraph/saveAsTest");
  expect(file).toBe(join(cwd, "graph.chat.test.js"));
  expect(() => new Script(text)).not.toThrow();
  expect(text).toMatch(/require\("@jest\/globals"\)[^]*"«hello»"/);
  expect(text).not.toMatch(/vitest|\bvi\./);
});

test("a project on node:test gets a file that it runs, whose update may have a later time and a new id", async () => {
  const source = `import { FakeListChatModel } from "@langchain/core/utils/testing";
    import { MessagesAnnotation, StateGraph } from "@langchain/langgraph";
    const model = new FakeListChatModel({ responses: [String(Math.random())] });
    const note = () => ({ role: "ai", content: \`Filed \${crypto.randomUUID()} at \${new Date().toISOString()}\` });
    export const graph = new StateGraph(MessagesAnnotation)
      .addNode("chat", async ({ messages }) => ({ messages: [await model.invoke(["Be brief", ...messages]), note()] }))
      .addEdge("__start__", "chat").compile();`;
  const cwd = project({ "package.json": { scripts: { test: "node --test" } }, "graph.mjs": source });
  const client = startClient();
  await client.launch({ cwd, graph: "graph.mjs", input: { messages: ["hi"] }, stopOnEntry: false });
  const { file, text } = await client.request("langgraph/saveAsTest");
  writeFileSync(file, text);
  const run = () => spawnSync(process.execPath, ["--test", "--test-reporter=tap"], { cwd, encoding: "utf8" }).stdout;
  expect(run()).toMatch(/^# pass 1\n# fail 0$/m);
  writeFileSync(join(cwd, "graph.mjs"), source.replace("Be brief", "Be kind"));
  expect(run()).toMatch(/Be kind[^]*^# fail 1$/m);
});

const CALLS_A_LATER_SUBGRAPH: Record<string, string> = {
  ts: `import { Annotation, StateGraph } from "@langchain/langgraph";
const State = Annotation.Root({ n: Annotation<number> });
export const graph = new StateGraph(State).addNode("call", (state) => later.invoke(state)).addEdge("__start__", "call").compile();
export const later = new StateGraph(State).addNode("twice", ({ n }) => ({ n: n * 2 })).addEdge("__start__", "twice").compile();`,
  py: `from typing import TypedDict
from langgraph.graph import StateGraph
class State(TypedDict):
    n: int
def call(state):
    return later.invoke(state)
graph = StateGraph(State).add_node(call).set_entry_point("call").compile()
later = StateGraph(State).add_node("twice", lambda state: {"n": state["n"] * 2}).set_entry_point("twice").compile()`,
};

test.each(LANGUAGES)("$name: a step of a subgraph that is defined after its caller is saved", async (language) => {
  const name = `flow.${language.extension}`;
  const cwd = project({ [name]: CALLS_A_LATER_SUBGRAPH[language.extension]! });
  const client = startClient();
  await client.launch({ cwd, graph: `${name}:graph`, input: { n: 2 }, stopOnEntry: false, ...language.launch });
  const checkpointId = (await client.history()).find(({ nodes }) => nodes.includes("twice"))!.id;
  const wanted = language.extension === "py" ? "test_step_twice.py" : "step_twice.test.ts";
  const { file, text } = await client.request("langgraph/saveAsTest", { checkpointId, file: wanted });
  writeFileSync(file, text);
  const { passed, output } = await runTests(language, cwd);
  expect(passed, output).toEqual(["twice"]);
});
