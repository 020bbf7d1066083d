/** The Python environments of the tests, made with `venv`. As a command, it prints the chosen one's interpreter. */
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const isWindows = process.platform === "win32";

/** The name of a file of pinned packages in test/environments. */
export const chosenStack = process.env.TEST_STACK ?? "newest";

/** The path of a Python that has these packages. The first call on a machine installs them. */
export function pythonInterpreter(stack = chosenStack) {
  const requirements = fileURLToPath(new URL(`../test/environments/${stack}.txt`, import.meta.url));
  const base = process.env.PYTHON ?? (isWindows ? "python" : "python3");
  const fingerprint = createHash("sha256").update(base).update(readFileSync(requirements)).digest("hex").slice(0, 8);
  const folder = join(homedir(), ".cache", "langgraph-debugger", `python-${stack}-${fingerprint}`);
  const python = join(folder, isWindows ? "Scripts/python.exe" : "bin/python");
  const receipt = join(folder, "installed");
  if (!existsSync(receipt)) {
    console.error(`Installing the packages of ${requirements} in ${folder}`);
    execFileSync(base, ["-m", "venv", "--clear", folder], { stdio: "pipe" });
    execFileSync(python, ["-m", "pip", "install", "--no-deps", "-r", requirements], { stdio: "pipe" });
    writeFileSync(receipt, "");
  }
  return python;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.log(pythonInterpreter(process.argv[2]));
