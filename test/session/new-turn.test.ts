/** A new turn over a step that is half done ends as a plain one does. */
import { ToolMessage } from "@langchain/core/messages";
import { Annotation, Command, interrupt, MemorySaver, START, StateGraph } from "@langchain/langgraph";
import { createAgent, createMiddleware, FakeToolCallingModel, tool } from "langchain";
import { expect, test } from "vitest";
import * as z from "zod";
import { IN_PROCESS, startInProcess } from "../support/in-process";
import { debug } from "../support/language";

const THREAD = { configurable: { thread_id: "plain" } };

const languageOf = (graph: unknown) => ({ ...IN_PROCESS, start: () => startInProcess(() => ({ graph })) });
const says = (content: string) => ({ messages: [{ role: "user", content }] });

function newAgent() {
  const write = tool(
    (_, { toolCall }) => new Command({ update: { note: "written", messages: [new ToolMessage("Done", toolCall.id)] } }),
    { name: "write", schema: z.object({}) },
  );
  const ask = tool(() => interrupt("Sure?"), { name: "ask", schema: z.object({}) });
  return createAgent({
    model: new FakeToolCallingModel({
      toolCalls: [["write", "ask"].map((name) => ({ name, id: name, args: {} })), []],
    }),
    tools: [write, ask],
    middleware: [createMiddleware({ name: "Notes", stateSchema: z.object({ note: z.string().default("none") }) })],
    checkpointer: new MemorySaver(),
  });
}

test("an agent with middleware keeps what the finished tool wrote to the state", async () => {
  const plain = newAgent();
  await plain.invoke(says("Hi"), THREAD);
  const { note, messages } = await plain.invoke(says("Never mind"), THREAD);
  expect(note).toBe("written");

  const client = await debug(languageOf(newAgent()), "flows:graph", says("Hi"), { stopOnEntry: false });
  expect(client.first).toBe("interrupt");
  expect(await client.go("langgraph/send", { input: says("Never mind"), stopOnEntry: false })).toBe("end");
  expect(await client.values()).toMatchObject({ note });
  expect(await client.contents()).toEqual(messages.map(({ content }) => content));
});

test("a subgraph remembers a call that the application's update cut short", async () => {
  const Log = Annotation.Root({ log: Annotation<string[]>({ reducer: (a, b) => a.concat(b), default: () => [] }) });
  const inner = new StateGraph(Log)
    .addNode("ask", ({ log }) => (log.at(-1) === "first" ? { log: [interrupt("Sure?")] } : {}))
    .addEdge(START, "ask")
    .compile({ checkpointer: true });
  const graph = new StateGraph(Annotation.Root({ said: Annotation<string> }))
    .addNode("recall", async ({ said }) => ({ said: (await inner.invoke({ log: [said] })).log.join() }))
    .addEdge(START, "recall")
    .compile({ checkpointer: new MemorySaver() });
  await graph.invoke({ said: "first" }, THREAD);
  await graph.updateState(THREAD, { said: "given up" }, "recall");

  const client = await debug(languageOf(graph), "flows:graph", undefined, { importFrom: "graph", threadId: "plain" });
  expect(await client.go("langgraph/send", { input: { said: "second" }, stopOnEntry: false })).toBe("end");
  expect(await graph.invoke({ said: "second" }, THREAD)).toEqual({ said: "first,second" });
  expect(await client.values()).toEqual({ said: "first,second" });
});
