/** The Python environments that a test may give to a folder of its workspace. */
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { pythonInterpreter } from "../../../scripts/python-env.mjs";
import { IMPORTER, startWarmPython } from "../../support/warm-python";

export interface PythonEnvironments {
  fresh: string;
  /** Its interpreter is a fork of a process that has imported the packages, where the system allows. */
  warm: string;
}

const MODULES = ["langgraph.func", "langgraph.prebuilt", "langchain_openai", "openai.resources", "pandas"];

const quoted = (word: string) => `'${word.replaceAll("'", String.raw`'\''`)}'`;

export async function startPythonEnvironments(atTheEnd: (end: () => unknown) => void): Promise<PythonEnvironments> {
  const interpreter = pythonInterpreter();
  const fresh = path.resolve(interpreter, "../..");
  const forking = await startWarmPython([IMPORTER, ...MODULES], atTheEnd);
  if (forking.length === 0) return { fresh, warm: fresh };

  const warm = mkdtempSync(path.join(os.tmpdir(), "lgd-venv-"));
  atTheEnd(() => rmSync(warm, { recursive: true }));
  mkdirSync(path.join(warm, "bin"));
  const command = [interpreter, ...forking].map(quoted).join(" ");
  writeFileSync(path.join(warm, "bin", "python"), `#!/bin/sh\nexec ${command} "$@"\n`, { mode: 0o755 });
  return { fresh, warm };
}
