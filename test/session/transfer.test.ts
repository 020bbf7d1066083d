/** A thread goes to a file and back, whole or not at all, and the file's size follows what is new. */
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import type { Json } from "../../src/protocol/values";
import { Store } from "../../src/store/store";
import { exportThread, importThread, readThreadFile } from "../../src/store/threads/transfer";
import { base64, text } from "../fixtures/shapes/content";
import { scratchFolder } from "../support/dap";
import { IN_PROCESS } from "../support/in-process";
import { withKeys } from "../support/json";
import { debug, FIXTURES } from "../support/language";
import { tablesOf } from "../support/released";

function opened(storage = scratchFolder()): Store {
  const store = new Store(storage);
  onTestFinished(() => store.close());
  return store;
}

async function recorded(graph: string, input: Json, rest = {}) {
  const launch = { storage: scratchFolder(), threadId: "t", stopOnEntry: false, recursionLimit: 200, ...rest };
  return { client: await debug(IN_PROCESS, graph, input, launch), store: opened(launch.storage) };
}

async function exported(store: Store, file = join(scratchFolder(), "t.json"), signal?: AbortSignal): Promise<string> {
  await exportThread(store, store.threads()[0]!, FIXTURES, file, signal);
  return file;
}

const rowsIn = (store: Store) => [...store.checkpoints.rowsOf("1")];

test("a file that a tool has reformatted imports as the clean one, and its records do not repeat an answer", async () => {
  const answer = { z: base64(1, 200_000), a: "\ufeffcsv \ud800 😀", $lg: "list", 2: 1e21 };
  const context = { z: text(2), a: 1 };
  const { client, store } = await recorded("flows:asksInParallel", { n: 7 }, { context });
  for (const value of [answer, answer])
    await client.go("langgraph/resume", { value, interruptId: (await client.state()).interrupts[0]!.id });
  const file = await exported(store);
  const clean = readFileSync(file, "utf8");
  // The answer, and the two entries of the log that quote it.
  expect(clean.length).toBeLessThan(3.5 * answer.z.length);

  const turnsOf = async ({ folder }: Store) => {
    const reader = await debug(IN_PROCESS, "flows:asksInParallel", undefined, { storage: folder, threadId: "t" });
    return JSON.stringify([await reader.request("langgraph/turns"), await reader.values()]);
  };
  const sorted = withKeys(clean, (keys) => keys.sort());
  const reversed = withKeys(clean, (keys) => keys.reverse());
  for (const saved of [`\ufeff${sorted.replaceAll("\n", "\r\n")}`, Buffer.from(`\ufeff${reversed}`, "utf16le")]) {
    writeFileSync(file, saved);
    const copy = opened();
    await importThread(copy, readThreadFile(file), FIXTURES);
    expect(await turnsOf(copy)).toBe(await turnsOf(store));
    expect(readFileSync(await exported(copy), "utf8")).toBe(clean);
  }
  writeFileSync(file, reversed.slice(0, 150_000));
  expect(() => readThreadFile(file)).toThrow("is damaged (it is cut short");
});

test("ten times the nodes make about ten times the file, and its rows come back as they were", async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  const sizes: number[] = [];
  for (const size of [10, 100]) {
    vi.stubEnv("CHAIN_LENGTH", String(size));
    const { store } = await recorded("shapes/graphs:chain", { size });
    const [file, copy] = [await exported(store), opened()];
    sizes.push(statSync(file).size);
    await importThread(copy, readThreadFile(file), FIXTURES);
    const { threadId, ...last } = (await store.checkpoints.read({ threadId: "1", namespace: "" }))!;
    expect([rowsIn(copy), rowsIn(copy).at(-1)]).toEqual([rowsIn(store), last]);
  }
  expect(sizes[1]! / sizes[0]!).toBeLessThan(11);
});

test("an export that fails leaves the old file, and an import that fails leaves no row", async () => {
  const { store } = await recorded("shapes/graphs:files", { size: 3 });
  const folder = scratchFolder();
  const file = await exported(store, join(folder, "t.json"));
  const before = readFileSync(file, "utf8");
  await expect(exported(store, file, AbortSignal.abort())).rejects.toThrow("was stopped");
  store.database.exec("UPDATE blobs SET text = '0' WHERE key = (SELECT max(key) FROM blobs)");
  await expect(exported(store, file)).rejects.toThrow("a value has changed");
  await expect(exported(store, join(folder, "no", "t.json"))).rejects.toThrow(/Cannot write .*t\.json \(ENOENT[^']*$/);
  expect([readdirSync(folder), readFileSync(file, "utf8")]).toEqual([["t.json"], before]);

  const copy = opened();
  copy.database.exec(
    "CREATE TEMP TRIGGER full BEFORE UPDATE OF graph ON threads WHEN new.graph != '' BEGIN SELECT RAISE(ABORT, 'full'); END",
  );
  await expect(importThread(copy, readThreadFile(file), FIXTURES)).rejects.toThrow("full");
  expect(tablesOf(copy.folder)).toMatchObject({ threads: [], blobs: [], timeline: [], checkpoints: [], writes: [] });
});
