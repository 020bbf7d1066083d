/** What the records around the values cost: each follows what is new in it. */
import { randomBytes } from "node:crypto";
import { statSync } from "node:fs";
import { join } from "node:path";
import { Annotation, END, interrupt, Send, START, StateGraph } from "@langchain/langgraph";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import type { HistoryEntry } from "../../src/protocol/client/history";
import type { LaunchAttributes } from "../../src/protocol/client/launch";
import type { Json } from "../../src/protocol/values";
import type { Execution } from "../../src/store/records";
import { Store } from "../../src/store/store";
import { Thread } from "../../src/store/thread";
import { deleteThreads } from "../../src/store/threads/deletion";
import { scratchFolder } from "../support/dap";
import { IN_PROCESS, startInProcess } from "../support/in-process";
import { debug } from "../support/language";

const GRAPH = "shown.ts:graph";

const open = (graph: unknown, input: Json | undefined, rest: Partial<LaunchAttributes>) =>
  debug({ ...IN_PROCESS, start: () => startInProcess(() => ({ graph })) }, "shown:graph", input, {
    stopOnEntry: false,
    threadId: "t",
    recursionLimit: 1000,
    ...rest,
  });

function sumOf(storage: string, sql: string): number {
  const database = new Sqlite(join(storage, "store.sqlite"));
  const sum = database.prepare(sql).pluck().get() as number;
  database.close();
  return sum;
}

const rowBytes = (storage: string) => sumOf(storage, "SELECT sum(payload) FROM dbstat WHERE name NOT LIKE '%blobs%'");
const allBytes = (storage: string) => sumOf(storage, "SELECT sum(payload) FROM dbstat");

test("a step's rows stay small in a long chain with a wide state, and every checkpoint is read back and run from", async () => {
  const keys = Array.from({ length: 120 }, (_, at) => `key${at}`);
  const counter = () => Annotation<number>({ reducer: (old, more) => old + more, default: () => 0 });
  const graph = new StateGraph(Annotation.Root(Object.fromEntries(keys.map((key) => [key, counter()]))))
    .addSequence(Object.fromEntries(keys.map((key, at) => [`node${at}`, () => ({ [key]: 1 })])))
    .addEdge(START, "node0")
    .compile();
  const after = (steps: number) => keys.map((key, at) => [key, Number(at < steps)]);
  const storage = scratchFolder();
  const first = await open(graph, {}, { storage });
  expect(statSync(join(storage, "store.sqlite-wal")).size).toBe(0);
  // The first checkpoint and the schema come once.
  expect((rowBytes(storage) - 25_000) / keys.length).toBeLessThan(1200);
  const history = await first.history();
  await first.close();

  const client = await open(graph, undefined, { storage });
  expect(await client.history()).toEqual(history);
  for (const steps of [119, 1, 61, 60, 100]) {
    await client.go("langgraph/rewind", { checkpointId: history[steps + 1]!.id });
    expect(Object.entries(await client.values())).toEqual(after(steps));
  }
  expect(await client.go("continue")).toBe("end");
  expect(Object.entries(await client.values())).toEqual(after(keys.length));
});

test("a wide step is not written again for each task, call and subgraph, and is read back as it stands", async () => {
  const store = new Store(scratchFolder());
  onTestFinished(() => store.close());
  const count = "BEGIN UPDATE written SET characters = characters + length(new.record); END";
  store.database.exec(`
    CREATE TEMP TABLE written AS SELECT 0 AS characters;
    CREATE TEMP TRIGGER amended AFTER INSERT ON amendments ${count};
    CREATE TEMP TRIGGER rewritten AFTER UPDATE ON executions ${count}`);
  const thread = new Thread(store, GRAPH, "t");
  onTestFinished(() => thread.release());
  const execution: Execution = { id: "step", checkpointId: "step", tasks: [], inner: {} };
  await thread.write(() => thread.addExecution(execution));
  for (let at = 0; at < 300; at++) {
    await thread.write(() => {
      const task = { id: `task${at}`, name: "work", triggers: [], status: "pending" as const };
      execution.tasks.push(task);
      thread.touch(execution, { task });
      execution.inner![`work:${at}`] = { executionId: `inner${at}`, taskId: task.id };
      thread.touch(execution, { namespace: `work:${at}` });
      const [caller, earlier] = [execution.tasks[0]!, execution.tasks[at >> 1]!];
      (caller.calls ??= []).push(`call${at}`);
      thread.touch(execution, { task: caller, callId: `call${at}` });
      earlier.status = "done";
      thread.touch(execution, { task: earlier });
    });
    if (at % 37 === 0) expect(new Thread(store, GRAPH, "t").execution("step")).toEqual(execution);
  }
  const { characters } = store.database.prepare<{ characters: number }>("SELECT * FROM written").get()!;
  expect(characters).toBeLessThan(8 * JSON.stringify(execution).length);
});

