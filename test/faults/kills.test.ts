/** A process that is killed at any moment loses nothing that was shown, and leaves none behind. */
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { HistoryEntry } from "../../src/protocol/client/history";
import { countOf, SEED } from "../properties/settings";
import { scratchFolder, type Debugger } from "../support/dap";
import { debug, FRESH_LANGUAGES } from "../support/languages";
import { expectEnded, processesOf } from "./processes";

/** How many checkpoints pass before each kill. The run does not wait for it, so it falls anywhere in a step. */
const moments = fc.sample(fc.integer({ min: 1, max: 80 }), { seed: SEED, numRuns: countOf(2), unbiased: true });
const ENDLESS = 1_000_000;

const shownBy = (client: Debugger) => client.bodies<HistoryEntry>("langgraph/checkpoint").map(({ id }) => id);

async function runFor(client: Debugger, checkpoints: number): Promise<void> {
  const goal = shownBy(client).length + checkpoints;
  await client.request("continue");
  await client.until(() => shownBy(client).length >= goal);
}

async function expectWhole(client: Debugger, shown: string[]): Promise<void> {
  expect((await client.history()).map(({ id }) => id)).toEqual(expect.arrayContaining(shown));
  const size = ((await client.values()).log as number[]).length + 3;
  await client.go("langgraph/edit", { values: { size } });
  expect(await client.go("continue")).toBe("end");
  expect((await client.values()).log).toEqual([...Array(size).keys()]);
}

describe.each(FRESH_LANGUAGES)("$name", (language) => {
  test("the runner is killed", async () => {
    const client = await debug(language, "faults:counter", { size: ENDLESS }, { recursionLimit: ENDLESS });
    for (const moment of moments) {
      await runFor(client, moment);
      process.kill(processesOf(client).at(-1)![0]!, "SIGKILL");
      expect(await client.stopped()).toMatchObject({ reason: "exception", text: expect.stringMatching(/SIGKILL/) });
      await expectEnded(processesOf(client));
    }
    await expectWhole(client, shownBy(client));
  });

  test("a long, quick run can be paused, and loses no step when a node exits", async () => {
    const client = await debug(language, "faults:counter", { size: ENDLESS }, { recursionLimit: ENDLESS });
    await runFor(client, 100);
    expect(await client.go("pause")).toBe("pause");
    const log = (await client.values()).log as number[];
    await client.go("next");
    expect((await client.values()).log).toEqual([...log, log.length]);

    await client.go("langgraph/edit", { values: { size: log.length + 101, does: "exit" } });
    expect(await client.go("continue")).toBe("exception");
    expect((await client.values()).log).toEqual([...Array(log.length + 100).keys()]);
  });

  test("the adapter is killed just before the runner writes to it", async () => {
    const client = await debug(language, "faults:misbehaves");
    await client.request("langgraph/send", { input: { does: "outlive" } });
    await client.until(() => client.printed().includes("acting outlive"));
    client.process.kill("SIGKILL");
    await expectEnded(processesOf(client));
  });

  test("the adapter is killed", async () => {
    const thread = { storage: scratchFolder(), threadId: 1, recursionLimit: ENDLESS };
    let client = await debug(language, "faults:counter", { size: ENDLESS }, thread);
    const killed: Debugger[] = [];
    // The store is the host's, so the languages share the moments out.
    for (const moment of moments.filter((_, at) => FRESH_LANGUAGES[at % 2] === language)) {
      await runFor(client, moment);
      client.process.kill("SIGKILL");
      killed.push(client);
      client = await debug(language, "faults:counter", undefined, thread);
    }
    await expectEnded(killed.flatMap(processesOf));
    await expectWhole(client, killed.flatMap(shownBy));
  });
});
