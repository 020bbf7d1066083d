/** The forms in which a file offers its graph. */
import { describe, expect, it } from "vitest";
import { builderOf, graphOf, IMPORT, outOf, valuesOf } from "./command";
import { project } from "./scratch";
import { sharedRunnerLink } from "./shared-runner";

const link = sharedRunnerLink();

describe("a named export", () => {
  const files = {
    "graphs.ts": `${IMPORT}
      import { RunnableBinding } from "@langchain/core/runnables";
      const who = ${graphOf("config.configurable.who")};
      export const builder = ${builderOf("'builder'")};
      export const promise = Promise.resolve(${graphOf("'promise'")});
      export async function factory({ configurable }) { return ${builderOf("typeof configurable === 'object' && 'factory'")}; }
      export const configured = who.withConfig({ configurable: { who: "configured" } });
      export const bound = new RunnableBinding({ bound: who, config: { configurable: { who: "bound" } } });`,
  };

  it.each(["builder", "promise", "factory", "configured", "bound"])("may be a %s", async (name) => {
    expect(await outOf(project(files), `graphs.ts:${name}`, link)).toBe(name);
  });
});

describe("a file with one graph", () => {
  it.each([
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
    expect(await outOf(project({ "graph.ts": `${IMPORT}\n${source}` }), "graph.ts", link)).toBe("found");
  });
});

describe("a prebuilt agent", () => {
  const files = {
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
  };
  const input = { messages: [{ role: "user", content: "Hi" }] };

  it("from createReactAgent runs its tool", async () => {
    const values = await valuesOf(project(files), "agents.ts:react", { input, link });
    expect(values.messages).toMatchObject([{ type: "human" }, { type: "ai" }, { content: "nobody" }, { type: "ai" }]);
  });

  it("from createAgent keeps its wrapper's config and its middleware's defaults", async () => {
    const values = await valuesOf(project(files), "agents.ts:agent", { input, link });
    expect(values).toMatchObject({ calls: 12, messages: [{}, {}, { type: "tool", content: "Mina" }, { type: "ai" }] });
  });
});
