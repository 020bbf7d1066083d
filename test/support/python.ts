/** Python in the protocol suite, on the packages that scripts/python-env.mjs has chosen. */
import { pythonInterpreter } from "../../scripts/python-env.mjs";
import { startDebugger } from "./dap";
import type { Language } from "./language";

export const PYTHON_EXECUTABLE: string = pythonInterpreter();

export const PYTHON: Language = {
  name: "Python",
  extension: "py",
  launch: { runtimeExecutable: PYTHON_EXECUTABLE },
  start: startDebugger,
  lengthOf: (key) => `len(state["${key}"])`,
  append: (key) => `state["${key}"].append("X")`,
  text: (value) => (value ? "True" : "False"),
};
