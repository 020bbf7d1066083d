/** A command is carried out once, where it was made, or it is refused and changes nothing. */
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { DebugProtocol } from "@vscode/debugprotocol";
import { Annotation, START, StateGraph } from "@langchain/langgraph";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test, vi } from "vitest";
import { Debugger } from "../../src/session/debugger";
import { perform } from "../../src/session/operations";
import { Database } from "../../src/store/database";
import { HostLink } from "../../src/runner/node/link/host-link";
import { Store } from "../../src/store/store";
import { renameThread } from "../../src/store/threads/manage";
import { scratchFolder, type Client } from "../support/dap";
import { IN_PROCESS, inProcessLink, startInProcess } from "../support/in-process";
import { attributesFor, debug } from "../support/language";

const status = (client: Client) => client.request("langgraph/status");
const codeOf = (request: Promise<unknown>) =>
  request.then(
    () => "done",
    ({ code }) => code,
  );

function gatedGraph() {
  const builder = new StateGraph(Annotation.Root({ n: Annotation<number> }));
  builder.addSequence(["a", "b"].map((name) => [name, () => (console.log(name), {})])).addEdge(START, "a");
  return { line: builder.compile({ interruptBefore: ["a", "b"] }) };
}

async function twoGates() {
  const client = startInProcess(gatedGraph);
  await client.launch(attributesFor(IN_PROCESS, "flows:line", { input: {}, stopOnEntry: false }));
  return client;
}

test("two approvals that are sent together pass one gate", async () => {
  const client = await twoGates();
  expect(await Promise.all([codeOf(client.request("continue")), codeOf(client.request("continue"))])).toEqual([
    "done",
    "running",
  ]);
  await client.stopped();
  expect(client.printed()).toEqual(["a"]);
});

test("a command that waits in the queue until the run has stopped again is not meant for that stop", async () => {
  let onStop = () => {};
  const session = new Debugger(inProcessLink(gatedGraph).link, ({ name }) => name === "stopped" && onStop());
  onTestFinished(() => session.close());
  const nextStop = () => new Promise<void>((resolve) => (onStop = resolve));
  await perform(session, "launch", attributesFor(IN_PROCESS, "flows:line", { input: {}, stopOnEntry: false }));
  await Promise.all([nextStop(), perform(session, "configurationDone", {})]);

  const untilStopped = async () => {
    while (session.status().phase === "running") await sleep(5);
  };
  const requests = [perform(session, "continue", {}), session.inTurn(untilStopped), perform(session, "continue", {})];
  expect(await Promise.all(requests.map(codeOf))).toEqual(["done", "done", "running"]);
});

test("an approval that names its stop is refused at the next, but holds through a reload", async () => {
  const client = await twoGates();
  const { stopId } = await status(client);
  await client.go("langgraph/reload", {});
  expect(await status(client)).toMatchObject({ stopId, reason: "interrupt", cause: "reload" });
  await client.go("continue", { stopId });
  expect(await codeOf(client.request("continue", { stopId }))).toBe("moved-on");
  expect(client.printed()).toEqual(["a"]);
});

test("an edit is refused at another checkpoint than its own, from a panel or the Variables view", async () => {
  const client = await debug(IN_PROCESS, "flows:line", { n: 1 });
  await client.go("next");
  const checkpointId = (await client.state()).checkpointId!;
  const { scopes } = await client.request("scopes", { frameId: 1 });
  const { variablesReference } = (scopes as DebugProtocol.Scope[])[0]!;
  const setN = (value: string) => client.request("setVariable", { variablesReference, name: "n", value });
  await client.go("stepBack");
  expect(await codeOf(client.request("langgraph/setValue", { path: ["n"], value: 2, checkpointId }))).toBe("moved-on");
  expect(await codeOf(setN("2"))).toBe("moved-on");
  expect((await client.history()).filter(({ source }) => source === "update")).toEqual([]);

  await client.go("langgraph/rewind", { checkpointId });
  await setN("2");
  await setN("3");
  expect((await client.values()).n).toBe(3);
});

test("only a stop that the user waits for may take the focus", async () => {
  const client = await debug(IN_PROCESS, "flows:line", {});
  await client.go("next");
  await client.go("langgraph/edit", { values: { n: 1 } });
  await client.go("langgraph/reload", {});
  await client.go("stepBack");
  await client.go("next");
  client.crash();
  await client.stopped();
  expect(client.bodies("stopped").map(({ cause, preserveFocusHint }) => `${cause} ${preserveFocusHint}`)).toEqual([
    "run false",
    "run false",
    "edit true",
    "reload true",
    "move false",
    "run false",
    "exit true",
  ]);
});

test("a request's events follow its response, also when requests come together", async () => {
  const client = await debug(IN_PROCESS, "flows:line", {});
  const stopsAtResponse = (n: number) =>
    client.request("langgraph/edit", { values: { n } }).then(() => client.bodies("stopped").length);
  expect(await Promise.all([1, 2, 3].map(stopsAtResponse))).toEqual([1, 2, 3]);
});

