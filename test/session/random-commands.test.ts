/**
 * Random commands, also two at once, with reloads and crashes between them. A refusal changes nothing, no node runs
 * unasked or twice, a target has one runner, and every request is answered.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Annotation, interrupt, type LangGraphRunnableConfig, Send, START, StateGraph } from "@langchain/langgraph";
import fc from "fast-check";
import { expect, test } from "vitest";
import { countOf, SEED } from "../properties/settings";
import { scratchFolder } from "../support/dap";
import { InProcess } from "../support/in-process";
import { tablesOf } from "../support/released";

/** The host gives a runner's last messages some turns of the event loop. */
const CRASH_MS = 15;

const State = Annotation.Root({
  log: Annotation<string[]>({ reducer: (a, b) => a.concat(b), default: () => [] }),
  n: Annotation<number>,
});

/** `first`, then a subgraph that asks beside two Sends and a node that throws while `n` is 0, then an approval. */
function build(finished: (task: string) => void) {
  const node =
    (name: string, work?: (state: typeof State.State) => unknown) =>
    async (state: typeof State.State, config: LangGraphRunnableConfig) => {
      await work?.(state);
      finished(`${name} ${config.metadata?.langgraph_checkpoint_ns} choice ${config.configurable?.choice}`);
      return { log: [name] };
    };
  const sub = new StateGraph(Annotation.Root({ log: State.spec.log }))
    .addSequence({ s1: node("s1"), asks: node("asks", () => interrupt("Go on?")) })
    .addEdge(START, "s1");
  const risky = node("risky", async ({ n }) => {
    // LangGraph drops the result of a node that ends in the same tick as another throws.
    await sleep(2);
    if (n === 0) throw new Error("n is zero");
  });
  return new StateGraph(State)
    .addNode("first", node("first"))
    .addNode("sub", sub.compile())
    .addNode("sent", node("sent"))
    .addNode("risky", risky)
    .addNode("safe", node("safe"))
    .addNode("last", node("last"))
    .addEdge(START, "first")
    .addConditionalEdges("first", () => ["sub", new Send("sent", {}), new Send("sent", {})], ["sub", "sent"])
    .addEdge("sub", "risky")
    .addEdge("sub", "safe")
    .addEdge(["risky", "safe"], "last")
    .compile({ interruptBefore: ["last"] });
}

type Request = [command: string, args?: object];
interface View {
  stopId: number;
  ids: string[];
  choice: number;
}

const RUNNING: Record<string, (view: View) => Request> = {
  continue: () => ["continue"],
  next: () => ["next"],
  stepIn: () => ["stepIn"],
  stepOut: () => ["stepOut"],
  namedStep: ({ stopId }) => ["next", { stopId }],
  resume: () => ["langgraph/resume", { value: "yes" }],
  askAgain: () => ["langgraph/askAgain"],
  send: ({ choice }) => [
    "langgraph/send",
    { input: { n: choice % 2 }, stopOnEntry: choice % 4 < 2, configurable: { choice } },
  ],
  sendAsBefore: () => ["langgraph/send", { input: { n: 1 } }],
  restart: () => ["restart"],
};
const OTHERS: Record<string, (view: View) => Request> = {
  edit: ({ choice }) => ["langgraph/edit", { values: { n: choice % 3 } }],
  editLog: () => ["langgraph/edit", { values: { log: [] } }],
  undo: () => ["langgraph/undo"],
  route: () => ["langgraph/route", { next: ["first"] }],
  askRouter: () => ["langgraph/askRouter"],
  stepBack: () => ["stepBack"],
  rewind: ({ ids, choice }) => ["langgraph/rewind", { checkpointId: ids[choice % ids.length] ?? "none" }],
  reopen: () => ["langgraph/openThread", { threadId: "t" }],
  reload: () => ["langgraph/reload"],
  reloadIfChanged: () => ["langgraph/reload", { ifChanged: true }],
  pause: () => ["pause"],
  watch: () => ["evaluate", { expression: "state.log" }],
  lateStep: ({ stopId }) => ["continue", { stopId: stopId - 1 }],
  badEdit: () => ["langgraph/edit", { values: { n: 1, nope: 1 } }],
  badSend: () => ["langgraph/send", { input: [], configurable: { choice: -1 } }],
  badAnswer: () => ["langgraph/resume", { value: 1, interruptId: "nope" }],
};
const REQUESTS = { ...RUNNING, ...OTHERS };
/** After these the user has asked for a step to be run again, or for another. */
const BRANCHING = ["send", "sendAsBefore", "restart", "route", "stepBack", "rewind"];

