/** A runner waits where it is told to, and nowhere else. */
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import type { Report } from "../../src/protocol/runner/host-methods";
import type { Holds } from "../../src/protocol/runner/methods";
import type { Json } from "../../src/protocol/values";
import { scratchFolder, startDebugger } from "../support/dap";
import { debug, LANGUAGES } from "../support/languages";
import { fixture, HELD, SETTINGS, startRunner, type Runner } from "./runner";

let lastRunId = 0;

function run(runner: Runner, input: Json, given: Partial<Holds> = {}) {
  const holds = { ...HELD.holds, everywhere: false, ...given };
  const start = { kind: "input", input } as const;
  return runner.request("run", { ...HELD, runId: ++lastRunId, settings: SETTINGS, start, takesOver: false, holds });
}

describe.each(LANGUAGES)("$name", (language) => {
  test("asks the host only at its holds, in a subgraph too, and sends no version twice", async () => {
    const runner = await startRunner(language, fixture(language, "holds"));
    await runner.load("nested");
    async function heldAt(holds: Partial<Holds>): Promise<string[]> {
      const gates: string[] = [];
      runner.atGate = ({ namespace, tasks }) => gates.push(`${namespace && "inner/"}${tasks[0]?.name ?? "end"}`);
      expect(await run(runner, {}, holds)).toEqual({});
      return gates;
    }
    expect(await heldAt({})).toEqual([]);
    const questions = runner.heard.filter(({ method }) => method !== "report" && method !== "files");
    expect(questions).toMatchObject([{ method: "getCheckpoint", params: { namespace: "" } }]);
    const events = runner.heard.flatMap(({ method, params }) => (method === "report" ? (params as Report).events : []));
    const last = events.findLast((event) => event.kind === "checkpoint")!;
    expect([last.amends, Object.keys(last.checkpoint.versions_seen)]).toEqual([true, ["last"]]);
    expect(await heldAt({ nodes: ["inner/last", "first"] })).toEqual(["first", "inner/last"]);
    expect(await heldAt({ keys: ["inner/n"] })).toEqual(["inner/last"]);
    expect(await heldAt({ subgraphs: true })).toEqual(["inner/__start__"]);
    expect(await heldAt({ namespaces: [""] })).toEqual(["__start__", "first", "inner", "last", "end"]);
  });

  test("goes no faster than the host reads", async () => {
    const runner = await startRunner(language, fixture(language, "holds"));
    await runner.load("wordy");
    const file = join(scratchFolder(), "steps");
    runner.atGate = () => runner.fromRunner.pause();
    const ended = run(runner, { n: 0, file }, { nodes: ["__start__"] });
    await vi.waitUntil(() => existsSync(file), 20_000);
    await delay(400);
    expect(readFileSync(file).length).toBeLessThan(12);
    runner.fromRunner.resume();
    expect([await ended, readFileSync(file).length]).toEqual([{}, 20]);
  });

  test("a breakpoint that is set while a node keeps the thread holds at the next gate", async () => {
    const file = join(scratchFolder(), "go");
    const client = await debug(language, "runner/holds:blocking", { file });
    await client.request("continue");
    await vi.waitUntil(() => existsSync(`${file}.begun`), 20_000);
    await client.breakAt("after");
    writeFileSync(file, "");
    expect([(await client.stopped()).reason, await client.values()]).toEqual(["function breakpoint", { file }]);
  });

  test("no step begins once a pause or a breakpoint is answered, though no node ever waits", async () => {
    // The host waits only so long for the runner, so it must not share a thread with a test that counts events.
    const client = await debug(
      { ...language, start: startDebugger },
      "traps:longChat",
      { steps: 1e6 },
      { recursionLimit: 1e6 },
    );
    const begun = () =>
      client.bodies<{ status: string }>("langgraph/task").filter(({ status }) => status === "running");
    for (const stop of [() => client.request("pause"), () => client.breakAt("talk")]) {
      const goal = begun().length + 20;
      await client.request("continue");
      await client.until(() => begun().length > goal);
      await stop();
      const before = begun().length;
      await client.stopped();
      expect(await client.messages()).toHaveLength(before);
    }
  });
});
