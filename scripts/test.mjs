/** Installs what is missing, builds, and runs lint, types and every test. Arguments go to Vitest. */
import { compileSqlite, installPackages } from "./lib/packages.mjs";
import { node, nodeInBackground, npm } from "./lib/shell.mjs";

const tools = nodeInBackground(["scripts/install-tools.mjs"]);
installPackages();
const sqlite = compileSqlite();
node("scripts/build.mjs");
npm(["run", "lint"]);
npm(["run", "types"]);
await tools;
node("scripts/lint-python.mjs");
await sqlite;

const vitest = ["node_modules/vitest/vitest.mjs", "run"];
if (process.argv.length > 2) node(...vitest, ...process.argv.slice(2));
else {
  node(...vitest, "--project=session", "--project=contract", "--project=integration", "--project=agents");
  // End-to-end tests go one at a time and leave a core half idle. Tests that no clock governs take what is left.
  const beside = nodeInBackground([...vitest, "--project=unit", "--project=loading", "--maxWorkers=1"], {
    isPolite: true,
  });
  node(...vitest, "--project=e2e");
  await beside;
}
