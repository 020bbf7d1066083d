/** Clocks, medians and the store's size. */
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function repeated<Sample>(rounds: number, sample: (round: number) => Promise<Sample>): Promise<Sample[]> {
  const samples = [];
  for (let round = 0; round < rounds; round++) samples.push(await sample(round));
  return samples;
}

export function middleOf<Sample>(samples: Sample[], figure: (sample: Sample) => number): number {
  return samples.map(figure).sort((a, b) => a - b)[Math.floor(samples.length / 2)]!;
}

export async function median(rounds: number, sample: (round: number) => Promise<number>): Promise<number> {
  return middleOf(await repeated(rounds, sample), Number);
}

/** In MB, with SQLite's log if one is left. */
export function storeSize(folder: string): number {
  const files = readdirSync(folder).filter((name) => name.startsWith("store.sqlite"));
  return files.reduce((sum, name) => sum + statSync(join(folder, name)).size, 0) / 1e6;
}
