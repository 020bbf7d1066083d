/** Real Python processes that start in milliseconds, although they use packages that take seconds to import. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pythonInterpreter } from "../../scripts/python-env.mjs";
import { afterFile } from "./after-file";

const SCRIPT = join(import.meta.dirname, "warm_python.py");
/** A script that imports the modules that its arguments name. */
export const IMPORTER = join(import.meta.dirname, "import_modules.py");

/**
 * Gives the arguments to put between the interpreter and a script, for it to start where `warmUp` has ended. Only Linux
 * forks safely, so elsewhere there are none.
 */
export async function startWarmPython(warmUp: string[], atTheEnd = afterFile): Promise<string[]> {
  if (process.platform !== "linux") return [];
  const folder = mkdtempSync(join(tmpdir(), "lgd-warm-"));
  const address = join(folder, "socket");
  const server = spawn(pythonInterpreter(), [SCRIPT, "serve", address, ...warmUp], {
    stdio: ["pipe", "pipe", "inherit"],
    env: { ...process.env, PYTHONDONTWRITEBYTECODE: "" },
  });
  atTheEnd(() => {
    server.stdin.end();
    rmSync(folder, { recursive: true, force: true });
  });
  const [first] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
  if (!Buffer.isBuffer(first)) throw new Error(`${warmUp[0]} failed.`);
  return ["-S", SCRIPT, "run", address];
}
