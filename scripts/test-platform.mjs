/** Runs what differs between systems: test/platform, and with `--desktop` the API's cases in a downloaded VS Code. */
import { compileSqlite, installPackages } from "./lib/packages.mjs";
import { node } from "./lib/shell.mjs";

node("scripts/python-env.mjs");
installPackages();
if (!process.getBuiltinModule?.("node:sqlite")) await compileSqlite();
node("scripts/build.mjs");
const projects = ["platform", ...(process.argv.includes("--desktop") ? ["desktop"] : [])];
node("node_modules/vitest/vitest.mjs", "run", ...projects.map((name) => `--project=${name}`));
