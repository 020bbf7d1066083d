/** Finding graphs in text, without running it. */
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { graphsInConfig, graphsInNotebook, graphsInSource } from "../../../src/project/discovery";
import { bareFolder } from "../../projects/scratch";

const found = (file: string, text: string) =>
  graphsInSource(file, text).map(({ exportName, line }) => `${exportName}@${line - 1}`);

describe("TypeScript and JavaScript", () => {
  it.each([
    ["export const graph = new StateGraph(S)\n  .addNode('a', a)\n  .compile();", ["graph@1"]],
    ["const b = new StateGraph<A, B>(S);\nb.addNode('a', a);\nexport const g: Graph<A> = b.compile({\n});", ["g@3"]],
    ["export const builder = new StateGraph(S).addNode('a', a);", ["builder@1"]],
    ["export const b = new StateGraph(S);\nexport const g = b.compile();", ["g@2"]],
    ["const app = new StateGraph(S).compile()\nconst out = await app.invoke({})", ["app@1"]],
    ["const out = await new StateGraph(S).addNode('a', () => { a }).compile().invoke({})", []],
    ["const g = new StateGraph(S).addNode('a', (s) => model.invoke(s)).compile()", ["g@1"]],
    ["const g = createReactAgent({ llm });\nexport default g;", ["default@1"]],
    ["export default createAgent({ model });", ["default@1"]],
    ["const g = createAgent({});\nexport { g as agent, other };", ["agent@1"]],
    ["const g = w.compile();\nmodule.exports = { graph: g };", ["graph@1"]],
    ["const app = buildGraph(model);\nawait app.invoke({});\nconst site = createApp();", ["app@1"]],
    ["exports.graph = w.compile();", ["graph@1"]],
    ["const g = w.compile();\nexport const limited = g.withConfig({});", ["g@1", "limited@2"]],
    ["export const flow = entrypoint('f', async () => {\n  return 1;\n});", ["flow@1"]],
    ["export async function make(config) {\n  const g = w.compile();\n  return g;\n}", ["make@1"]],
    [
      "export const make = async ({ a }: C) => {\n  return new StateGraph(S)\n    .addNode('a', () => {\n      return 1;\n    })\n    .compile();\n};",
      ["make@1"],
    ],
    ["export const make = () => createAgent({ model });", ["make@1"]],
    ["function make() {\n  return w.compile();\n}\nexport const graph = await make();", ["graph@4"]],
    [
      "export async function node(s) {\n  const a = createAgent({});\n  const r = await a.invoke(s);\n  return { r };\n}",
      [],
    ],
    ["export async function ask(s) {\n  return createAgent({}).invoke(s);\n}", []],
    ["// const a = w.compile();\n/*\nconst b = w.compile();\n*/\nconst c = `\nconst d = w.compile()`;", []],
    ["const quote = /['\"`]/;\nconst url = 'http://x';\nexport const 그래프 = w.compile();", ["그래프@3"]],
    ["async function main() {\n  const app = w.compile();\n  await app.invoke({});\n}\nmain().catch(f);", ["app@2"]],
    ["(async () => {\n  try {\n    const agent = createAgent({});\n  } finally {}\n})();", ["agent@3"]],
    ["let app;\nif (fast) {\n  app = w.compile({ checkpointer });\n}", ["app@3"]],
    ["export function make(model: Model) {\n  return w.compile();\n}", []],
    ["const make = (model) => w.compile();\nconst app = make(m) as Graph;", ["app@2"]],
    ["function make() {\n  return w.compile();\n}", ["make@1"]],
    ["const a = unfinished(\nconst g = w.compile();", ["g@2"]],
    ["const page = Handlebars.compile(text);", []],
    ["const t = tool(async () => {\n  return createAgent({}).invoke({});\n});", []],
  ])("%j", (code, expected) => {
    const text = `import { StateGraph } from "@langchain/langgraph";\n${code}`;
    expect(found("/p/g.ts", text)).toEqual(expected);
    expect(found("/p/g.ts", `\uFEFF${text.replaceAll("\n", "\r\n")}`)).toEqual(expected);
  });

  it("finds nothing in a file that has no LangGraph", () => {
    expect(found("/p/g.ts", "export const validate = schemas.compile(schema);")).toEqual([]);
  });
});

