/** Python in the protocol suite, on the packages that scripts/python-env.mjs has chosen. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { inject } from "vitest";
import { pythonInterpreter } from "../../scripts/python-env.mjs";
import { startClient, startDebugger, type Debugger } from "./dap";
import type { Language } from "./language";

declare module "vitest" {
  export interface ProvidedContext {
    /** From shared-python.ts, in the projects that have it. */
    warmPython?: string[];
  }
}

export const PYTHON_EXECUTABLE: string = pythonInterpreter();

/** They go before a script or `-m`, and make it a fork of the warm Python where the project has one. */
export const WARM: string[] = inject("warmPython") ?? [];

export const PYTHON: Language = {
  name: "Python",
  extension: "py",
  launch: { runtimeExecutable: PYTHON_EXECUTABLE, runtimeArgs: WARM },
  start: startClient,
  lengthOf: (key) => `len(state["${key}"])`,
  append: (key) => `state["${key}"].append("X")`,
  text: (value) => (value ? "True" : "False"),
};

/** For a test of how the processes themselves start or end. */
export const FRESH_PYTHON: Language<Debugger> = {
  ...PYTHON,
  launch: { runtimeExecutable: PYTHON_EXECUTABLE },
  start: startDebugger,
};

/** For the command line, whose `--runtime` takes no arguments. */
export function warmPythonIn(folder: string): string {
  if (WARM.length === 0) return PYTHON_EXECUTABLE;
  const [file, words] = [join(folder, "warm-python"), [PYTHON_EXECUTABLE, ...WARM].map((word) => `'${word}'`)];
  writeFileSync(file, `#!/bin/sh\nexec ${words.join(" ")} "$@"\n`, { mode: 0o755 });
  return file;
}
