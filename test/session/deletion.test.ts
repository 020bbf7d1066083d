/** Deleting threads gives their space back, and leaves the others whole. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { storeBytes } from "../../src/project/store-size";
import { lockThread } from "../../src/store/lock";
import { NO_GRAPH } from "../../src/store/schema";
import { Store } from "../../src/store/store";
import { bytesOf, clearDiscarded, deleteThreads, IMPORTING } from "../../src/store/threads/deletion";
import { text } from "../fixtures/shapes/content";
import { scratchFolder } from "../support/dap";
import { IN_PROCESS } from "../support/in-process";
import { debug } from "../support/language";
import { releasedStore, tablesOf } from "../support/released";

function opened(storage: string): Store {
  const store = new Store(storage);
  onTestFinished(() => store.close());
  return store;
}

const says = (...seeds: number[]) => ({
  messages: seeds.map((seed) => ({ role: "user", content: text(seed, 400_000) })),
});

test("in a store of the first release, beside an open session, they free what was foretold", async () => {
  const storage = releasedStore();
  const client = await debug(IN_PROCESS, "chats:plain", says(1, 2), { storage, threadId: "a", stopOnEntry: false });
  for (const [threadId, input] of [["b", says(2, 3)] as const, ["open", says(1)] as const]) {
    await client.go("langgraph/openThread", { threadId });
    await client.go("langgraph/send", { input });
  }
  const store = opened(storage);
  store.database.pragma("wal_checkpoint(TRUNCATE)");
  const [before, all] = [storeBytes(storage), store.threads()];
  const others = all.filter(({ id }) => id !== "open");
  const foretold = bytesOf(store, others);

  expect(await deleteThreads(store, all)).toEqual({ threads: others, inUse: [all[0]] });
  expect((before - storeBytes(storage)) / foretold).toBeCloseTo(1, 0.3);
  expect(foretold).toBeGreaterThan(800_000);
  expect(readFileSync(join(storage, "store.sqlite")).includes(text(2, 40))).toBe(false);
  await client.close();
  const again = await debug(IN_PROCESS, "chats:plain", undefined, { storage, threadId: "open" });
  expect((await again.contents())[0]).toBe(text(1, 400_000));
  await again.close();

  await deleteThreads(store, store.threads());
  const left = Object.entries(tablesOf(storage)).filter(([, rows]) => rows.length > 0);
  expect(left.map(([name]) => name).filter((name) => name !== "store_items")).toEqual(["sqlite_sequence"]);
});

test("what a killed deletion or import has left is not listed, and goes unless the import still runs", async () => {
  const storage = scratchFolder();
  const client = await debug(IN_PROCESS, "chats:plain", says(1), { storage, threadId: "1", stopOnEntry: false });
  await client.newThread(says(2), false);
  await client.close();
  const store = opened(storage);
  // As the first transaction of a deletion leaves the one thread, and an import the other.
  store.graphData.removeInputsOf(1);
  store.database.prepare("UPDATE threads SET graph = ?, id = iif(id = '1', key, ?)").run(NO_GRAPH, IMPORTING);
  expect(store.threads()).toEqual([]);

  const unlock = lockThread(storage, NO_GRAPH, IMPORTING);
  await clearDiscarded(store).finally(unlock);
  expect(tablesOf(storage).threads).toMatchObject([{ id: IMPORTING }]);
  await clearDiscarded(store);
  expect(tablesOf(storage)).toMatchObject({ threads: [], blobs: [], timeline: [] });
});