test.each(["a refused undo", "a refused edit", "an edit that the disk refuses"])(
  "after %s a held run is whole",
  async (refusal) => {
    const client = await debug(IN_PROCESS, "flows:throws", { n: 0 });
    if (refusal.includes("disk")) {
      vi.spyOn(Store.prototype, "write").mockImplementationOnce(function (this: Store, work) {
        return this.write(async () => (await work(), Promise.reject(new Error("full"))));
      });
    }
    const values = refusal.includes("disk") ? { n: 1 } : { nope: 1 };
    await expect(
      client.request(refusal.includes("undo") ? "langgraph/undo" : "langgraph/edit", { values }),
    ).rejects.toThrow(/not at an edit|no key|full/);
    vi.restoreAllMocks();

    expect(await client.go("next")).toBe("exception");
    expect(await client.state()).toMatchObject({ next: ["risky"], error: { message: "n is zero" } });
    await client.go("continue");
    expect(client.printed()).toEqual(["safe", "risky", "risky"]);
  },
);

test("a refused send or restart leaves the settings as they were", async () => {
  const client = await debug(IN_PROCESS, "flows:settings", {}, { configurable: { user: "mina" }, stopOnEntry: false });
  const other = { input: [], configurable: { user: "other" } };
  await expect(client.request("langgraph/send", other)).rejects.toThrow("must be a JSON object");
  await expect(client.request("restart", { arguments: { graph: "same", ...other } })).rejects.toThrow("JSON object");
  await client.go("langgraph/send", { input: {} });
  expect((await client.values()).log).toEqual([null, "mina", null, "mina"]);
  await client.go("restart");
  expect((await client.values()).log).toEqual([null, "mina"]);
});

test("undo goes back through the edits, and then is refused", async () => {
  const client = await debug(IN_PROCESS, "flows:line", { n: 0 });
  const seen = [];
  for (const move of [1, 2, "undo", 3, "undo", "undo"]) {
    await (move === "undo" ? client.go("langgraph/undo") : client.go("langgraph/edit", { values: { n: move } }));
    seen.push((await client.values()).n);
  }
  expect([seen, (await status(client)).canUndo]).toEqual([[1, 2, 1, 3, 1, 0], false]);
  expect(await codeOf(client.request("langgraph/undo"))).toBe("nothing-to-undo");
});

test("after a crash, watches and Continue share one new runner", async () => {
  const client = await debug(IN_PROCESS, "flows:line", {});
  await client.go("langgraph/edit", { values: { n: 4 } });
  client.crash();
  await client.stopped();
  const watches = [1, 2, 3].map(() => client.request("evaluate", { expression: "state.n" }));
  expect(await client.go("continue")).toBe("end");
  expect(await Promise.all(watches)).toMatchObject([{ result: "4" }, { result: "4" }, { result: "4" }]);
  expect([client.runnersStarted, await client.values()]).toEqual([2, { n: 4, log: ["a", "b", "c"] }]);
});

test("a store that fails again while its failure is handled stops the run, and the session lives", async () => {
  const client = await debug(IN_PROCESS, "flows:slowLoop", { n: 0 });
  await client.request("continue");
  vi.spyOn(Database.prototype, "prepare").mockImplementation(() => {
    throw new Error("the disk is gone");
  });
  const stop = await client.stopped();
  vi.restoreAllMocks();
  expect(stop).toMatchObject({ reason: "exception", text: "the disk is gone" });
  expect(await client.go("next")).toBe("step");
});

test("a rename shows in the status of the session that writes the thread, and no lock file is left", async () => {
  const storage = scratchFolder();
  const client = await debug(IN_PROCESS, "flows:line", {}, { storage, threadId: "t" });
  const store = new Store(storage);
  await renameThread(store, { graph: "flows.ts:line", id: "t" }, "Mine");
  await store.close();
  expect([(await status(client)).threadName, readdirSync(join(storage, "locks")).length]).toEqual(["Mine", 1]);
  await client.newThread({});
  for (const left of ["0".repeat(32), "the-users.lock"]) writeFileSync(join(storage, "locks", left), "");
  await client.close();
  expect(readdirSync(join(storage, "locks"))).toEqual(["the-users.lock"]);
});

test("while another process has the store, the run is held before the wait begins, and then goes on", async () => {
  const storage = scratchFolder();
  const client = await debug(IN_PROCESS, "shapes/graphs:growingText", { size: 20 }, { storage });
  await client.request("continue", {});
  const holder = new Sqlite(join(storage, "store.sqlite")).exec("BEGIN IMMEDIATE");
  const hold = vi.spyOn(HostLink.prototype, "hold").mockImplementation(function (this: HostLink, holds) {
    hold.mockRestore();
    this.hold(holds);
    if (holds.everywhere) holder.close();
  });
  onTestFinished(() => void vi.restoreAllMocks());
  expect((await client.stopped()).reason).toBe("end");
  expect(holder.open).toBe(false);
  expect((await client.values()).count).toBe(20);
});

test("a store that another process holds is called busy", async () => {
  const store = new Store(scratchFolder());
  const holder = new Sqlite(store.database.file).exec("BEGIN IMMEDIATE");
  store.database.pragma("busy_timeout = 10");
  await expect(store.write(() => {})).rejects.toThrow(/store.sqlite is busy.*try again/);
  holder.close();
  await store.close();
});
