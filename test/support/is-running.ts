/** Tells whether a process has ended. It imports no package, as it also runs in the extension host. */
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

/** A process that has ended stays listed until it is reaped, which a container may never do. */
export function isRunning(pid: number): boolean {
  try {
    if (process.platform === "win32") return process.kill(pid, 0);
    const state = existsSync("/proc/self")
      ? readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)!
      : execFileSync("ps", ["-o", "state=", "-p", String(pid)], { encoding: "utf8" });
    return !state.startsWith("Z");
  } catch {
    return false;
  }
}
