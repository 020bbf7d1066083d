import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Sqlite from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { scratchFolder, type Client } from "../support/dap";
import { debug, FIXTURES } from "../support/languages";
import { QUICK_LANGUAGES } from "../support/quick-languages";
import { PYTHON } from "../support/python";
import { rowsOf, startApplication } from "./application";

const typescript = QUICK_LANGUAGES[0]!;
const says = (content: string) => ({ messages: [{ role: "user", content }] });

/** Written by Python's official `SqliteSaver`. */
function pythonDatabase(): string {
  const file = join(scratchFolder(), "python.sqlite");
  copyFileSync(join(FIXTURES, "application/python-checkpoints.sqlite"), file);
  return file;
}

function change(file: string, work: (database: Sqlite.Database) => unknown): string {
  const database = new Sqlite(file);
  work(database);
  database.close();
  return file;
}

/** All that the timeline and the state show, without ids. */
async function transcriptOf(client: Client) {
  const rows = [];
  for (const { id, graphPath, step, source, next, nodes } of await client.history()) {
    const { values, tasks, interrupts } = await client.state(id);
    const asked = interrupts.map(({ node, value }) => `${node} ${value}`).sort();
    const work = tasks.map(({ name, status, input }) => JSON.stringify([name, status, input])).sort();
    const log = ((values as { log?: string[] }).log ?? []).toSorted();
    rows.push({ graphPath, step, source, next: next.sort(), nodes: nodes.sort(), log, work, asked });
  }
  return rows;
}

describe.each(QUICK_LANGUAGES)("importing a $name application's thread", (language) => {
  test("shows what a live run shows, writes nothing, and goes on without running anything twice", async () => {
    const { call, database } = await startApplication(language);
    await call({ graph: "busy", threadId: "t", input: { note: "outer" } });
    const bytes = () => [database, `${database}-wal`].map((file) => readFileSync(file).toString("base64"));
    const before = bytes();

    const client = await debug(language, "application/graphs:busy", undefined, { importFrom: database, threadId: "t" });
    expect([client.first, (await client.frames()).map(({ name }) => name)]).toEqual(["interrupt", ["ask", "call"]]);
    const imported = await transcriptOf(client);
    const ids = Object.fromEntries((await client.state()).interrupts.map(({ id, value }) => [value, id]));
    await client.go("langgraph/resumeAll", { answers: { [ids["first?"]]: "A", [ids["sent?"]]: "S" } });
    expect(await client.go("langgraph/resume", { value: "B" })).toBe("end");
    const { log, raw } = await client.values();
    expect([(log as string[]).sort(), client.printed()]).toEqual([
      ["inner: A B", "left", "parcel: S", "quick", "right"],
      [],
    ]);
    expect(bytes()).toEqual(before);

    await client.rewindTo("left");
    expect(await client.where("next")).toBe("step ask < call");
    await client.newThread({ note: "outer" }, false);
    expect(imported).toEqual(await transcriptOf(client));
    await client.go("langgraph/resumeAll", {
      answers: Object.fromEntries((await client.state()).interrupts.map(({ id }) => [id, "x"])),
    });
    await client.go("langgraph/resume", { value: "y" });
    expect(raw).toEqual((await client.values()).raw);
  });

  test("again, it keeps the user's edits, and adds what the application has done since", async () => {
    const { call, database } = await startApplication(language);
    const thread = { graph: "approval", threadId: "t" };
    await call({ ...thread, input: {} });
    const launch = { importFrom: database, threadId: "t", storage: scratchFolder() };
    const first = await debug(language, "application/graphs:approval", undefined, launch);
    expect([first.first, await first.request("langgraph/status")]).toMatchObject([
      "interrupt",
      { awaitsApproval: true, importedFrom: database },
    ]);
    await first.go("langgraph/edit", { values: { note: "mine" } });
    const [edit, history] = [await first.state(), await first.history()];
    await first.close();

    const second = await debug(language, "application/graphs:approval", undefined, launch);
    expect([await second.state(), await second.history()]).toEqual([edit, history]);
    await call(thread);
    expect(await second.go("langgraph/importThread", { source: database, threadId: "t" })).toBe("end");
    expect(await second.values()).toEqual({ log: ["draft", "publish"] });
    const kept = history.map((entry) => ({ ...entry, story: expect.anything() }));
    expect((await second.history()).slice(0, history.length)).toEqual(kept);
    await second.go("langgraph/rewind", { checkpointId: edit.checkpointId! });
    while ((await second.go("continue")) !== "end");
    // Output has a pipe of its own, and may come after the stop.
    await second.until(() => second.printed()[0]);
    expect([await second.values(), second.printed()]).toEqual([
      { log: ["draft", "publish"], note: "mine" },
      ["publish"],
    ]);
  });

  test("opens at the graph's own interruptAfter, and at a node whose router threw", async () => {
    const { call, database } = await startApplication(language);
    const thread = { graph: "misrouted", threadId: "t" };
    await call({ ...thread, input: {} });
    const client = await debug(language, "application/graphs:misrouted", undefined, { importFrom: database });
    expect([client.first, (await client.state()).next]).toEqual(["interrupt", ["publish"]]);
    await call(thread);
    expect(await client.where("langgraph/importThread", { source: database, threadId: "t" })).toBe("exception publish");
    await client.go("langgraph/edit", { values: { note: "mended" } });
    await client.go("langgraph/applyToSource", {});
    expect(await call(thread)).toMatchObject({ values: { log: ["draft", "publish"] }, next: [], ran: ["publish"] });
  });

  test("of the functional API keeps its finished calls", async () => {
    const { call, database } = await startApplication(language);
    await call({ graph: "functional", threadId: "t", input: { n: 4 } });
    const client = await debug(language, "application/graphs:functional", undefined, { importFrom: database });
    const { notices } = await client.request("langgraph/applyToSource", { preview: true });
    expect(notices).toEqual([expect.stringContaining("will run again")]);
    expect(await client.go("langgraph/resume", { value: "yes" })).toBe("end");
    expect([await client.values(), client.printed()]).toEqual([{ doubled: 8, answer: "yes" }, []]);
  });
});

