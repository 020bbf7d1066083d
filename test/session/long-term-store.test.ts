import { join } from "node:path";
import { Annotation, interrupt, type LangGraphRunnableConfig, START, StateGraph } from "@langchain/langgraph";
import { expect, onTestFinished, test } from "vitest";
import { Store } from "../../src/store/store";
import { deleteThreads } from "../../src/store/threads/deletion";
import { exportThread, importThread, readThreadFile } from "../../src/store/threads/transfer";
import { scratchFolder, type Client } from "../support/dap";
import { startInProcess } from "../support/in-process";
import { FIXTURES } from "../support/language";

const State = Annotation.Root({ by: Annotation<number> });
type Node = (state: typeof State.State, config: LangGraphRunnableConfig) => Promise<object>;
const item = (key: string) => ({ namespace: ["counts"], key });

const adds =
  (key: string, then?: () => unknown): Node =>
  async ({ by }, { store }) => {
    await store!.put(["counts"], key, { n: ((await store!.get(["counts"], key))?.value.n ?? 0) + by });
    await then?.();
    return {};
  };

const chain = (nodes: Record<string, Node>) =>
  new StateGraph(State).addSequence(nodes).addEdge(START, Object.keys(nodes)[0]!).compile();

async function open(graph: object, storage = scratchFolder()) {
  const client = startInProcess(() => ({ graph }));
  const input = { by: 1 };
  await client.launch({ graph: "flows.ts:graph", cwd: FIXTURES, storage, threadId: "one", input, stopOnEntry: false });
  return client;
}

const countsIn = (items: { key: string; value: unknown }[] = []) =>
  Object.fromEntries(items.map(({ key, value }) => [key, (value as { n: number } | null)?.n]));

async function counts(client: Client, checkpointId?: string) {
  return countsIn((await client.request("langgraph/store", { checkpointId })).items);
}

const cursor = async (client: Client) => (await client.state()).checkpointId!;

test("the store follows the branch that runs, and looking changes nothing", async () => {
  const client = await open(chain({ a: adds("a"), b: adds("b") }));
  const oldEnd = await cursor(client);
  await client.rewindTo("b");
  expect(await counts(client)).toEqual({ a: 1 });
  expect((await client.request("evaluate", { expression: "store.get(['counts'], 'b')" })).result).toBe("null");
  expect(await counts(client, oldEnd)).toEqual({ a: 1, b: 1 });

  await client.go("langgraph/edit", { values: { by: 10 } });
  await client.go("continue");
  expect(await counts(client)).toEqual({ a: 1, b: 10 });
  expect(client.output("console")).toContain("1 write taken back");

  await client.go("langgraph/rewind", { checkpointId: oldEnd });
  expect(await counts(client)).toEqual({ a: 1, b: 1 });
  await client.go("langgraph/send", { input: { by: 100 } });
  expect(await counts(client)).toEqual({ a: 101, b: 101 });
  expect(client.output("console")).toContain("1 write taken back, 1 write restored");
  await client.go("restart");
  expect(await counts(client)).toEqual({ a: 1, b: 1 });
});

test("other threads' writes stay, also when their thread is deleted or exported", async () => {
  const storage = scratchFolder();
  const client = await open(chain({ a: adds("a"), b: adds("b") }), storage);
  await client.go("langgraph/openThread", { threadId: "two" });
  await client.request("langgraph/putStoreItem", { ...item("seed"), value: { n: 7 } });
  await client.breakAt("b");
  await client.go("langgraph/send", { input: { by: 10 } });
  await client.breakAt();
  await client.go("langgraph/openThread", { threadId: "one" });
  expect(await counts(client)).toEqual({ a: 11, b: 1, seed: 7 });

  await client.rewindTo("a");
  const { items, changedSince } = await client.request("langgraph/store");
  expect([items, countsIn(changedSince)]).toEqual([[], { a: 11, seed: 7 }]);
  await client.go("continue");
  expect(await counts(client)).toEqual({ a: 12, b: 1, seed: 7 });

  const store = new Store(storage);
  onTestFinished(() => store.close());
  const two = store.threads().find(({ id }) => id === "two")!;
  const file = join(scratchFolder(), "two.json");
  await exportThread(store, two, FIXTURES, file);
  await deleteThreads(store, [two]);
  await client.rewindTo("a");
  await client.go("continue");
  expect(await counts(client)).toEqual({ a: 12, b: 1, seed: 7 });

  await importThread(store, readThreadFile(file), FIXTURES);
  await client.go("langgraph/openThread", { threadId: "two" });
  const { tasks } = await client.request("langgraph/activity");
  expect(tasks[0]!.storeOperations).toMatchObject([{ value: { n: 1 } }, { value: { n: 11 }, before: { n: 1 } }]);
  await client.close();
  await deleteThreads(store, store.threads());
  expect(store.database.prepare("SELECT * FROM store_writes").all()).toEqual([]);
  expect(countsIn(store.supplied.items(two.graph))).toEqual({ a: 12, b: 1, seed: 7 });
});

