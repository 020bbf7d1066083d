/** Runs programs for the project's scripts. It imports no package, as it also runs before any is installed. */
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** Runs a program in the repository with its output shown, and ends this script if it fails. */
export function run(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: "inherit", ...options });
  if (error) console.error(`Could not start ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** On Windows npm is a batch file, which only a shell starts. */
export const NPM_OPTIONS = { shell: process.platform === "win32" };

export function npm(args, options = {}) {
  run("npm", args, { ...NPM_OPTIONS, ...options });
}

export function node(...args) {
  run(process.execPath, args);
}

/** Like `node`, but this script goes on meanwhile. A polite program takes only the time that others leave. */
export async function nodeInBackground(args, { isPolite = false } = {}) {
  const child = spawn(process.execPath, args, { cwd: root, stdio: "inherit" });
  if (isPolite) os.setPriority(child.pid, os.constants.priority.PRIORITY_LOW);
  const [status] = await once(child, "exit");
  if (status !== 0) process.exit(status ?? 1);
}

export function findOnPath(...names) {
  const folders = (process.env.PATH ?? "").split(path.delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find((file) => existsSync(file));
}

export function hasDisplay() {
  return process.platform !== "linux" || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** Resolves with the first group of `pattern` once a child has printed it, and rejects if the child ends first. */
export function printed(child, pattern) {
  return new Promise((resolve, reject) => {
    let output = "";
    const read = (chunk) => {
      output += chunk;
      const match = pattern.exec(output);
      if (!match) return;
      for (const stream of [child.stdout, child.stderr]) stream.off("data", read).resume();
      resolve(match[1]);
    };
    for (const stream of [child.stdout, child.stderr]) stream.on("data", read);
    child.once("error", reject);
    child.once("exit", () => reject(new Error(`${child.spawnfile} ended before it was ready:\n${output}`)));
  });
}
