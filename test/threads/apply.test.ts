import { beforeAll, describe, expect, test } from "vitest";
import { scratchFolder } from "../support/dap";
import { debug, LANGUAGES, type Language } from "../support/languages";
import { PYTHON } from "../support/python";
import { rowsOf, startApplication, type Application } from "./application";
import { startPostgres } from "./postgres";

const typescript = LANGUAGES[0]!;
const says = (content: string) => ({ messages: [{ role: "user", content }] });

/** The tool fails, the user writes again, and from then on the provider refuses the conversation. */
async function getStuck({ call }: Application, graph: string, threadId: string | number) {
  await call({ graph, threadId, input: says("hello") });
  await call({ graph, threadId, input: says("weather?") });
  expect((await call({ graph, threadId, input: says("still there?") })).error).toMatch(/^400/);
}

let postgres: string;
beforeAll(async () => void (postgres = await startPostgres()));
let lastThreadId = 10;

/** `debugged` is the same graph with another kind of saver on the same database. */
async function repairStuckThread(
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

describe.each(LANGUAGES)("Apply to Source in $name", (language) => {
  test("repairs a stuck conversation in a SQLite file, and one that died in its tool", async () => {
    const app = await startApplication(language);
    const client = await repairStuckThread(language, app, "chat", app.database);

    const thread = { graph: "chat", threadId: "died" };
    await app.call({ ...thread, input: says("weather?") });
    await client.go("langgraph/importThread", { source: app.database, threadId: "died" });
    const { waiting } = await client.request("langgraph/repairMessages", { preview: true });
    expect(waiting?.tools).toEqual(["get_weather"]);
    await client.go("langgraph/repairMessages", { waiting: "fail" });
    await client.go("langgraph/applyToSource", {});
    expect(await app.call(thread)).toMatchObject({
      values: { messages: ["weather?", "saw 1", expect.stringContaining("interrupted"), "saw 3"] },
      next: [],
    });
  });

  test("repairs a stuck conversation in PostgreSQL", async () => {
    await repairStuckThread(language, await startApplication(language, postgres), "chat", "graph");
  });

  test.each(["SQLite", "PostgreSQL"])("carries over a step that is under way, through %s's saver", async (kind) => {
    const { call, database } = await startApplication(language, kind === "SQLite" ? undefined : postgres);
    const thread = { graph: "busy", threadId: `busy ${language.name}` };
    const { asks } = await call({ ...thread, input: { note: "outer" } });
    await call({ ...thread, resume: { [asks["first?"]!]: "A" } });
    const rows = await rowsOf(database);

    const launch = { importFrom: "graph", threadId: thread.threadId, env: { APP_DATABASE: database } };
    const client = await debug(language, "application/graphs:busy", undefined, launch);
    await client.go("langgraph/edit", { values: { note: "edited" } });
    const { changes } = await client.request("langgraph/applyToSource", { preview: true });
    expect(changes).toMatchObject([{ key: "call/note", kind: "changed", before: "inner", after: "edited" }]);
    expect(await rowsOf(database)).toEqual(rows);
    await client.go("langgraph/applyToSource", {});
    expect(await rowsOf(database)).toEqual(expect.arrayContaining(rows));

    // The ids that are on record must be those that LangGraph works out as it resumes.
    const { interrupts } = await client.state();
    const resume = Object.fromEntries(interrupts.map(({ id, value }) => [id, value === "sent?" ? "S" : "B"]));
    const { values, next, ran } = await call({ ...thread, resume });
    expect([(values.log as string[]).sort(), next, ran]).toEqual([
      ["edited: A B", "left", "parcel: S", "quick", "right"],
      [],
      [],
    ]);
  });

  test("applies a rewind and a chosen next node, after which the application can still update its state", async () => {
    const { call, database } = await startApplication(language);
    const thread = { graph: "chat", threadId: "t" };
    await call({ ...thread, input: says("one") });
    const firstTurn = (await call({ ...thread, input: says("two") })).values.messages as string[];
    const client = await debug(language, "application/graphs:chat", undefined, { importFrom: database });
    await client.go("langgraph/rewind", { checkpointId: (await client.history())[2]!.id });
    await client.go("langgraph/applyToSource", {});
    const updated = await call({ ...thread, update: { messages: [{ role: "assistant", content: "note" }] } });
    expect(updated).toMatchObject({ values: { messages: [...firstTurn.slice(0, 2), "note"] } });

    await client.go("langgraph/importThread", { source: database, threadId: "t" });
    await client.go("langgraph/route", { next: ["agent"] });
    await client.go("langgraph/applyToSource", {});
    expect((await call(thread)).values.messages).toEqual(["one", "saw 1", "note", "saw 3"]);

    await client.newThread(says("local"), false);
    await expect(client.request("langgraph/applyToSource", {})).rejects.toThrow(/no source to apply to/);
  });
});

test.each([
  ["AsyncSqliteSaver", "asyncChat"],
  ["AsyncPostgresSaver", "asyncChat"],
  ["SqliteSaver, from an async factory", "awaitedChat"],
])("repairs a stuck conversation through Python's %s", async (saver, debugged) => {
  const app = await startApplication(PYTHON, saver.includes("Postgres") ? postgres : undefined);
  await repairStuckThread(PYTHON, app, "chat", "graph", debugged);
});

test("repairs a conversation that is kept as deltas", async () => {
  await repairStuckThread(typescript, await startApplication(typescript), "deltaChat", "graph");
});

test("gives new versions to a Python saver that keeps values by version, and is called as async", async () => {
  const client = await debug(PYTHON, "application/graphs:inMemory", undefined, { importFrom: "graph" });
  const [first] = await client.messages();
  await client.go("langgraph/removeMessages", { ids: [first!.id] });
  await client.go("langgraph/applyToSource", {});
  // After applying, the cursor is at the checkpoint as the saver gave it back.
  const history = await client.history();
  expect([history.at(-1), await client.contents()]).toMatchObject([
    { id: (await client.state()).checkpointId, step: 4, source: "update" },
    ["saw 1", "two", "saw 3"],
  ]);
  await client.go("langgraph/importThread", { source: "graph", threadId: "kept" });
  expect(await client.history()).toEqual(history);
});