test("a failed task's writes are taken back, its sibling's stay, and so do those before a question", async () => {
  let failures = 1;
  const failsOnce = async () => {
    await new Promise((resolve) => setTimeout(resolve, 20));
    if (failures-- > 0) throw new Error("down");
  };
  const graph = new StateGraph(State)
    .addNode({ good: adds("good"), bad: adds("bad", failsOnce), asks: adds("asks", () => interrupt("Go?")) })
    .addEdge(START, "good")
    .addEdge(START, "bad")
    .addEdge(["good", "bad"], "asks")
    .compile();
  const client = await open(graph);
  expect(await counts(client)).toEqual({ good: 1, bad: 1 });
  expect(await client.go("continue")).toBe("interrupt");
  await client.go("langgraph/resume", { value: "yes" });
  expect(await counts(client)).toEqual({ good: 1, bad: 1, asks: 2 });
  const { tasks } = await client.request("langgraph/activity");
  expect(tasks[0]!.storeOperations.map(({ isRestart }) => isRestart)).toEqual([undefined, undefined, true, undefined]);

  await client.rewindTo("asks");
  await client.go("langgraph/resume", { value: "no" });
  expect(await counts(client)).toEqual({ good: 1, bad: 1, asks: 2 });
});

test("a run from inside a subgraph repeats no write of the node around it, and keeps a slower sibling's", async () => {
  const inner = chain({ first: adds("first"), second: adds("second") });
  let innerHasEnded: () => void;
  const innerEnd = new Promise<void>((resolve) => (innerHasEnded = resolve));
  const graph = new StateGraph(State)
    .addNode("outer", async (state, config) => {
      await adds("before")(state, config);
      await inner.invoke(state);
      innerHasEnded();
      return adds("after")(state, config);
    })
    .addNode("slow", async (state, config) => (await innerEnd, adds("slow")(state, config)))
    .addEdge(START, "outer")
    .addEdge(START, "slow")
    .compile();
  const client = await open(graph);
  await client.rewindTo("second");
  expect(await counts(client)).toEqual({ before: 1, first: 1 });
  await client.go("continue");
  expect(await counts(client)).toEqual({ before: 1, first: 1, second: 1, after: 1, slow: 1 });
});

test("an edit of an item is a checkpoint: a held run, Undo and the other branches are without it", async () => {
  const client = await open(chain({ a: adds("a"), b: adds("a") }));
  await client.breakAt("b");
  await client.go("langgraph/send", { input: { by: 1 } });
  const held = await cursor(client);
  expect(await client.go("langgraph/putStoreItem", { ...item("a"), value: { n: 50 } })).toBe("goto");
  expect([await counts(client), await counts(client, held)]).toEqual([{ a: 50 }, { a: 3 }]);
  await client.go("langgraph/deleteStoreItem", item("a"));
  expect(await counts(client)).toEqual({});
  await expect(client.request("langgraph/deleteStoreItem", item("a"))).rejects.toThrow('no item "counts/a"');
  const dotted = { namespace: ["a.b"], key: "c", value: {} };
  await expect(client.request("langgraph/putStoreItem", dotted)).rejects.toThrow('does not take "a.b"');
  await client.go("langgraph/undo");
  const edited = await cursor(client);
  expect(await counts(client)).toEqual({ a: 50 });

  await client.go("langgraph/rewind", { checkpointId: held });
  await client.go("continue");
  const end = await cursor(client);
  expect(await counts(client)).toEqual({ a: 4 });
  await client.go("langgraph/rewind", { checkpointId: edited });
  await client.go("langgraph/putStoreItem", { ...item("other"), value: { n: 9 } });
  expect([await counts(client), await counts(client, end)]).toEqual([{ a: 50, other: 9 }, { a: 4 }]);
  await client.go("continue");
  expect(await counts(client)).toEqual({ a: 51, other: 9 });
});

test("events show while their task runs, also the last of a burst", async () => {
  let finish: () => void;
  const finished = new Promise<void>((resolve) => (finish = resolve));
  const work: Node = async ({ by }, { writer }) => {
    if (by === 1) return {};
    for (let done = 1; done <= by; done++) writer!(`${done} done`);
    return finished.then(() => ({}));
  };
  const client = await open(chain({ work }));
  const ended = client.go("langgraph/send", { input: { by: 500 } });
  await client.until(() =>
    client.bodies<{ text: string }>("langgraph/progress").find(({ text }) => text === "500 done"),
  );
  expect((await client.state()).tasks).toMatchObject([{ status: "running", events: 500 }]);
  const { tasks } = await client.request("langgraph/activity", { pending: true });
  expect(tasks[0]!.events.at(-1)).toEqual({ index: 499, data: "500 done" });
  finish!();
  expect(await ended).toBe("end");
});
