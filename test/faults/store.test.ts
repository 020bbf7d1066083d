/** A store that is shared, full, read-only, damaged or too new. The store is the host's, so one language shows it. */
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder, startDebugger } from "../support/dap";
import { IN_PROCESS } from "../support/in-process";
import { attributesFor, debug, FIXTURES, TYPESCRIPT } from "../support/language";
import { PYTHON } from "../support/python";

const language = { ...PYTHON, start: startDebugger };
const fileIn = (storage: string) => join(storage, "store.sqlite");

test("two sessions share a store, and on one thread the second reads until the first has gone", async () => {
  const storage = scratchFolder();
  const open = (threadId: string) =>
    debug(language, "faults:counter", { size: 100 }, { storage, threadId, recursionLimit: 200 });
  const [first, second] = await Promise.all([open("a"), open("b")]);
  expect(await Promise.all([first.go("continue"), second.go("continue")])).toEqual(["end", "end"]);
  for (const client of [first, second]) expect((await client.values()).log).toEqual([...Array(100).keys()]);

  await second.go("langgraph/openThread", { threadId: "a" });
  await second.go("stepBack");
  await expect(second.request("continue")).rejects.toThrow(/in use by another debug session/);
  await expect(second.request("langgraph/edit", { values: { size: 1 } })).rejects.toThrow(/in use/);
  await expect(second.request("langgraph/send", { input: {} })).rejects.toThrow(/in use/);
  await first.go("langgraph/send", { input: { size: 101 } });
  expect(await second.history()).toEqual(await first.history());

  first.process.kill("SIGKILL");
  await first.close();
  expect(await second.go("continue")).toBe("end");
});

test("on a full disk the step fails with the cause, and the thread goes on once a step fits", async () => {
  const thread = { storage: scratchFolder(), threadId: 1 };
  // No file may grow past 2,000 blocks, which are at most 2 MB.
  const client = startDebugger(["sh", "-c", 'ulimit -f 2000 && exec "$@"', "sh"]);
  await client.launch(
    attributesFor(language, "faults:misbehaves", { ...thread, input: { does: "numbers", size: 1e6 } }),
  );
  expect(await client.go("continue")).toBe("exception");
  expect(await client.state()).toMatchObject({
    next: ["act"],
    error: { message: expect.stringMatching(/Free some space/) },
  });
  const tooLarge = { values: { result: Array.from({ length: 1e6 }, (_, at) => -at).join() } };
  await expect(client.request("langgraph/edit", tooLarge)).rejects.toThrow(/Cannot write to .*store\.sqlite/);

  await client.go("langgraph/edit", { values: { size: 5 } });
  expect(await client.go("continue")).toBe("end");
  const history = await client.history();
  await client.close();
  const reopened = await debug(PYTHON, "faults:misbehaves", undefined, thread);
  expect(await reopened.history()).toEqual(history);
  expect((await reopened.values()).result).toEqual([0, 1, 2, 3, 4]);
});

test("a store that cannot be used is refused with the remedy, and left as it is", async () => {
  const sound = scratchFolder();
  await (await debug(IN_PROCESS, "traps:parallel", {}, { storage: sound, threadId: 1, stopOnEntry: false })).close();
  const bytes = readFileSync(fileIn(sound));
  // Root ignores permissions, unless it gives up the right to.
  const client = startDebugger(process.getuid?.() === 0 ? ["setpriv", "--bounding-set", "-dac_override"] : []);
  await client.request("initialize", { adapterID: "langgraph" });
  await client.request("configurationDone");

  const sql = (statement: string) => (file: string) => void new Sqlite(file).exec(statement).close();
  const overwritten = (start: number) => (file: string) => writeFileSync(file, Buffer.from(bytes).fill(7, start));
  function readOnly(file: string): void {
    chmodSync(file, 0o400);
    chmodSync(join(file, ".."), 0o500);
    onTestFinished(() => chmodSync(join(file, ".."), 0o700));
  }
  // The graph loads before the store opens, and a stand-in does that much sooner.
  const env = { SCRIPT_FILE: join(sound, "script.json") };
  const shape = { nodes: [], edges: [], stateKeys: ["log"] };
  const description = {
    exportName: "parallel",
    shape,
    hasCheckpointer: false,
    hasStore: false,
    files: [],
    warnings: [],
  };
  writeFileSync(env.SCRIPT_FILE, JSON.stringify({ description }));
  const standIn = { runtimeArgs: [join(FIXTURES, "fake-runner.mjs")], env };

  const faults: [(file: string) => void, RegExp][] = [
    [sql("PRAGMA user_version = 99"), /newer version of the debugger .* Update/],
    [sql("PRAGMA application_id = 1"), /another program's database/],
    [sql("DROP TABLE executions"), /is damaged .* Move it away/],
    [sql("UPDATE timeline SET record = '{'"), /is damaged .* Move it away/],
    [sql(`UPDATE blobs SET text = '"afterLoft"' WHERE text = '"afterLeft"'`), /is damaged .* Move it away/],
    [overwritten(0), /is damaged .* Move it away/],
    [overwritten(8192), /is damaged .* Move it away/],
    [(file) => writeFileSync(file, bytes.subarray(0, bytes.length / 2)), /is damaged .* Move it away/],
    [readOnly, /Cannot write to .* allow writing/],
  ];
  for (const [spoil, message] of faults) {
    const storage = scratchFolder();
    writeFileSync(fileIn(storage), bytes);
    spoil(fileIn(storage));
    const spoiled = readFileSync(fileIn(storage));
    // A store that may only be read can still be looked at.
    const input = spoil === readOnly ? {} : undefined;
    const launch = attributesFor(TYPESCRIPT, "traps:parallel", { ...standIn, storage, threadId: 1, input });
    await expect.soft(client.request("launch", launch), String(spoil)).rejects.toThrow(message);
    expect.soft(readFileSync(fileIn(storage)).equals(spoiled), String(spoil)).toBe(true);
  }
});
