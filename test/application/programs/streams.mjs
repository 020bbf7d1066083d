// Prints all that a caller can see of an agent: each stream mode, events, a question, an error and a cancellation.
import { MemorySaver, Command, InMemoryStore } from "@langchain/langgraph";
import { ChatOpenAI } from "@langchain/openai";
import { createAgent, humanInTheLoopMiddleware, tool } from "langchain";
import * as z from "zod";

const store = new InMemoryStore();
const lookUp = tool(
  async ({ city }, { writer, store }) => {
    writer?.({ progress: city });
    await store.put(["cities"], city, { seen: true });
    return `sunny in ${city}`;
  },
  { name: "look_up", description: "The weather.", schema: z.object({ city: z.string() }) },
);
const build = (middleware = []) =>
  createAgent({
    model: new ChatOpenAI({ model: "m", maxRetries: 0 }),
    tools: [lookUp],
    checkpointer: new MemorySaver(),
    store,
    middleware,
  });
export const agent = build();
export const careful = build([humanInTheLoopMiddleware({ interruptOn: { look_up: true } })]);

const VARYING = /[\da-f]{8}-[\da-f-]{27}|[\da-f]{32}|\d{4}-\d\d-\d\dT[\d:.]+Z/g;
const print = (what) => console.log(JSON.stringify(what).replace(VARYING, "*"));
const input = { messages: [{ role: "user", content: "Oslo" }] };
const on = (thread_id, rest) => ({ configurable: { thread_id }, ...rest });

const streamMode = ["values", "updates", "messages", "custom", "tasks", "checkpoints", "debug"];
for await (const chunk of await agent.stream(input, on("modes", { streamMode }))) print(chunk);
for await (const event of agent.streamEvents(input, on("events", { version: "v2" }))) print(event);
print(await careful.invoke(input, on("asked", { durability: "exit" })));
print(await careful.invoke(new Command({ resume: { decisions: [{ type: "approve" }] } }), on("asked")));
for await (const { values, next, metadata } of careful.graph.getStateHistory(on("asked")))
  print({ values, next, metadata });
print(await agent.invoke(input, on("limit", { recursionLimit: 1 })).catch(String));
const aborter = new AbortController();
const callbacks = [{ handleToolStart: () => aborter.abort(), awaitHandlers: true }];
print(await agent.invoke(input, on("cancelled", { signal: aborter.signal, callbacks })).catch(String));
print(await store.search(["cities"]));
console.error("done");
process.exit(5);