describe("Python", () => {
  it.each([
    [
      "class Bot:\n  def __init__(self):\n    self.graph = self.make()\n  def make(self):\n    return StateGraph(S).compile()\nbot = Bot()",
      ["bot.graph@6"],
    ],
    ["builder = StateGraph(S)\nbuilder.add_node(a)\ngraph = builder.compile()", ["graph@3"]],
    ["graph = StateGraph(S)\ngraph = graph.compile()", ["graph@2"]],
    ["graph: CompiledStateGraph = (\n    StateGraph(S)\n    .add_node(a)\n    .compile(name='x')\n)", ["graph@1"]],
    ["builder = StateGraph(S)", ["builder@1"]],
    ["agent = create_agent(model, tools)\nresult = agent.invoke({})", ["agent@1"]],
    ["@entrypoint(\n    checkpointer=c,\n)\nasync def flow(x):\n    return x", ["flow@4"]],
    ["def make_graph(config):\n    b = StateGraph(S)\n    return b.compile()", ["make_graph@1"]],
    [
      "@asynccontextmanager\nasync def make():\n    async with a() as t:\n        agent = create_agent(t)\n        yield agent",
      ["make@2"],
    ],
    ["def build():\n    return b.compile()\n\ngraph = build()", ["graph@4"]],
    ["def node(s):\n    return create_agent(m).invoke(s)", []],
    ['"""\ngraph = b.compile()\n"""\n# g = b.compile()\nWORD = re.compile("a")', []],
    ['if __name__ == "__main__":\n    graph = b.compile()', ["graph@2"]],
    [
      "with Saver() as s:\n    try:\n        app = b.compile(s=1, checkpointer=s)\n    except E:\n        app = None",
      ["app@3"],
    ],
    ["async def go():\n    async with Saver() as s:\n        app = b.compile()\nasyncio.run(go())", ["app@3"]],
    ["def node(s):\n    agent = create_agent(m)\n    return agent.invoke(s)\nb.add_node(node)", []],
    ["def build(llm):\n    part = create_agent(llm)\n    return b.compile()", []],
    ["def build(llm):\n    part = create_agent(llm)\n    return b.compile()\ngraph = build(m)", ["graph@4"]],
    ["def build(saver=None):\n    return b.compile()\ndef main():\n    app = build(s)\nmain()", ["app@4"]],
    ["def build():\n    return b.compile()\ndef main():\n    app = build()\nmain()", ["build@1"]],
    ["async def build():\n    return b.compile()\ngraph = asyncio.run(build())", ["graph@3"]],
    ["def create_agent(llm):\n    return prompt | llm\nwriter = create_agent(m)", []],
    ["from langchain.agents import AgentExecutor, create_react_agent\nagent = create_react_agent(m)", []],
    ["from langgraph.prebuilt import create_react_agent\nagent = create_react_agent(m)", ["agent@2"]],
    ["team = create_supervisor(\n[a, b],\nmodel=m,\n).compile()", ["team@1"]],
    ["%pip install x \\\n  y\nif a:\n    !echo it's (\n%time app = b.compile()\nfiles = !ls", ["app@5"]],
    ["tuned = optimizer.compile(program, trainset=t)\nNAME = re.compile('memory')", []],
    ["x = unfinished(\napp = b.compile()\ndef f(:\nother = b.compile()", ["app@2", "other@4"]],
    ["b = StateGraph(S)\nprint(b.compile().invoke({}))", ["b@1"]],
    ["def chat(user):\n    app = b.compile()\n    for e in app.stream(user):\n        pass\nchat('Jo')", ["app@2"]],
    ["def both(llm):\n    app = b.compile()\n    return {'app': app}\ngraphs = both(m)", []],
    ["def again():\n    return again()\nx = again()", []],
    ['graph = b.compile()\nif __name__ == "__main__":\n    graph.invoke({})', ["graph@1"]],
  ])("%j", (code, expected) => {
    const text = `from langgraph.graph import StateGraph\n${code}`;
    expect(found("/p/g.py", text)).toEqual(expected);
    expect(found("/p/g.py", `\uFEFF${text.replaceAll("\n", "\r\n")}`)).toEqual(expected);
  });
});

it("lists each graph that a notebook binds to a name, with the cell where a later one takes the name", () => {
  const cells = [
    "%%capture\n%pip install langgraph\nfrom langgraph.graph import StateGraph",
    "graph = StateGraph(S)",
    "# Ready\ngraph = graph.compile()\ngraph?",
    "",
    "%%writefile other.py\nother = builder.compile()",
    "  agent = create_agent(m)\n  graph = builder.compile()",
    "agent = StateGraph(S)\n!ls\napp = agent.compile()",
  ];
  expect(graphsInNotebook("/p/n.ipynb", cells).map(({ spec, cell, line }) => [spec, cell, line])).toEqual([
    ["n.ipynb:graph@3", 3, 2],
    ["n.ipynb:agent@6", 6, 1],
    ["n.ipynb:graph", 6, 2],
    ["n.ipynb:app", 7, 3],
  ]);
});

it("gives a launch that holds in the nearest project folder", () => {
  const root = bareFolder({ "package.json": {}, "apps/one/package.json": {} });
  const [cwd, file] = [join(root, "apps/one"), join(root, "apps/one/src/my agent.ts")];
  expect(graphsInSource(file, 'import "langchain";\nexport default createAgent({});')).toEqual([
    { name: "my agent", spec: "src/my agent.ts:default", file, exportName: "default", line: 2, cwd },
  ]);
  expect(graphsInConfig(join(cwd, "langgraph.json"), '{ "graphs": {\n"a": "./src/my agent.ts:g", "b": 1 } }')).toEqual([
    { name: "a", spec: "a", file, exportName: "g", line: 2, cwd },
  ]);
});

it("gets through megabytes of generated or unfinished code", () => {
  const head = 'import "langchain";\nconst g = w.compile();\n';
  const tails = ["const a = `" + "x ".repeat(1e6), "function f() {" + "{ return a; }".repeat(1e5), "a = '".repeat(2e5)];
  for (const tail of [...tails, `const data = "${"x".repeat(5e6)}";`, `const a = ${" ".repeat(1e6)}b`]) {
    expect(found("/p/g.ts", head + tail)).toEqual(["g@1"]);
  }
});
