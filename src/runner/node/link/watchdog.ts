/** Ends the runner when its host is gone, even while a node keeps the main thread busy for ever. */
import { spawnSync } from "node:child_process";
import { Worker } from "node:worker_threads";
import { treeKill } from "../../../protocol/runner/process-tree";

const POLL_MS = 500;

/** Elsewhere the runner leads a process group, so the processes that the graph started end with it. */
const isWindows = process.platform === "win32";
const QUIETLY = { stdio: "ignore", windowsHide: true } as const;

export function watchHost(hostPid: number): void {
  const endChildren = isWindows
    ? `require("node:child_process").spawnSync(...${JSON.stringify([...treeKill(process.pid), QUIETLY])})`
    : `process.kill(${-process.pid}, "SIGKILL")`;
  const code = `setInterval(() => {
    try { process.kill(${hostPid}, 0); } catch {
      try { ${endChildren}; } finally { process.kill(${process.pid}, "SIGKILL"); }
    }
  }, ${POLL_MS});`;
  // Without the user's --require and --import flags, which would load their code a second time.
  new Worker(code, { eval: true, execArgv: [], env: { SystemRoot: process.env.SystemRoot } }).unref();
}

/** Lets the user's own exit handlers run first. */
export function exitWithChildren(): never {
  process.on("exit", () => {
    try {
      // Node itself ends only its own children there, and not the program behind a shell or `npx`.
      if (isWindows) spawnSync(...treeKill(process.pid), QUIETLY);
      else process.kill(-process.pid, "SIGKILL");
    } catch {
      // A version manager's shim leads the group, and the host ends that.
    }
  });
  process.exit(0);
}
