/** Python in the protocol suite, on the packages that scripts/python-env.mjs has chosen. */
import { inject } from "vitest";
import { pythonInterpreter } from "../../scripts/python-env.mjs";
import { startDebugger } from "./dap";
import type { Language } from "./language";

declare module "vitest" {
  export interface ProvidedContext {
    /** From shared-python.ts, in the projects that have it. */
    warmPython?: string[];
  }
}

export const PYTHON_EXECUTABLE: string = pythonInterpreter();

export const PYTHON: Language = {
  name: "Python",
  extension: "py",
  launch: { runtimeExecutable: PYTHON_EXECUTABLE, runtimeArgs: inject("warmPython") },
  start: startDebugger,
  lengthOf: (key) => `len(state["${key}"])`,
  append: (key) => `state["${key}"].append("X")`,
  text: (value) => (value ? "True" : "False"),
};

/** For a test of how the process itself starts or ends. */
export const FRESH_PYTHON: Language = { ...PYTHON, launch: { runtimeExecutable: PYTHON_EXECUTABLE } };
