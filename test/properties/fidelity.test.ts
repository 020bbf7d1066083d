/** A debugged run ends as a plain `invoke` does, on random graphs and whatever the user does on the way. */
import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { promisify } from "node:util";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Json } from "../../src/protocol/values";
import type { HistoryEntry } from "../../src/protocol/client/views";
import { scratchFolder, startDebugger, type Debugger } from "../support/dap";
import { FIXTURES, LANGUAGES, type Language } from "../support/languages";
import { Drive, givingUpScript, isWatching, rootOf, watchingScript, type Move } from "./drive";
import { KNOWN_CASES } from "./known-cases";
import { drawBatch, type Batch, type GraphDescription } from "./random-graphs";
import { countOf, PATIENCE_MS, SEED } from "./settings";

const COUNT = countOf(6);
/** At least two batches: one has a checkpointer. */
const BATCH_SIZE = Math.min(20, Math.ceil(COUNT / 2));
const ONLY_GRAPH = process.env.PROPERTY_GRAPH;
const FOLDER = join(FIXTURES, "random");

interface Outcome {
  values?: Json;
  error?: { name: string; message: string };
  /** It asks for ever, as each answer brings a new recursion budget. */
  isEndless?: boolean;
}

type NodeCall = [path: string, step: number, digest: number, log: string[]];

function callsIn(file: string, threadId: string): NodeCall[] {
  const lines = readFileSync(file, "utf8").split("\n").filter(Boolean).sort();
  return lines.map((line) => JSON.parse(line)).flatMap(([thread, ...call]) => (thread === threadId ? [call] : []));
}

function pathsOf({ nodes }: GraphDescription): string[] {
  return nodes.flatMap(({ name, subgraph }) => [
    name,
    ...(subgraph ? pathsOf(subgraph) : []).map((path) => `${name}/${path}`),
  ]);
}

/** A flaky node with no retry of its own fails the first time only, so a second run is not like a plain one. */
function failsOnce({ nodes }: GraphDescription): boolean {
  return nodes.some(({ does, retry, subgraph }) => (does === "flaky" && !retry) || (subgraph && failsOnce(subgraph)));
}

/** The root's last checkpoint, if tasks ran side by side in the step after it. */
function parallelEnding(history: HistoryEntry[], cursorId: string): HistoryEntry | undefined {
  const last = rootOf(history, cursorId);
  return history.some(({ id, next }) => next.length > 1 && rootOf(history, id) === last) ? last : undefined;
}

/** Beside a task that fails, how far the others get and which error is first differs between plain runs too. */
async function comparable(client: Debugger, plain: Outcome, calls?: { plain: NodeCall[]; debugged: NodeCall[] }) {
  const { values, error, checkpointId } = await client.state();
  const race =
    error && error.name !== "DebuggerError" && plain.error && parallelEnding(await client.history(), checkpointId!);
  const settled = (all?: NodeCall[]) =>
    all?.filter(([path, step]) => !race || (!path.includes("/") && step !== race.step + 1)).map(String);
  const debugged = error ? { error: { name: error.name, message: error.message } } : { values };
  return {
    debugged: { ...(!race && debugged), calls: settled(calls?.debugged) },
    plain: { ...(!race && plain), calls: settled(calls?.plain) },
  };
}

async function runBoth(language: Language, batch: Batch) {
  const folder = scratchFolder();
  const files = { batch: join(folder, "batch.json"), plain: join(folder, "plain"), debugged: join(folder, "debugged") };
  writeFileSync(files.batch, JSON.stringify(batch));
  for (const file of [files.plain, files.debugged]) writeFileSync(file, "");
  const extension = language.extension === "py" ? "py" : "mjs";
  const client = startDebugger();
  const [{ stdout }] = await Promise.all([
    promisify(execFile)(language.launch.runtimeExecutable ?? process.execPath, [join(FOLDER, `plain.${extension}`)], {
      env: { ...process.env, BATCH_FILE: files.batch, CALLS_FILE: files.plain },
    }),
    client.launch({
      ...language.launch,
      graph: `graph.${extension}:graph`,
      cwd: FOLDER,
      storage: join(folder, "store"),
      recursionLimit: batch.recursionLimit,
      env: { BATCH_FILE: files.batch, CALLS_FILE: files.debugged },
    }),
  ]);
  return { client, files, outcomes: JSON.parse(stdout) as Outcome[] };
}

describe.each(LANGUAGES)("$name", (language) => {
  const serials = [...Array(Math.ceil(COUNT / BATCH_SIZE)).keys()];

  test.each(serials)(`seed ${SEED}, batch %i`, { timeout: 900_000 }, async (serial) => {
    const batch = drawBatch(SEED, serial, BATCH_SIZE);
    const sampling = { seed: SEED * 100_003 + serial, numRuns: BATCH_SIZE, unbiased: true };
    const scripts = fc.sample(fc.record({ watching: watchingScript, givingUp: givingUpScript }), sampling);
    // A reload starts a process, so each batch has one.
    scripts[0]!.givingUp.splice(3, 0, { kind: "reload", choice: 0 });
    for (const { graph, script } of serial === 1 ? KNOWN_CASES : []) {
      batch.graphs.push(graph);
      scripts.push({ watching: script.filter(isWatching), givingUp: script });
    }
    const { client, files, outcomes } = await runBoth(language, batch);

    async function check(part: number, script: Move[], comparesCalls: boolean): Promise<void> {
      const graph = batch.graphs[part]!;
      const drive = new Drive(client, pathsOf(graph));
      const story = () =>
        [JSON.stringify({ ...batch, graphs: undefined, part, graph }), ...drive.transcript].join("\n");
      const hang = delay(PATIENCE_MS, undefined, { ref: false }).then(() => expect.fail(`It hangs: ${story()}`));
      const failure = await Promise.race([drive.toTheEnd({ part, digest: part }, script).catch(String), hang]);
      const { threadId } = await client.state();
      const calls = { plain: callsIn(files.plain, String(part)), debugged: callsIn(files.debugged, threadId) };
      const { debugged, plain } = await comparable(client, outcomes[part]!, comparesCalls ? calls : undefined);
      expect.soft({ ...debugged, failure }, story()).toEqual(plain);
    }

    for (const [part, { watching, givingUp }] of scripts.entries()) {
      if (outcomes[part]!.isEndless || (ONLY_GRAPH ?? String(part)) !== String(part)) continue;
      await check(part, watching, true);
      const canRerun = !failsOnce(batch.graphs[part]!);
      await check(
        part,
        givingUp.filter(({ kind }) => canRerun || kind !== "rerun"),
        false,
      );
    }
    expect(outcomes.filter(({ values }) => values).length).toBeGreaterThan(0);
  });
});