test("a client is told once of a wide step whose tasks ask one after the other", async () => {
  const log = Annotation<string[]>({ reducer: (all, more) => all.concat(more), default: () => [] });
  const items = Array.from({ length: 40 }, (_, item) => item);
  const graph = new StateGraph(Annotation.Root({ item: Annotation<number>, log }))
    .addNode("ask", async ({ item }) => {
      await new Promise((resolve) => setTimeout(resolve, item * 3));
      return { log: [interrupt(item)] };
    })
    .addConditionalEdges(START, () => items.map((item) => new Send("ask", { item })), ["ask"])
    .compile();
  const client = await open(graph, {}, { storage: scratchFolder() });
  expect(
    client.bodies<HistoryEntry>("langgraph/checkpointChanged").map(({ story }) => story.unfinished?.nodes.length),
  ).toEqual([40]);
});

test("an image that is sent, given as an answer and put in the long-term store is stored once", async () => {
  const image = `data:image/png;base64,${randomBytes(300_000).toString("base64")}`;
  const graph = new StateGraph(Annotation.Root({ image: Annotation<string>, seen: Annotation<boolean> }))
    .addNode("keep", async (state, { store }) => {
      const seen = interrupt("Which?").image === state.image;
      await store!.put(["pictures"], "last", { image: state.image });
      return { seen };
    })
    .addEdge(START, "keep")
    .addEdge("keep", END)
    .compile();
  const storage = scratchFolder();
  const first = await open(graph, { image }, { storage, context: { image } });
  await first.go("langgraph/resume", { value: { image, $lg: "list" } });
  expect((await first.values()).seen).toBe(true);
  await first.close();
  expect(allBytes(storage)).toBeLessThan(1.1 * image.length);

  const second = await open(graph, undefined, { storage });
  expect((await second.request("langgraph/turns")).turns).toMatchObject([
    { settings: { context: { image } }, answers: [{ value: { image, $lg: "list" } }] },
  ]);
  await second.close();

  const store = new Store(storage);
  onTestFinished(() => store.close());
  await deleteThreads(store, store.threads());
  const [item] = store.supplied.items(GRAPH);
  expect(item!.value).toEqual({ image });
  await store.write(() => store.supplied.write(GRAPH, { ...item!, value: null }));
  expect(sumOf(storage, "SELECT count(*) FROM blobs")).toBe(0);
});

test("a large recent input is cut in the form, and given whole when it is chosen", async () => {
  const graph = new StateGraph(Annotation.Root({ files: Annotation<Record<string, string>> }))
    .addNode("read", () => ({}))
    .addEdge(START, "read")
    .compile();
  const input = { files: Object.fromEntries(Array.from({ length: 100 }, (_, at) => [`f${at}`, "word ".repeat(200)])) };
  const client = await open(graph, input, { storage: scratchFolder() });
  await client.go("langgraph/send", { input: { files: {} }, stopOnEntry: false });
  const { recentInputs, abbreviatedInputs } = await client.request("langgraph/inputForm");
  expect(JSON.stringify(recentInputs).length).toBeLessThan(3000);
  expect(abbreviatedInputs).toEqual({ 1: { id: expect.any(String), isCut: true } });
  expect(await client.request("langgraph/recentInput", { id: abbreviatedInputs![1]!.id })).toEqual({ input });
  await expect(client.request("langgraph/recentInput", { id: "other" })).rejects.toThrow("no longer among");
});
