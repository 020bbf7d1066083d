/** Installs what is missing, builds, and runs lint, types and every test. Arguments go to Vitest. */
import { compileSqlite, installPackages } from "./lib/packages.mjs";
import { node, nodeInBackground, npm } from "./lib/shell.mjs";

const tools = nodeInBackground("scripts/install-tools.mjs");
installPackages();
const sqlite = compileSqlite();
node("scripts/build.mjs");
npm(["run", "lint"]);
npm(["run", "types"]);
await tools;
node("scripts/lint-python.mjs");
await sqlite;
node("node_modules/vitest/vitest.mjs", "run", ...process.argv.slice(2));
