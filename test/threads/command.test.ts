import { randomBytes } from "node:crypto";
import { copyFileSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, test, vi } from "vitest";
import { command } from "../projects/command";
import { ROOT, scratchFolder, type Client } from "../support/dap";
import { IN_PROCESS } from "../support/in-process";
import { debug, FIXTURES, TYPESCRIPT } from "../support/language";
import { startModelServer } from "../support/model-server";

const says = (content: string) => ({ messages: [{ role: "user", content }] });

function threadsIn(cwd: string, storage: string) {
  const run = (name: string, ...rest: string[]) =>
    command(ROOT, ["threads", name, `--cwd=${cwd}`, `--storage=${storage}`, ...rest]);
  const ids = async (...rest: string[]) =>
    JSON.parse((await run("list", "--json", ...rest)).stdout).threads.map(({ id }) => id);
  return { run, ids };
}

/** A colleague's copy of a fixture. */
function otherProject(file: string): string {
  const cwd = scratchFolder();
  copyFileSync(join(FIXTURES, file), join(cwd, file));
  symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"), "junction");
  return cwd;
}

async function everythingIn(client: Client) {
  const history = await client.history();
  const atEach = history.map(async ({ id }) => [
    await client.state(id),
    await client.request("langgraph/calls", { checkpointId: id }),
  ]);
  return { history, cursor: await client.state(), atEach: await Promise.all(atEach) };
}

test("without a store, nothing is listed and none is made", async () => {
  const cwd = scratchFolder();
  const { run, ids } = threadsIn(cwd, "store");
  writeFileSync(join(cwd, "notes.json"), "{}");
  const [listed, deleted, imported] = await Promise.all([
    ids(),
    run("delete", "g", "1"),
    run("import", join(cwd, "notes.json")),
  ]);
  expect([listed, deleted, imported]).toMatchObject([
    [],
    { code: 2, stderr: expect.stringContaining("No thread 1 of g is stored here") },
    { code: 2, stderr: expect.stringContaining("notes.json is not a thread file") },
  ]);
  expect(readdirSync(cwd)).toEqual(["notes.json"]);
});

test("threads are searched and named while a session is open, and deleting one frees what only it used", async () => {
  const storage = scratchFolder();
  const { run, ids } = threadsIn(FIXTURES, storage);
  const graph = "chats.ts:plain";
  const shared = { role: "user", content: "shared by both" };
  const secret = randomBytes(500_000).toString("hex");
  const input = { messages: [shared, { role: "user", content: secret }] };
  const client = await debug(IN_PROCESS, "chats:plain", input, { storage, threadId: "large", stopOnEntry: false });
  await client.go("langgraph/openThread", { threadId: "kept" });
  await client.go("langgraph/send", {
    input: { messages: [shared, { role: "user", content: 'Ärger in "서울"\n100%' }] },
  });
  const kept = await everythingIn(client);

  await run("rename", "--", graph, "kept", "--Weekly \u001b[31mreport");
  const searches = ["LARG", "weekly", 'äRGER in "서울"', "0%", "by both", "refs", "%%"];
  expect(await Promise.all(searches.map((text) => ids(`--search=${text}`)))).toEqual([
    ["large"],
    ["kept"],
    ["kept"],
    ["kept"],
    ["kept", "large"],
    [],
    [],
  ]);
  expect(await run("list")).toMatchObject({
    stdout: expect.stringMatching(/^chats.ts:plain\tkept\t.*\t3 checkpoints\t--Weekly \\u001b\[31mreport\n/),
    stderr: expect.stringMatching(/^The store takes \S+ [KM]B\.\n$/),
  });
  expect((await client.request("langgraph/threads")).threads[0]!.name).toContain("Weekly");

  const refusals = [[graph, "kept"], [graph, "large", "typo"], [graph], ["--older-than=0h"]];
  expect(await Promise.all(refusals.map((choice) => run("delete", ...choice)))).toMatchObject(
    [/is in use/, /No thread typo/, /Say which/, /delete 2 threads.* 6 checkpoints .* about \S+ [KM]B.*add --yes/].map(
      (reason) => ({ code: 2, stderr: expect.stringMatching(reason) }),
    ),
  );
  const database = new Sqlite(join(storage, "store.sqlite"));
  database.exec("UPDATE threads SET updated_at = strftime('%FT%TZ', 'now', '-15 days') WHERE id = 'large'").close();
  const files = ["store.sqlite", "store.sqlite-wal"].map((name) => join(storage, name));
  const size = () => files.reduce((sum, file) => sum + (existsSync(file) ? statSync(file).size : 0), 0);
  expect(size()).toBeGreaterThan(700_000);
  expect(await run("delete", "--older-than=2w", "--yes")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Deleted 1 thread, and freed \S+ [KM]B\.\n$/),
  });
  expect(size()).toBeLessThan(200_000);
  expect(readFileSync(files[0]!).includes(secret.slice(0, 40))).toBe(false);
  expect(await ids()).toEqual(["kept"]);
  await client.close();
  expect(await everythingIn(await debug(IN_PROCESS, "chats:plain", undefined, { storage, threadId: "kept" }))).toEqual(
    kept,
  );
});