const name = fc.oneof(
  fc.constantFrom("continue", "next", "stepIn", "resume"),
  fc.constantFrom(...Object.keys(REQUESTS)),
);
const moves = fc.array(
  fc.record({
    before: fc.constantFrom("", "", "", "", "", "crash", "save"),
    /** Some milliseconds after the requests are sent. */
    during: fc.constantFrom("", "", "", "", "", "", "crash", "save"),
    names: fc.array(name, { minLength: 1, maxLength: 2 }),
    choice: fc.nat(999),
  }),
  { minLength: 8, maxLength: 25, size: "max" },
);

/** All that a client can see, and all that is on disk. */
async function snapshot(client: InProcess, storage: string) {
  // A refused command may have found the code changed or its runner gone, and says so.
  const { code, notices, ...status } = await client.request("langgraph/status");
  return {
    status,
    disk: tablesOf(storage),
    state: await client.state(),
    form: await client.request("langgraph/inputForm"),
  };
}

async function settled(client: InProcess) {
  for (;;) {
    const status = await client.request("langgraph/status");
    const shown = client.bodies("langgraph/status").at(-1);
    if (status.phase !== "running" && status.code !== "loading" && shown?.stopId === status.stopId) return status;
    await sleep(1);
  }
}

test(`random commands, seed ${SEED}`, { timeout: 120_000 + countOf(0) * 2000 }, async () => {
  const cwd = scratchFolder();
  let cases = 0;
  const seen = new Set<string>();
  const property = fc.asyncProperty(moves, async (moves) => {
    const storage = join(cwd, `store-${cases++}`);
    let saves = 0;
    const save = () => writeFileSync(join(cwd, "graph.ts"), `// ${saves++}`);
    save();
    let finished: string[] = [];
    const client = new InProcess(() => ({ graph: build((task) => finished.push(task)) }));
    try {
      await client.launch({ graph: "graph.ts:graph", cwd, storage, threadId: "t", input: { n: 0 } });
      for (const { before, during, names, choice } of moves) {
        if (before === "save") save();
        if (before === "crash") await (client.crash(), sleep(CRASH_MS));
        const { stopId, cursorId, tipId } = await settled(client);
        // Running from anywhere else is a new branch, on which every node runs anew.
        if (cursorId !== tipId || names.some((each) => BRANCHING.includes(each))) finished = [];
        const view = { stopId, choice, ids: (await client.history()).map(({ id }) => id) };
        const was = {
          seen: await snapshot(client, storage),
          finished: finished.length,
          runs: client.bodies("continued").length,
        };

        const started = client.runnersStarted;
        const trouble = sleep(choice % 8).then(() =>
          during === "crash" ? client.crash() : during === "save" && save(),
        );
        const outcomes = await Promise.all(
          names.map((each) =>
            client.request(...REQUESTS[each]!(view)).then(
              () => "done",
              ({ code }) => String(code),
            ),
          ),
        );
        await trouble;
        if (during === "crash") await sleep(CRASH_MS);
        const { reason } = await settled(client);
        for (const each of [...outcomes, reason!]) seen.add(each);

        const runs = names.filter((each, index) => each in RUNNING && outcomes[index] === "done");
        expect(outcomes).not.toContain("internal");
        if (!outcomes.includes("done") && during !== "crash") expect(await snapshot(client, storage)).toEqual(was.seen);
        // A crash takes with it the results that had not yet been sent.
        if (during === "crash") finished = runs.length > 0 ? [] : finished;
        expect(client.bodies("continued").length - was.runs).toBeLessThanOrEqual(runs.length);
        if (runs.length === 0) expect(finished).toHaveLength(was.finished);
        if (!names.includes("restart")) {
          expect(client.bodies("continued").length - was.runs).toBeLessThanOrEqual(1);
          expect([...new Set(finished)]).toEqual(finished);
        } else finished = [];
        // The old runner stays while a new one loads.
        expect([client.linked.runners.size <= 1, client.linked.counts.mostAtOnce <= 2]).toEqual([true, true]);
        const loads = names.filter((each) => ["reload", "restart"].includes(each)).length;
        expect(client.runnersStarted - started).toBeLessThanOrEqual(
          Math.max(1, loads) + (loads ? 1 : 0) + (during ? 1 : 0),
        );
        const failures = client
          .bodies("stopped")
          .filter(({ reason }) => reason !== "interrupt")
          .flatMap(({ text }) => text ?? []);
        expect(finished.filter((task) => task.includes("choice -1"))).toEqual([]);
        expect(failures.filter((text) => !/n is zero|was killed/.test(String(text)))).toEqual([]);
      }
    } finally {
      await client.close();
    }
    expect(client.linked.runners.size).toBe(0);
  });
  await fc.assert(property, { seed: SEED, numRuns: countOf(8), timeout: 30_000, includeErrorInReport: true });
  expect([...seen]).toEqual(expect.arrayContaining(["moved-on", "running", "exception", "interrupt", "step", "end"]));
});
