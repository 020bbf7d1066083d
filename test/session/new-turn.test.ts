/** A new turn over a step that is half done ends as a plain one does. */
import { ToolMessage } from "@langchain/core/messages";
import { Command, interrupt, MemorySaver } from "@langchain/langgraph";
import { createAgent, createMiddleware, FakeToolCallingModel, tool } from "langchain";
import { expect, test } from "vitest";
import * as z from "zod";
import { IN_PROCESS, startInProcess } from "../support/in-process";
import { debug } from "../support/language";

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
  const [plain, thread] = [newAgent(), { configurable: { thread_id: "plain" } }];
  await plain.invoke(says("Hi"), thread);
  const { note, messages } = await plain.invoke(says("Never mind"), thread);
  expect(note).toBe("written");

  const language = { ...IN_PROCESS, start: () => startInProcess(() => ({ graph: newAgent() })) };
  const client = await debug(language, "flows:graph", says("Hi"), { stopOnEntry: false });
  expect(client.first).toBe("interrupt");
  expect(await client.go("langgraph/send", { input: says("Never mind"), stopOnEntry: false })).toBe("end");
  expect(await client.values()).toMatchObject({ note });
  expect(await client.contents()).toEqual(messages.map(({ content }) => content));
});
