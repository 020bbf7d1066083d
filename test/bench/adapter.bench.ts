/** The debugger through DAP, beside a plain `invoke` and the server behind LangGraph Studio. */
import { expect, test } from "vitest";
import { scratchFolder, startDebugger } from "../support/dap";
import { attributesFor, debug, LANGUAGES, type Language } from "../support/languages";
import { median, middleOf, peakMemory, report, STEPS, storeSize, timed } from "./measure";
import { plainRun } from "./plain";
import { installServer, startServer } from "./studio-server";

const [typescript, python] = LANGUAGES as [Language, Language];

type Cost = { time: number; memory: number };

async function debuggedRun(language: Language, steps: number) {
  const storage = scratchFolder();
  const client = await debug(language, "traps:longChat", undefined, {
    storage,
    threadId: 1,
    recursionLimit: 2 * steps,
  });
  const time = await timed(() => client.go("langgraph/send", { input: { steps } }));
  expect(await client.request("langgraph/messages", { count: 0 })).toMatchObject({ total: steps });
  const memory = peakMemory(client.process.pid!);
  await client.close();
  return { time, memory, storage, size: storeSize(storage) };
}

async function withServer<Result>(work: (server: Awaited<ReturnType<typeof startServer>>) => Promise<Result>) {
  installServer();
  const server = await startServer();
  return work(server).finally(server.stop);
}

test("launch to diagram", async () => {
  installServer();
  const theirs = await median(5, async () => {
    const start = performance.now();
    return withServer(async () => performance.now() - start);
  });
  const ours = await median(5, async () => {
    const start = performance.now();
    const client = await debug(typescript, "traps:longChat");
    await client.request("langgraph/diagram");
    const time = performance.now() - start;
    await client.close();
    return time;
  });
  report("launch to diagram", "ms", ours, "server", theirs, 1 / 1.5);
});

test("one step", async () => {
  const rounds = 21;
  const theirs = await withServer(async ({ call }) => {
    const thread = `/threads/${(await call("/threads", {})).thread_id}`;
    const run = (input: object | null) =>
      call(`${thread}/runs/wait`, { assistant_id: "chat", input, interrupt_before: "*" });
    await run({ steps: STEPS });
    const time = await median(rounds, () => timed(() => run(null).then(() => call(`${thread}/state`))));
    expect((await call(`${thread}/state`)).values.messages).toHaveLength(rounds);
    return time;
  });
  const client = await debug(typescript, "traps:longChat", { steps: STEPS });
  const ours = await median(rounds, () => timed(() => client.go("next").then(() => client.state())));
  expect(await client.messages()).toHaveLength(rounds);
  report("one step, to its state", "ms", ours, "server", theirs, 1 / 25);
});

test("a long run", async () => {
  const served = () =>
    withServer(async ({ call, pid }) => {
      const { thread_id } = await call("/threads", {});
      const run = { assistant_id: "chat", input: { steps: STEPS }, config: { recursion_limit: 2 * STEPS } };
      const time = await timed(async () => {
        expect((await call(`/threads/${thread_id}/runs/wait`, run)).messages).toHaveLength(STEPS);
      });
      return { time, memory: peakMemory(pid) };
    });
  // In turn, so that a machine whose speed drifts treats the three alike.
  const rounds: { server: Cost; plain: number; ours: Cost & { size: number } }[] = [];
  while (rounds.length < 5) {
    rounds.push({
      server: await served(),
      plain: plainRun(typescript, STEPS),
      ours: await debuggedRun(typescript, STEPS),
    });
  }
  const middle = (figure: (round: (typeof rounds)[number]) => number) => middleOf(rounds.map(figure));
  const [time, memory] = [middle(({ ours }) => ours.time), middle(({ ours }) => ours.memory)];
  report(
    "run 1,000 steps",
    "ms",
    time,
    "server",
    middle(({ server }) => server.time),
    1 / 4,
  );
  report(
    "run 1,000 steps",
    "ms",
    time,
    "plain invoke",
    middle(({ plain }) => plain),
    4,
  );
  report(
    "peak memory, adapter and runner",
    "MB",
    memory,
    "server",
    middle(({ server }) => server.memory),
    1 / 4,
  );
  report(
    "store after 1,000 steps",
    "MB",
    middle(({ ours }) => ours.size),
    "limit",
    10,
    1,
  );
});

test("a long run in Python", async () => {
  const plain = await median(3, async () => plainRun(python, STEPS));
  const ours = await median(3, async () => (await debuggedRun(python, STEPS)).time);
  report("run 1,000 steps, Python", "ms", ours, "plain invoke", plain, 4);
});

test("reopening", async () => {
  async function reopen(steps: number) {
    const { storage } = await debuggedRun(typescript, steps);
    return median(5, async () => {
      const start = performance.now();
      const client = startDebugger();
      await client.launch(attributesFor(typescript, "traps:longChat", { storage, threadId: 1 }));
      await Promise.all([
        ...["diagram", "history", "trace", "overview"].map((view) => client.request(`langgraph/${view}`)),
        client.request("langgraph/messages", { start: Math.max(0, steps - 30) }),
      ]);
      const time = performance.now() - start;
      await client.close();
      return time;
    });
  }
  report("reopen at 1,000 messages", "ms", await reopen(STEPS), "at 10", await reopen(10), 2);
});

test("the store's growth", async () => {
  const [short, long] = [await debuggedRun(typescript, STEPS), await debuggedRun(typescript, 10 * STEPS)];
  report("store after 10,000 steps", "MB", long.size, "after 1,000", short.size, 12);
});
