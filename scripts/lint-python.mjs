/**
 * Runs ruff on all Python files, and checks the runner's types and that it has no import circle.
 * With `--fix`, ruff formats the files and mends what it can.
 */
import { spawnSync } from "node:child_process";
import { pythonInterpreter } from "./python-env.mjs";

const fix = process.argv.includes("--fix");
const python = pythonInterpreter("newest");
const tools = [
  ["-m", "ruff", "format", ...(fix ? [] : ["--check"])],
  ["-m", "ruff", "check", ...(fix ? ["--fix"] : [])],
  ["-m", "mypy"],
  ["scripts/python-import-circles.py", "src/runner/python"],
];

for (const tool of tools) {
  if (spawnSync(python, tool, { stdio: "inherit" }).status !== 0) process.exitCode = 1;
}
