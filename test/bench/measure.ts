/** Clocks, memory and the table that the benchmark prints. */
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

export const STEPS = 1000;

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function median(rounds: number, sample: (round: number) => Promise<number>): Promise<number> {
  const samples = [];
  for (let round = 0; round < rounds; round++) samples.push(await sample(round));
  return middleOf(samples);
}

export function middleOf(samples: number[]): number {
  return samples.toSorted((a, b) => a - b)[Math.floor(samples.length / 2)]!;
}

/** The sum of the peak resident sizes of a process and its descendants, in MB. It needs Linux's /proc. */
export function peakMemory(pid: number): number {
  const own = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))![1]) / 1000;
  const children = readdirSync(`/proc/${pid}/task`).flatMap(
    (task) => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").match(/\d+/g) ?? [],
  );
  return children.reduce((sum, child) => sum + peakMemory(Number(child)), own);
}

/** In MB, with SQLite's log if one is left. */
export function storeSize(folder: string): number {
  const files = readdirSync(folder).filter((name) => name.startsWith("store.sqlite"));
  return files.reduce((sum, name) => sum + statSync(join(folder, name)).size, 0) / 1e6;
}

/** `ours` should be at most `factor` times `reference`. A miss is printed, and fails nothing. */
export function report(
  measure: string,
  unit: string,
  ours: number,
  against: string,
  reference: number,
  factor: number,
) {
  const amount = (value: number) => `${value.toFixed(value < 100 ? 1 : 0)} ${unit}`.padStart(10);
  const ratio = ours / reference;
  const verdict = `${ratio.toFixed(3)}x, target ${factor.toFixed(2)}x: ${ratio <= factor ? "holds" : "MISSED"}`;
  process.stdout.write(
    `${measure.padEnd(36)}${amount(ours)}   ${against.padEnd(16)}${amount(reference)}   ${verdict}\n`,
  );
}
