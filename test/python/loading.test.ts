/** Real small Python projects: those that must load, and what is said of those that cannot. */
import { execFileSync } from "node:child_process";
import { join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import type { LaunchAttributes } from "../../src/protocol/client/launch";
import { bareFolder, type Files } from "../projects/scratch";
import { startClient } from "../support/dap";
import { PYTHON, PYTHON_EXECUTABLE } from "../support/python";

const PRELUDE = `from typing import TypedDict
from langgraph.graph import START, StateGraph
class State(TypedDict):
    out: str
def build(text):
    return StateGraph(State).add_node("say", lambda _: {"out": text}).add_edge(START, "say")
`;
const TWO = "one = build('1').compile()\ntwo = build('2').compile()\nnumber = 3";

async function launch(graph: string, files: Files, rest: Partial<LaunchAttributes> = {}) {
  const cwd = bareFolder(files);
  const client = startClient();
  await client.launch({ graph, cwd, input: {}, stopOnEntry: false, runtimeExecutable: PYTHON_EXECUTABLE, ...rest });
  return Object.assign(client, { cwd });
}

describe("loading in Python", () => {
  test("a src layout with relative imports, a dependency folder and a module named main", async () => {
    const client = await launch("agent", {
      "langgraph.json": { dependencies: [".", "./내 libs"], graphs: { agent: "./src/app/flows/graph.py:graph" } },
      "src/app/__init__.py": "",
      "src/app/words.py": "A = 'a'",
      "src/app/flows/__init__.py": "from .graph import graph",
      "src/app/flows/graph.py": `${PRELUDE}from ..words import A
import app.words, extra, main
print("imported 한")
graph = build(A + app.words.A + extra.B + main.C).compile()`,
      "내 libs/extra.py": "B = 'b'",
      "main.py": "C = 'c'",
    });
    expect(await client.values()).toEqual({ out: "aabc" });
    expect(client.printed()).toEqual(["imported 한"]);
    const files = ["main.py", "src/app/flows/graph.py", "src/app/words.py", "내 libs/extra.py"];
    const listed = (await client.request("langgraph/files")).files;
    expect(listed).toEqual(expect.arrayContaining(files.map((file) => join(client.cwd, file))));
    expect(listed.filter((file) => !file.startsWith(client.cwd))).toEqual([]);
  });

  test("a package with no __init__.py, whose only graph is a builder", async () => {
    const client = await launch("team/flow.py", {
      "team/words.py": "A = 'a'",
      "team/flow.py": `${PRELUDE}from .words import A\nworkflow = build(A)`,
    });
    expect(await client.values()).toEqual({ out: "a" });
  });

  test("a module of an installed package, whose parent is imported only once", async () => {
    const site = bareFolder({
      "site-packages/acme/flows/__init__.py": "print('imported')",
      "site-packages/acme/flows/words.py": "A = 'a'",
      "site-packages/acme/flows/main.py": `${PRELUDE}from .words import A\ngraph = build(A + __name__).compile()`,
    });
    const files = { "langgraph.json": { graphs: { agent: "acme.flows.main:graph" } } };
    const env = { PYTHONPATH: join(site, "site-packages") };
    const client = await launch("agent", files, { env });
    expect([await client.values(), client.printed()]).toEqual([{ out: "aacme.flows.main" }, ["imported"]]);
    expect((await client.request("langgraph/saveAsTest")).file).toBe(join(client.cwd, "test_main_say.py"));
    await expect(launch("acme.flows.mian:graph", {}, { env })).rejects.toThrow(
      /The module acme\.flows\.mian is neither in the project nor installed in .*python/,
    );
  });

  test("a graph that an object holds is preferred to a function that builds another", async () => {
    const source = `${PRELUDE}class Agent:
    def __init__(self):
        self.graph = build("held").compile()
bot = Agent()`;
    const client = await launch("held.py", { "held.py": source }, PYTHON.launch);
    expect(await client.values()).toEqual({ out: "held" });
    expect((await client.request("langgraph/saveAsTest")).text).toMatch(
      /import bot as exported[^]*= exported\.graph\n/,
    );
  });

  test("a tutorial as Windows saves it, named like a module of Python's, that calls its graph", async () => {
    const script = `${PRELUDE}helper = build("inner").compile()
pipeline = StateGraph(State).add_node("sub", helper).add_edge(START, "sub").compile()
pipeline.invoke({})
if __name__ == "__main__":
    raise SystemExit("the main block ran")`;
    const client = await launch("email.py", { "email.py": `\uFEFF${script.replaceAll("\n", "\r\n")}` });
    expect((await client.request("langgraph/diagram")).nodes.map(({ path }) => path)).toContain("sub/say");
    expect(client.output()).toContain("pipeline.invoke({})");
  });

  test("a prebuilt agent from an async factory has no findings, also after its tool call is edited", async () => {
    const hasCreateAgent = process.env.TEST_STACK !== "oldest";
    const maker = hasCreateAgent
      ? `from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
async def make():
    return create_agent(model, [echo], middleware=[HumanInTheLoopMiddleware({"echo": True})], checkpointer=InMemorySaver())`
      : `from langgraph.prebuilt import create_react_agent
async def make():
    return create_react_agent(model, [echo], interrupt_before=["tools"], version="v1", checkpointer=InMemorySaver())`;
    const agent = `from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
class Model(GenericFakeChatModel):
    def bind_tools(self, tools, **options):
        return self
def echo(text: str):
    """Echoes."""
    return text
call = {"name": "echo", "args": {"text": "asked"}, "id": "1"}
model = Model(messages=iter([AIMessage("", tool_calls=[call]), "done"]), disable_streaming=True)
${maker}`;
    const client = await launch("agent.py", { "agent.py": agent }, { ...PYTHON.launch, input: { messages: ["hi"] } });
    const args = { text: "edited" };
    if (hasCreateAgent) {
      await client.go("langgraph/resume", {
        value: { decisions: [{ type: "edit", edited_action: { name: "echo", args } }] },
      });
    } else {
      await client.go("langgraph/setValue", { path: ["messages", 1, "tool_calls", 0, "args"], value: args });
      await client.go("continue");
    }
    expect(await client.contents()).toEqual(["hi", "", expect.stringMatching(/(^|\n)edited$/), "done"]);
    expect((await client.request("langgraph/findings")).findings).toEqual([]);
  });

  test.each([
    [
      "a wrong name",
      "g.py:three",
      TWO,
      /has no export "three"\. Its graphs are: one, two\. Name one, as in "g\.py:one"/,
    ],
    ["several graphs", "g.py", TWO, /has more than one graph\. Its graphs are: one, two/],
    ["something else", "g.py:number", TWO, /"number" in .* is a value of type int, not a graph\. Its graphs are: one/],
    ["a syntax error", "g.py:graph", "graph = (", /Syntax error at .*g\.py:7:9: .* Correct it/],
    [
      "a missing package",
      "g.py:graph",
      "import sklearn",
      /"scikit-learn" is missing at .*g\.py:7: "sklearn" is not in .*python.* install scikit-learn`/,
    ],
    [
      "a missing key",
      "g.py:graph",
      "import os; os.environ['SEARCH_URL']",
      /SEARCH_URL is not set.*g\.py:7\. Add it to .*\.env/,
    ],
  ])("%s is explained", async (_, graph, code, message) => {
    await expect(launch(graph, { "g.py": PRELUDE + code }, PYTHON.launch)).rejects.toThrow(message);
  });

  test("a misspelt import is told from a package that is missing", () => {
    const cwd = bareFolder({ "tools.py": "", "app/nodes.py": "", "tavily_tools.py": "" });
    const script = `
import sys
from _langgraph_debugger.loading.failures import explain
for module in sys.argv[1:]:
    try:
        __import__(module)
    except ImportError as error:
        print(explain("g.py", error))`;
    const modules = [
      "tols",
      "app.ndoes",
      "app.other",
      "langgraph.grph",
      "json.nope",
      "langgraph.checkpoint.redis",
      "tavily",
    ];
    const env = { ...process.env, PYTHONPATH: resolve("src/runner/python") };
    const told = execFileSync(PYTHON_EXECUTABLE, ["-c", script, ...modules], { cwd, env, encoding: "utf8" });
    expect(told.trim().split(/\r?\n/)).toEqual(
      [
        /^The project has no module "tols".* Did you mean "tools"\? Correct/,
        /^The project has no module "app.ndoes".* Did you mean "app.nodes"\?/,
        /^The project has no module "app.other", which is imported\. Correct/,
        /^The installed package "langgraph" has no module .* Did you mean "langgraph.graph"\?/,
        /^The installed package "json" has no module "json.nope"/,
        /^The package "langgraph-checkpoint-redis" is missing/,
        /^The package "tavily-python" is missing/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
  });

  test("an error at import links to the line that threw", async () => {
    const failure = launch(
      "g.py:graph",
      { "g.py": "import helper", "helper.py": "import json\njson.loads('{')" },
      PYTHON.launch,
    );
    await expect(failure).rejects.toMatchObject({
      message: expect.stringMatching(/Loading g\.py failed at .*helper\.py:2: JSONDecodeError/),
      source: { path: expect.stringContaining("helper.py"), line: 2 },
    });
  });

  test("the model client's missing key is named", async () => {
    const files = { "g.py": "from langchain_openai import ChatOpenAI\nChatOpenAI()" };
    await expect(launch("g.py:graph", files, { ...PYTHON.launch, env: { OPENAI_API_KEY: null } })).rejects.toThrow(
      /OPENAI_API_KEY is not set.*g\.py:2/,
    );
  });

  test("an interpreter without langgraph is named, with how to choose another", async () => {
    const cwd = bareFolder({ "g.py": PRELUDE });
    execFileSync(PYTHON_EXECUTABLE, ["-m", "venv", "--without-pip", ".venv"], { cwd });
    await expect(startClient().launch({ graph: "g.py", cwd })).rejects.toThrow(
      /"langgraph" is missing from .*\.venv.*python.*"runtimeExecutable"/,
    );
  });
});
