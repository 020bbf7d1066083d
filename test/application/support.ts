/** The same service in both languages, under the debugger or under `record`. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { CLI } from "../support/dap";
import { PYTHON_EXECUTABLE } from "../support/python";

export const PROGRAMS = join(import.meta.dirname, "programs");

export const SERVICES = [
  { language: "Node", command: () => [process.execPath, "service.mjs"], graph: "service.mjs:createService" },
  { language: "Python", command: () => [PYTHON_EXECUTABLE, "service.py"], graph: "service.py:lifespan" },
];

/** Waits for the newest start of the service. `starts` is how many there have been by then. */
export async function clientOf(output: () => string, starts = 1) {
  const ports = () => [...output().matchAll(/port (\d+)\s/g)].map(([, port]) => port);
  await expect.poll(() => ports().length).toBe(starts);
  const port = ports().at(-1);
  return async (path: string, body: object = {}) =>
    (await fetch(`http://127.0.0.1:${port}/${path}`, { method: "POST", body: JSON.stringify(body) })).json();
}

/** The command line, in a process group of its own that ends with the test. */
export function startCli(args: string[], env: NodeJS.ProcessEnv = {}) {
  const child = spawn(process.execPath, [CLI, ...args], { env: { ...process.env, ...env }, detached: true });
  const seen = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const)
    child[name].setEncoding("utf8").on("data", (text) => (seen[name] += text));
  const ended = once(child, "close").then(([code, signal]) => ({ ...seen, code, signal }));
  onTestFinished(() => {
    try {
      process.kill(-child.pid!, "SIGKILL");
    } catch {
      // It has ended.
    }
  });
  return { child, seen, ended };
}
