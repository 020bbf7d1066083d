/** What a replay costs beside plain runs of the same threads. */
import { describe, expect, test } from "vitest";
import { debug } from "../support/languages";
import { middleOf, repeated } from "./measure";
import { languages, options, rounds } from "./options";
import { plainRun } from "./plain";
import { atMost, ms, table, times } from "./table";

const THREADS = 100;
const PLAIN = {
  name: "",
  unit: "",
  graph: "shapes/instant:threads",
  size: 0,
  prepare: (size: number) => ({ input: { size } }),
};

const row = table("measure", "language", "replay", "reference", "ratio (target)");

describe.each(languages)("$name", (language) => {
  test("many threads (replay)", async () => {
    const count = options.size ?? THREADS;
    const client = await debug(language, "shapes/instant:agent");
    for (let at = 0; at < count; at++) await client.newThread({ messages: [`Read book ${at}.`] }, false);
    const samples = await repeated(rounds(3), async () => {
      const plain = (await plainRun(language, PLAIN, count)).time;
      const { threads } = await client.request("langgraph/replay", {});
      expect(threads.filter(({ outcome }) => outcome === "same")).toHaveLength(count);
      return { plain, replay: threads.reduce((sum, { durationMs }) => sum + durationMs, 0) };
    });
    const [plain, time] = [middleOf(samples, (each) => each.plain), middleOf(samples, (each) => each.replay)];
    row(`${count} threads of 21 steps`, language.name, ms(time), `plain ${ms(plain)}`, atMost(times, time / plain, 3));
  });
});
