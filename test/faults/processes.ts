/** Watches the processes of fixtures/faults. */
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { expect } from "vitest";
import type { Debugger } from "../support/dap";

/** Of each runner that has loaded the fixture: its own process id and its child's. */
export function processesOf(client: Debugger): number[][] {
  return [...client.output().matchAll(/^pids (\d+) (\d+)/gm)].map(([, ...ids]) => ids.map(Number));
}

/** A process that has ended stays listed until it is reaped, which a container may never do. */
function isRunning(pid: number): boolean {
  try {
    const state = existsSync("/proc/self")
      ? readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)!
      : execFileSync("ps", ["-o", "state=", "-p", String(pid)], { encoding: "utf8" });
    return !state.startsWith("Z");
  } catch {
    return false;
  }
}

export async function expectEnded(processes: number[][]): Promise<void> {
  expect(processes).not.toEqual([]);
  await expect.poll(() => processes.flat().filter(isRunning)).toEqual([]);
}