test("a colleague opens an exported thread with its branches, subgraphs and questions, and goes on", async () => {
  const [storage, cwd] = [scratchFolder(), otherProject("flows.ts")];
  const launch = { threadId: "t", stopOnEntry: false };
  const mine = await debug(TYPESCRIPT, "flows:asksInParallel", {}, { ...launch, storage });
  await mine.rewindTo("before");
  await mine.go("langgraph/edit", { values: { n: 7 } });
  await mine.go("continue");
  const file = join(cwd, "t.json");
  await threadsIn(FIXTURES, storage).run("export", "flows.ts:asksInParallel", "t", file);
  // As an editor on Windows saves it.
  writeFileSync(
    file,
    `\ufeff${JSON.stringify(JSON.parse(readFileSync(file, "utf8")), null, 2).replaceAll("\n", "\r\n")}`,
  );

  const { run } = threadsIn(cwd, "store");
  expect(JSON.parse((await run("import", "--json", file)).stdout)).toMatchObject({
    graph: "flows.ts:asksInParallel",
    id: "t",
  });
  const theirs = await debug(TYPESCRIPT, "flows:asksInParallel", undefined, { ...launch, cwd, storage: "store" });
  // Links to source lead into the colleague's own project.
  const moved = JSON.parse(JSON.stringify(await everythingIn(mine)), (key, value) =>
    key === "path" && value === join(FIXTURES, "flows.ts") ? join(cwd, "flows.ts") : value,
  );
  expect([theirs.first, await everythingIn(theirs)]).toEqual(["interrupt", moved]);
  const answers = Object.fromEntries((await theirs.state()).interrupts.map(({ id }) => [id, "yes"]));
  expect(await theirs.go("langgraph/resumeAll", { answers })).toBe("end");
  const ended = await theirs.state();
  expect([ended.values, theirs.printed().sort()]).toMatchObject([{ n: 7 }, ["inner", "plain"]]);

  expect((await run("import", file)).stdout).toBe(
    "Imported as thread t-2 of flows.ts:asksInParallel, as t is taken.\n",
  );
  expect((await theirs.request("langgraph/threads", {})).threads).toContainEqual(
    expect.objectContaining({ id: "t-2", name: expect.stringMatching(/ \(2\)$/) }),
  );
  expect(await theirs.state()).toEqual(ended);
});

test("an exported thread has its model and tool calls, and can be given to another graph", async () => {
  const server = await startModelServer();
  const storage = scratchFolder();
  server.script({ toolCalls: [{ name: "multiply", args: { a: 2, b: 3 } }] }, "It is 6.");
  for (const [name, value] of Object.entries(server.env)) vi.stubEnv(name, value);
  const launch = { threadId: "t", stopOnEntry: false, storage };
  const client = await debug(IN_PROCESS, "chats:agent", says("2 times 3"), launch).finally(() => server.close());
  const original = await everythingIn(client);
  expect(JSON.stringify(original)).toMatch(/"kind":"model".*"kind":"tool"/);
  const { run } = threadsIn(FIXTURES, storage);
  const file = join(scratchFolder(), "t.json");
  await run("export", "chats.ts:agent", "t", file);
  await client.newThread();
  await run("delete", "chats.ts:agent", "t");
  expect((await run("import", file)).stdout).toBe("Imported as thread t of chats.ts:agent.\n");
  await client.go("langgraph/openThread", { threadId: "t" });
  expect(await everythingIn(client)).toEqual(original);
  expect((await run("import", "--graph=moved.ts:agent", file)).stdout).toBe(
    "Imported as thread t of moved.ts:agent.\n",
  );

  const elsewhere = threadsIn(scratchFolder(), "store");
  expect(await elsewhere.run("import", "--check-graph", "--json", file)).toMatchObject({
    code: 2,
    stdout: '{"missingGraph":"chats.ts:agent"}\n',
  });
  expect(await elsewhere.run("import", file)).toMatchObject({
    code: 0,
    stdout: "Imported as thread t of chats.ts:agent.\n",
    stderr: expect.stringContaining("This project has no chats.ts:agent"),
  });
});