describe("a database that Python's own saver wrote", () => {
  test("reads as Python reads it, and leaves nothing beside the file", async () => {
    const expected = JSON.parse(readFileSync(join(FIXTURES, "application/python-checkpoints.expected.json"), "utf8"));
    const source = pythonDatabase();
    const bytes = readFileSync(source);
    const client = await debug(PYTHON, "application/graphs:chat", undefined, { importFrom: source, threadId: 11 });
    expect((await client.request("langgraph/sourceThreads", { source })).threads).toEqual([
      { id: "11", checkpoints: 7, updatedAt: expect.stringMatching(/^2026-12-25T15:26:10/) },
      { id: "weather-ko", checkpoints: 5, updatedAt: expect.stringMatching(/^2026-12-25T15:26:10/) },
    ]);
    for (const [threadId, checkpoints] of Object.entries(expected.threads)) {
      await client.go("langgraph/importThread", { source, threadId });
      const read = [];
      for (const { id, parentId, step, source } of await client.history()) {
        const messages = (await client.messages(id)).map(({ type, id, content, tool_calls, tool_call_id }) => {
          return { type, id, content, tool_calls: tool_calls ?? null, tool_call_id: tool_call_id ?? null };
        });
        read.push({ checkpoint_id: id, parent_checkpoint_id: parentId, step, source, messages });
      }
      expect(read).toEqual(checkpoints);
    }
    expect((await client.history()).map(({ nodes }) => nodes.join())).toEqual(["", "", "agent", "tools", "agent"]);
    expect([readdirSync(dirname(source)), readFileSync(source).equals(bytes)]).toEqual([["python.sqlite"], true]);

    const { call, database } = await startApplication(typescript);
    await call({ graph: "chat", threadId: "t", input: says("hello") });
    await expect(client.request("langgraph/importThread", { source: database, threadId: "t" })).rejects.toThrow(
      `${database} was written by LangGraph for JavaScript, and this graph is Python`,
    );
  });

  test("builds the script's own classes, writes them back as the script's, and calls nothing else that it names", async () => {
    const { call, database } = await startApplication(PYTHON);
    await call({ graph: "billing", threadId: "good", input: {} });
    const client = await debug(PYTHON, "application/graphs:billing", undefined, { importFrom: database });
    await client.go("continue");
    expect((await client.values()).note).toBe("Invoice 7");
    await client.go("langgraph/applyToSource", {});
    const saved = new Sqlite(database, { readonly: true });
    const newest = saved.prepare<[], Buffer>("SELECT checkpoint FROM checkpoints ORDER BY checkpoint_id DESC");
    expect(newest.pluck().get()!.toString()).toMatch(/__main__.Invoice/);
    saved.close();

    // As msgpack: extension 0 with ["os", "mkdir", path], which the stock serialiser would call.
    const marker = join(scratchFolder(), "called");
    const text = (content: string) => [0xd9, Buffer.byteLength(content), ...Buffer.from(content)];
    const named = [0x93, ...text("os"), ...text("mkdir"), ...text(marker)];
    const value = Buffer.from([0x91, 0xc8, named.length >> 8, named.length & 255, 0, ...named]);
    await call({ graph: "billing", threadId: "odd", input: {} });
    change(database, (file) =>
      file.prepare("UPDATE writes SET value = ? WHERE thread_id = 'odd' AND channel = 'invoice'").run(value),
    );
    await client.go("langgraph/importThread", { source: database, threadId: "odd" });
    expect([readdirSync(dirname(marker)), client.output("console")]).toEqual([[], expect.stringContaining("os.mkdir")]);
    await client.go("langgraph/edit", { values: { note: "x" } });
    const rows = await rowsOf(database);
    await expect(client.request("langgraph/applyToSource", {})).rejects.toThrow(/would lose .* os\.mkdir/);
    expect(await rowsOf(database)).toEqual(rows);
  });
});

