/** Format 1 becomes format 2 with nothing lost. The fixtures are the first release's: never write them again. */
import { join } from "node:path";
import { expect, test } from "vitest";
import { Store } from "../../src/store/store";
import { Thread } from "../../src/store/thread";
import { importThread, readThreadFile } from "../../src/store/threads/transfer";
import { scratchFolder } from "../support/dap";
import { IN_PROCESS } from "../support/in-process";
import { debug, FIXTURES } from "../support/language";
import { releasedStore, tablesOf } from "../support/released";

/** Writes one thread's records as format 1 had them, and damages the others. */
async function asFormat1(storage: string, graph: string, threadId: string): Promise<void> {
  const store = new Store(storage);
  const thread = new Thread(store, graph, threadId);
  const { database } = store;
  database.exec("DROP TABLE turns; DROP TABLE amendments; DROP INDEX threads_of_blob; PRAGMA user_version = 1");
  database.prepare("DELETE FROM timeline WHERE thread = ?").run(thread.key);
  database.exec("UPDATE timeline SET record = '{'");
  for (const { restores, basis, ...record } of thread.checkpoints.values())
    database.prepare("INSERT INTO timeline (thread, record) VALUES (?, ?)").run(thread.key, JSON.stringify(record));
  for (const execution of thread.allExecutions())
    database.prepare("UPDATE executions SET record = ? WHERE id = ?").run(JSON.stringify(execution), execution.id);
  await store.close();
}

test("every row of the released store is kept, and each input begins a turn", async () => {
  const storage = releasedStore();
  const before = tablesOf(storage);
  const client = await debug(IN_PROCESS, "flows:asksInParallel", undefined, { storage, threadId: "waiting" });
  expect((await client.request("langgraph/turns")).turns).toMatchObject([
    { answers: [{ node: "plain", value: "yes" }] },
  ]);
  await client.close();
  const { turns, amendments, store_writes, ...after } = tablesOf(storage);
  expect(after).toEqual(before);
  const inputs = before
    .timeline!.map(({ record }) => JSON.parse(String(record)))
    .filter(({ source, outer }) => source === "input" && !outer);
  expect(turns!.map(({ id }) => id).sort()).toEqual(inputs.map(({ id }) => id).sort());
});

test("the released thread file goes on, with the launch's settings", async () => {
  const storage = scratchFolder();
  const store = new Store(storage);
  const content = readThreadFile(join(FIXTURES, "application/format-1.langgraph-thread.json"));
  const { id: threadId } = await importThread(store, { ...content, graph: "flows.ts:asksInParallel" }, FIXTURES);
  await store.close();
  const client = await debug(IN_PROCESS, "flows:asksInParallel", undefined, { storage, threadId });
  expect([(await client.request("langgraph/turns")).turns.length, (await client.history()).length]).toEqual([
    1,
    [...content.checkpoints].length,
  ]);
  const answers = Object.fromEntries((await client.state()).interrupts.map(({ id }) => [id, 1]));
  expect(await client.go("langgraph/resumeAll", { answers })).toBe("end");
  expect(await client.values()).toEqual({ log: ["top=1", "before", "deep=1"], n: 7 });
});

test("answers and undos are worked out as format 2 records them, and a damaged thread holds up no other", async () => {
  const place = { storage: scratchFolder(), threadId: "t" };
  const first = await debug(IN_PROCESS, "flows:asksInParallel", { n: 0 }, { ...place, stopOnEntry: false });
  for (const value of ["same", "same"])
    await first.go("langgraph/resume", { value, interruptId: (await first.state()).interrupts[0]!.id });
  await first.rewindTo("inner");
  await first.go("continue");
  await first.go("langgraph/resume", { value: "anew", interruptId: (await first.state()).interrupts.at(-1)!.id });
  for (const n of [1, 2]) await first.go("langgraph/edit", { values: { n } });
  await first.go("langgraph/undo");
  const { turns } = await first.request("langgraph/turns");
  await first.newThread({});
  await first.close();

  await asFormat1(place.storage, "flows.ts:asksInParallel", "t");
  const client = await debug(IN_PROCESS, "flows:asksInParallel", undefined, place);
  expect(turns[0]!.answers).toHaveLength(3);
  expect((await client.request("langgraph/turns")).turns).toEqual(
    turns.map(({ settings, fingerprint, ...turn }) => turn),
  );
  await client.go("langgraph/undo");
  expect((await client.values()).n).toBe(0);
});
