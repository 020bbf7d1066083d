/** Runs the tests on the oldest LangGraph of each language that the debugger supports. Arguments go to Vitest. */
import { compileSqlite, installPackages } from "./lib/packages.mjs";
import { node } from "./lib/shell.mjs";

process.env.TEST_STACK = "oldest";
node("scripts/python-env.mjs");
installPackages();
await compileSqlite();
node("scripts/build.mjs");

const projects = ["contract", "integration", "properties", "loading"].map((name) => `--project=${name}`);
node("node_modules/vitest/vitest.mjs", "run", ...projects, "-t", "Python|LangGraph\\.js", ...process.argv.slice(2));
