/** The forms in which a file offers its graph. */
import { describe, expect, it } from "vitest";
import { builderOf, graphOf, IMPORT, outOf, stateOf } from "./command";
import { project } from "./scratch";

describe("a named export", () => {
  const cwd = project({
    "graphs.ts": `${IMPORT}
      import { RunnableBinding } from "@langchain/core/runnables";
      const who = ${graphOf("config.configurable.who")};
      export const builder = ${builderOf("'builder'")};
      export const promise = Promise.resolve(${graphOf("'promise'")});
      export async function factory({ configurable }) { return ${builderOf("typeof configurable === 'object' && 'factory'")}; }
      export const configured = who.withConfig({ configurable: { who: "configured" } });
      export const bound = new RunnableBinding({ bound: who, config: { configurable: { who: "bound" } } });`,
  });

  it.concurrent.each(["builder", "promise", "factory", "configured", "bound"])("may be a %s", async (name) => {
    expect(await outOf(cwd, `graphs.ts:${name}`)).toBe(name);
  });
});

describe("a file with one graph", () => {
  it.concurrent.each([
    ["a default export", `const graph = ${graphOf("'found'")};\nexport { graph };\nexport default graph;`],
    [
      "a factory among other functions",
      `export const helper = () => fail();\nexport const ready = Promise.resolve(1);\nexport const make = (word = "found") => ${graphOf("word")};`,
    ],
    [
      "compiled at the top level and not exported, with a subgraph",
      `const inner = ${graphOf("'found'")};
       const workflow = new StateGraph(Annotation.Root({ out: Annotation() })).addNode("inner", inner);
       const app = workflow.addEdge(START, "inner").compile();`,
    ],
  ])("needs no name: %s", async (_, source) => {
    expect(await outOf(project({ "graph.ts": `${IMPORT}\n${source}` }), "graph.ts")).toBe("found");
  });
});

describe("a prebuilt agent", () => {
  const cwd = project({
    "package.json": { type: "module" },
    "agents.ts": `
      import { createReactAgent } from "@langchain/langgraph/prebuilt";
      import { createAgent, createMiddleware, FakeToolCallingModel, tool } from "langchain";
      import { z } from "zod";
      const echo = tool((_, { context }) => context?.who ?? "nobody", { name: "echo", description: "d", schema: z.object({}) });
      const model = new FakeToolCallingModel({ toolCalls: [[{ id: "1", name: "echo", args: {} }], []] });
      const counting = createMiddleware({
        name: "counting",
        stateSchema: z.object({ calls: z.number().default(10) }),
        afterModel: ({ calls }) => ({ calls: calls + 1 }),
      });
      export const react = createReactAgent({ llm: model, tools: [echo] });
      export const agent = createAgent({ model, tools: [echo], middleware: [counting] }).withConfig({ context: { who: "Mina" } });`,
  });
  const input = { messages: [{ role: "user", content: "Hi" }] };

  it.concurrent("from createReactAgent runs its tool", async () => {
    const { values } = await stateOf(cwd, "agents.ts:react", { input });
    expect(values.messages).toMatchObject([{ type: "human" }, { type: "ai" }, { content: "nobody" }, { type: "ai" }]);
  });

  it.concurrent("from createAgent keeps its wrapper's config and its middleware's defaults", async () => {
    const { values } = await stateOf(cwd, "agents.ts:agent", { input });
    expect(values).toMatchObject({ calls: 12, messages: [{}, {}, { type: "tool", content: "Mina" }, { type: "ai" }] });
  });
});
