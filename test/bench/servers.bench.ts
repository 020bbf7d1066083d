/** The debugger beside the local server of each language, and a long run beside a plain `invoke` too. */
import { expect, test } from "vitest";
import { debug } from "../support/languages";
import { debuggedRun } from "./debugged";
import { median, middleOf, repeated, timed } from "./measure";
import { languages, rounds, sizeOf } from "./options";
import { plainRun } from "./plain";
import { descendantsOf, peakMemory } from "./processes";
import { withServer } from "./servers";
import { LONG_CHAT, recursionLimitFor } from "./shapes";
import { atLeast, atMost, mb, ms, table, times, whole } from "./table";

const row = table("measure", "language", "debugger", "reference", "ratio (target)");
const steps = sizeOf(LONG_CHAT);
const faster = (value: number) => `${times(value)} as fast`;
const percent = (value: number) => `${whole(100 * value)}%`;

test.for(languages)("launch in $name", async (language) => {
  async function round() {
    const serverStart = performance.now();
    const theirs = await withServer(language, async () => performance.now() - serverStart);
    const start = performance.now();
    const client = await debug(language, LONG_CHAT.graph);
    await client.request("langgraph/diagram");
    const ours = performance.now() - start;
    await client.close();
    return { ours, theirs };
  }
  // Both sides compile and cache at their first start.
  await round();
  const all = await repeated(rounds(5), round);
  const [ours, theirs] = [middleOf(all, ({ ours }) => ours), middleOf(all, ({ theirs }) => theirs)];
  row("launch to diagram", language.name, ms(ours), `server ${ms(theirs)}`, atLeast(faster, theirs / ours, 2));
  const worst = all.toSorted((a, b) => a.theirs / a.ours - b.theirs / b.ours)[0]!;
  const ratio = atLeast(faster, worst.theirs / worst.ours, 2);
  row("the worst of those rounds", language.name, ms(worst.ours), `server ${ms(worst.theirs)}`, ratio);
});

test.for(languages)("step in $name", async (language) => {
  const count = rounds(15);
  const input = { steps: count + 1 };
  const theirs = await withServer(language, async ({ call }) => {
    const thread = `/threads/${(await call("/threads", {})).thread_id}`;
    const run = (input: object | null) =>
      call(`${thread}/runs/wait`, { assistant_id: "chat", input, interrupt_before: "*" });
    await run(input);
    const time = await median(count, () => timed(() => run(null).then(() => call(`${thread}/state`))));
    expect((await call(`${thread}/state`)).values.messages).toHaveLength(count);
    return time;
  });
  const client = await debug(language, LONG_CHAT.graph, input);
  const ours = await median(count, () => timed(() => client.go("next").then(() => client.state())));
  expect(await client.messages()).toHaveLength(count);
  row("one step, to its state", language.name, ms(ours), `server ${ms(theirs)}`, atLeast(faster, theirs / ours, 40));
});

test.for(languages)("run in $name", async (language) => {
  const served = () =>
    withServer(language, async ({ call, pid }) => {
      const { thread_id } = await call("/threads", {});
      const run = { assistant_id: "chat", input: { steps }, config: { recursion_limit: recursionLimitFor(steps) } };
      const time = await timed(async () => {
        expect((await call(`/threads/${thread_id}/runs/wait`, run)).messages).toHaveLength(steps);
      });
      return { time, memory: peakMemory([pid, ...descendantsOf(pid)]) };
    });
  // In turn, so that a machine whose speed drifts treats the three alike.
  const all = await repeated(rounds(3), async () => ({
    server: await served(),
    plain: await plainRun(language, LONG_CHAT, steps),
    ours: await debuggedRun(language, LONG_CHAT, steps),
  }));
  const time = middleOf(all, ({ ours }) => ours.time);
  const plain = middleOf(all, ({ plain }) => plain.time);
  const server = middleOf(all, ({ server }) => server.time);
  const memory = middleOf(all, ({ ours }) => ours.adapter.memory + ours.runner.memory);
  const theirs = middleOf(all, ({ server }) => server.memory);
  const longer = (value: number) => `${times(value)} as long`;
  row(`run ${whole(steps)} steps`, language.name, ms(time), `plain ${ms(plain)}`, atMost(longer, time / plain, 2));
  row("the same run", language.name, ms(time), `server ${ms(server)}`, atLeast(faster, server / time, 6));
  row("its peak memory", language.name, mb(memory), `server ${mb(theirs)}`, atMost(percent, memory / theirs, 0.2));
});
