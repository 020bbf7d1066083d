/** Runs ruff on all Python files and mypy on the runner. With `--fix`, ruff formats them and mends what it can. */
import { spawnSync } from "node:child_process";
import { langgraphVersions, pythonInterpreter } from "./python-env.mjs";

const fix = process.argv.includes("--fix");
const python = pythonInterpreter(langgraphVersions[0]);
const tools = [["ruff", "format", ...(fix ? [] : ["--check"])], ["ruff", "check", ...(fix ? ["--fix"] : [])], ["mypy"]];

for (const tool of tools) {
  if (spawnSync(python, ["-m", ...tool], { stdio: "inherit" }).status !== 0) process.exitCode = 1;
}
