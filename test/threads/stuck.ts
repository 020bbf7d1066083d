/** A conversation that is stuck in an application, and its repair. */
import { expect } from "vitest";
import { scratchFolder } from "../support/dap";
import { debug, type Language } from "../support/languages";
import type { Application } from "./application";

export const says = (content: string) => ({ messages: [{ role: "user", content }] });

/** The tool fails, the user writes again, and from then on the provider refuses the conversation. */
async function getStuck({ call }: Application, graph: string, threadId: string | number) {
  await call({ graph, threadId, input: says("hello") });
  await call({ graph, threadId, input: says("weather?") });
  expect((await call({ graph, threadId, input: says("still there?") })).error).toMatch(/^400/);
}

let lastThreadId = 10;

/** `debugged` is the same graph with another kind of saver on the same database. */
export async function repairStuckThread(
  language: Language,
  app: Application,
  graph: string,
  importFrom: string,
  debugged = graph,
) {
  const threadId = ++lastThreadId;
  const id = String(threadId);
  await getStuck(app, graph, threadId);
  const env = importFrom === "graph" ? { APP_DATABASE: app.database } : {};
  const launch = { importFrom, threadId, env, storage: scratchFolder() };
  const client = await debug(language, `application/graphs:${debugged}`, undefined, launch);
  expect([client.first, await client.state()]).toMatchObject([
    "exception",
    { threadId: id, next: ["agent"], error: { message: "400: a tool call has no result" } },
  ]);
  const { threads } = await client.request("langgraph/sourceThreads", { source: importFrom });
  expect(threads[0]).toMatchObject({ id, checkpoints: (await client.history()).length });
  expect((await client.request("langgraph/findings")).findings).toMatchObject([{ kind: "unpaired-tool-call" }]);
  expect((await client.request("langgraph/applyToSource", { preview: true })).isEmpty).toBe(true);

  await client.go("langgraph/clearMessages", {});
  await client.go("langgraph/undo");
  expect((await client.request("langgraph/applyToSource", { preview: true })).isEmpty).toBe(true);

  await client.go("langgraph/repairMessages", {});
  expect(await client.request("langgraph/applyToSource", { preview: true })).toMatchObject({
    threadId: id,
    changes: [{ key: "messages", added: [], changed: [], removed: [{ content: "saw 3" }] }],
    next: { before: ["agent"], after: ["agent"] },
    isEmpty: false,
  });
  expect(await client.go("langgraph/applyToSource", {})).toBe("goto");
  const repaired = ["hello", "saw 1", "weather?", "still there?"];
  expect(await client.contents()).toEqual(repaired);

  expect(await app.call({ graph, threadId })).toMatchObject({ values: { messages: [...repaired, "saw 4"] }, next: [] });
  const { values } = await app.call({ graph, threadId, input: says("thanks") });
  expect(values.messages).toEqual([...repaired, "saw 4", "thanks", "saw 6"]);

  await client.go("langgraph/clearMessages", {});
  await expect(client.request("langgraph/applyToSource", {})).rejects.toThrow(`Thread ${id} has moved on`);
  expect((await app.call({ graph, threadId })).values).toEqual(values);
  return client;
}