test("keeps an application's branches, runs the launch's input after them, and refuses what it cannot import", async () => {
  const { call, database } = await startApplication(typescript);
  await call({ graph: "chat", threadId: "a", input: says("hello") });
  await call({ graph: "chat", threadId: "a", input: says("again"), from: 1 });
  await call({ graph: "approval", threadId: "b", input: {} });
  const storage = scratchFolder();
  const launch = { importFrom: database, threadId: "a", stopOnEntry: false, storage };
  const client = await debug(typescript, "application/graphs:chat", says("mine"), launch);
  expect(await client.contents()).toEqual(["hello", "again", "saw 2", "mine", "saw 4"]);
  const history = await client.history();
  expect(history.filter(({ parentId }) => parentId === history[1]!.id)).toHaveLength(2);

  const file = (name: string) => join(scratchFolder(), name);
  const text = file("notes.txt");
  writeFileSync(text, "not a database, but long enough to be taken for one".repeat(9));
  const python = pythonDatabase();
  const refusals: [string, string, string][] = [
    [python, "11", `${python} was written by LangGraph for Python, and this graph is JavaScript`],
    [text, "a", `${text} is not a LangGraph checkpoint database: it is no SQLite file`],
    [change(file("shop.db"), (db) => db.exec("CREATE TABLE orders (id)")), "a", 'it has no table "checkpoints"'],
    [join(storage, "store.sqlite"), "1", "it is the debugger's own store"],
    [file("none.sqlite"), "a", "There is no file"],
    ["graph", "a", "compiled without a checkpointer"],
    [database, "c", `There is no thread c in ${database}. Give one of these as "threadId": b, a.`],
    [database, "b", "Thread b has the keys log, and this graph has messages"],
  ];
  for (const [source, threadId, message] of refusals) {
    await expect(client.request("langgraph/importThread", { source, threadId })).rejects.toThrow(message);
  }
  change(database, (db) => db.exec("UPDATE checkpoints SET checkpoint = substr(checkpoint, 1, 20)"));
  await expect(client.request("langgraph/importThread", { source: database, threadId: "a" })).rejects.toThrow(
    `Cannot read ${database}`,
  );
  expect((await client.request("langgraph/threads")).threads).toMatchObject([{ id: "a", preview: "hello" }]);
  expect(await client.history()).toEqual(history);
  await expect(debug(typescript, "application/graphs:chat", undefined, { importFrom: database })).rejects.toThrow(
    /No thread of .* was named. Give one of these/,
  );
});
