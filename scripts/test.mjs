/** Installs what is missing, builds, and runs lint, types and every test. Arguments go to Vitest. */
import { compileSqlite, installPackages } from "./lib/packages.mjs";
import { node, nodeSideBySide, npm } from "./lib/shell.mjs";

const tools = nodeSideBySide(["scripts/install-tools.mjs"]);
installPackages();
const sqlite = compileSqlite();
node("scripts/build.mjs");
npm(["run", "lint"]);
npm(["run", "types"]);
await tools;
node("scripts/lint-python.mjs");
await sqlite;

// End-to-end tests go one at a time and leave a core half idle, so the others run beside them.
const vitest = ["node_modules/vitest/vitest.mjs", "run", ...process.argv.slice(2)];
if (process.argv.length > 2) node(...vitest);
else await nodeSideBySide([...vitest, "--project=e2e"], [...vitest, "--project=!e2e"]);
