/** A debugged or recorded run ends as a plain `invoke` does, on random graphs and whatever the user does on the way. */
import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { promisify } from "node:util";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { withStore } from "../../src/cli/stores";
import type { HistoryEntry } from "../../src/protocol/client/history";
import type { Json } from "../../src/protocol/values";
import { outlineOf } from "../../src/session/digest/outline";
import { Thread } from "../../src/store/thread";
import { CLI, scratchFolder, startClient, type Client } from "../support/dap";
import { FIXTURES, LANGUAGES, type Language } from "../support/languages";
import { IMPORTER, startWarmPython } from "../support/warm-python";
import { Drive, givingUpScript, isWatching, rootOf, watchingScript, type Move } from "./drive";
import { KNOWN_CASES } from "./known-cases";
import { drawBatch, type Batch, type GraphDescription, type NodeDescription } from "./random-graphs";
import { countOf, PATIENCE_MS, SEED } from "./settings";

const COUNT = countOf(6);
/** At least two batches: one has a checkpointer. */
const BATCH_SIZE = Math.min(20, Math.ceil(COUNT / 2));
const ONLY_GRAPH = process.env.PROPERTY_GRAPH;
const FOLDER = join(FIXTURES, "random");

interface Outcome {
  values?: Json;
  error?: { name: string; message: string };
  /** Where several tasks have failed, LangGraph.js wraps their errors. */
  causes?: Outcome["error"][];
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

function remembers({ subgraph }: NodeDescription): boolean {
  return subgraph !== undefined && (subgraph.checkpointer === true || subgraph.nodes.some(remembers));
}

/**
 * A flaky node fails the first time only. A second run then differs from a plain one where a failure leaves a trace:
 * the node has no retry of its own, or each attempt calls a subgraph that remembers.
 */
function failsOnce({ nodes }: GraphDescription): boolean {
  return nodes.some(
    (node) =>
      (node.does === "flaky" && (!node.retry || remembers(node))) || (node.subgraph && failsOnce(node.subgraph)),
  );
}

/** The root's last checkpoint, if tasks ran side by side in the step after it. */
function parallelEnding(history: HistoryEntry[], cursorId: string): HistoryEntry | undefined {
  const last = rootOf(history, cursorId);
  return history.some(({ id, next }) => next.length > 1 && rootOf(history, id) === last) ? last : undefined;
}

/** Beside a task that fails, how far the others get and which error is first differs between plain runs too. */
async function comparable(
  client: Client,
  { causes, ...plain }: Outcome,
  calls?: { plain: NodeCall[]; debugged: NodeCall[] },
) {
  const { values, error, checkpointId } = await client.state();
  const race =
    error && error.name !== "DebuggerError" && plain.error && parallelEnding(await client.history(), checkpointId!);
  const settled = (all?: NodeCall[]) =>
    all?.filter(([path, step]) => !race || (!path.includes("/") && step !== race.step + 1)).map(String);
  const debugged = error ? { error: { name: error.name, message: error.message } } : { values };
  return {
    debugged: { ...(!race && debugged), calls: settled(calls?.debugged) },
    plain: { ...(!race && plain), calls: settled(calls?.plain) },
    race,
    settled,
  };
}

/** How each thread of a recorded program has ended, by its id. */
function storedOutcomes(storage: string): Promise<Map<string, Outcome>> {
  return withStore({ cwd: FOLDER, storage }, (store) => {
    const outlines = store.threads().map(({ graph, id }) => outlineOf(new Thread(store, graph, id)));
    const outcomeOf = ({ error, values }: Outcome): Outcome =>
      error ? { error: { name: error.name, message: error.message } } : { values };
    return new Map(outlines.map((outline) => [outline.threadId, outcomeOf(outline)]));
  });
}

let warming: Promise<string[]> | undefined;

async function runtimeArgsOf({ extension }: Language): Promise<string[]> {
  return extension === "py" ? (warming ??= startWarmPython([IMPORTER, "langgraph.graph"])) : [];
}

async function runEachWay(language: Language, batch: Batch) {
  const folder = scratchFolder();
  const file = (name: string): string => join(folder, name);
  const files = {
    batch: file("batch.json"),
    plain: file("plain"),
    debugged: file("debugged"),
    recorded: file("recorded"),
  };
  writeFileSync(files.batch, JSON.stringify(batch));
  for (const calls of [files.plain, files.debugged, files.recorded]) writeFileSync(calls, "");
  const extension = language.extension === "py" ? "py" : "mjs";
  const client = startClient();
  const [runtime, script] = [language.launch.runtimeExecutable ?? process.execPath, `plain.${extension}`];
  const runtimeArgs = await runtimeArgsOf(language);
  async function outcomesOf([program, ...args]: string[], CALLS_FILE: string): Promise<Outcome[]> {
    const env = { ...process.env, BATCH_FILE: files.batch, CALLS_FILE };
    return JSON.parse((await promisify(execFile)(program!, args, { cwd: FOLDER, env })).stdout) as Outcome[];
  }
  const [outcomes, recorded] = await Promise.all([
    outcomesOf([runtime, ...runtimeArgs, join(FOLDER, script)], files.plain),
    outcomesOf([process.execPath, CLI, "record", "--storage", file("record"), "--", runtime, script], files.recorded),
    client.launch({
      ...language.launch,
      runtimeArgs,
      graph: `graph.${extension}:graph`,
      cwd: FOLDER,
      storage: join(folder, "store"),
      recursionLimit: batch.recursionLimit,
      env: { BATCH_FILE: files.batch, CALLS_FILE: files.debugged },
    }),
  ]);
  return { client, files, outcomes, recorded, stored: await storedOutcomes(file("record")) };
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
    const { client, files, outcomes, recorded, stored } = await runEachWay(language, batch);

    async function check(part: number, script: Move[], comparesCalls: boolean): Promise<void> {
      const graph = batch.graphs[part]!;
      const drive = new Drive(client, pathsOf(graph));
      const story = () =>
        [JSON.stringify({ ...batch, graphs: undefined, part, graph }), ...drive.transcript].join("\n");
      const hang = delay(PATIENCE_MS, undefined, { ref: false }).then(() => expect.fail(`It hangs: ${story()}`));
      const failure = await Promise.race([drive.toTheEnd({ part, digest: part }, script).catch(String), hang]);
      const { threadId } = await client.state();
      const calls = { plain: callsIn(files.plain, String(part)), debugged: callsIn(files.debugged, threadId) };
      const { debugged, plain, race, settled } = await comparable(
        client,
        outcomes[part]!,
        comparesCalls ? calls : undefined,
      );
      expect.soft({ ...debugged, failure }, story()).toEqual(plain);
      if (!comparesCalls) return;
      const recordedCalls = settled(callsIn(files.recorded, String(part)));
      const { causes = [], ...outcome } = recorded[part]!;
      expect.soft({ ...(!race && outcome), calls: recordedCalls }, `Recorded: ${story()}`).toEqual(plain);
      const endings = [outcome, ...causes.map((error) => ({ error }))];
      expect.soft(endings, `Stored: ${story()}`).toContainEqual(stored.get(String(part)));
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
