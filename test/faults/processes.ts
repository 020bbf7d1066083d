/** Watches the processes of fixtures/faults. */
import { expect } from "vitest";
import type { Debugger } from "../support/dap";
import { isRunning } from "../support/is-running";

/** Of each runner that has loaded the fixture: its own process id and its child's. */
export function processesOf(client: Debugger): number[][] {
  return [...client.output().matchAll(/^pids (\d+) (\d+)/gm)].map(([, ...ids]) => ids.map(Number));
}

export async function expectEnded(processes: number[][]): Promise<void> {
  expect(processes).not.toEqual([]);
  await expect.poll(() => processes.flat().filter(isRunning)).toEqual([]);
}
