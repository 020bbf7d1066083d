/** Each way to declare state runs, and gives the composer its schemas. */
import { expect, it } from "vitest";
import type { LaunchAttributes } from "../../src/protocol/client/launch";
import { startClient } from "../support/dap";
import { project } from "./scratch";
import { sharedRunnerLink } from "./shared-runner";

const link = sharedRunnerLink();
const files = {
  "package.json": { type: "module" },
  "graphs.ts": `
    import { Annotation, MessagesAnnotation, MessagesValue, MessagesZodMeta, START, StateGraph, StateSchema } from "@langchain/langgraph";
    import { registry, withLangGraph } from "@langchain/langgraph/zod";
    import { z as z3 } from "zod/v3";
    import { z } from "zod";

    const build = (schemas) => () =>
      new StateGraph(schemas)
        .addNode("reply", ({ topic }, { context }) => ({ answer: context.user + " asks about " + topic }))
        .addEdge(START, "reply")
        .compile();
    const four = (object, chat, text, context = object) =>
      build({
        state: object({ chat, topic: text, answer: text }),
        input: object({ chat, topic: text }),
        output: object({ answer: text }),
        context: context({ user: text }),
      });

    export const annotation = four(Annotation.Root, MessagesAnnotation.spec.messages, Annotation({ reducer: (_, b) => b, default: () => "" }));
    export const zod3 = four(z3.object, withLangGraph(z3.custom(), MessagesZodMeta), z3.string());
    export const zod4 = four(z.object, z.custom().register(registry, MessagesZodMeta), z.string());
    export const stateSchema = four((fields) => new StateSchema(fields), MessagesValue, z.string(), z.object);
    export const unreadable = build({
      state: z.object({ topic: z.string(), answer: z.string(), when: z.date().optional(), big: z.bigint().optional() }),
    });`,
};

async function formAfterRun(name: string) {
  const [client, cwd] = [startClient(link), project(files)];
  const run: Partial<LaunchAttributes> = {
    input: { topic: "owls", chat: [] },
    context: { user: "Mina" },
    stopOnEntry: false,
  };
  expect((await client.launch({ cwd, graph: `graphs.ts:${name}`, ...run })).reason).toBe("end");
  expect(await client.values()).toMatchObject({ topic: "owls", answer: "Mina asks about owls" });
  return client.request("langgraph/inputForm");
}

it.each(["annotation", "zod3", "zod4", "stateSchema"])("%s, with input, output and context apart", async (name) => {
  const { inputSchema, contextSchema, chatKey } = await formAfterRun(name);
  expect(inputSchema?.properties).toEqual({
    chat: { type: "array", langgraph_type: "messages" },
    topic: expect.objectContaining({ type: "string" }),
  });
  expect(chatKey).toBe("chat");
  // LangGraph keeps nothing of a context that is an Annotation.
  expect(contextSchema?.properties).toEqual(name === "annotation" ? undefined : { user: { type: "string" } });
});

it("a field that JSON Schema cannot describe costs the others nothing", async () => {
  const { inputSchema } = await formAfterRun("unreadable");
  expect(inputSchema?.properties).toEqual({ topic: { type: "string" }, answer: { type: "string" }, when: {}, big: {} });
});
