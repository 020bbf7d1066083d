/** Ends the runner when its host is gone, even while a node keeps the main thread busy for ever. */
import { Worker } from "node:worker_threads";

const POLL_MS = 500;

/** Outside Windows the runner leads a process group, so the processes that the graph started end with it. */
const group = process.platform === "win32" ? process.pid : -process.pid;

export function watchHost(hostPid: number): void {
  const code = `setInterval(() => {
    try { process.kill(${hostPid}, 0); } catch {
      try { process.kill(${group}, "SIGKILL"); } finally { process.kill(${process.pid}, "SIGKILL"); }
    }
  }, ${POLL_MS});`;
  // Without the user's --require and --import flags, which would load their code a second time.
  new Worker(code, { eval: true, execArgv: [], env: {} }).unref();
}

/** Lets the user's own exit handlers run first. */
export function exitWithChildren(): never {
  process.on("exit", () => {
    try {
      process.kill(group, "SIGKILL");
    } catch {
      // A version manager's shim leads the group, and the host ends that.
    }
  });
  process.exit(0);
}
