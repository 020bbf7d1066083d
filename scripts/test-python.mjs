/** Runs the Python tests on each version of langgraph that the project supports. Arguments go to Vitest. */
import { compileSqlite, installPackages } from "./lib/packages.mjs";
import { node } from "./lib/shell.mjs";
import { langgraphVersions, pythonInterpreter } from "./python-env.mjs";

installPackages();
await compileSqlite();
node("scripts/build.mjs");
for (const version of langgraphVersions) {
  console.log(`langgraph ${version}, on ${pythonInterpreter(version)}`);
  process.env.PYTHON_LANGGRAPH = version;
  node(
    "node_modules/vitest/vitest.mjs",
    "run",
    "--project=contract",
    "--project=integration",
    "-t",
    "Python",
    ...process.argv.slice(2),
  );
}
