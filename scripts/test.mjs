/** Installs what is missing, builds, and runs lint, types and every test. With arguments, only Vitest runs, on those. */
import { compileSqlite, installPackages } from "./lib/packages.mjs";
import { checkForTests } from "./lib/requirements.mjs";
import { node, nodeInBackground } from "./lib/shell.mjs";

const vitest = ["node_modules/vitest/vitest.mjs", "run"];
const projects = (...names) => [...vitest, ...names.map((name) => `--project=${name}`)];

checkForTests();
const tools = nodeInBackground(["scripts/install-tools.mjs"]);
installPackages();
const sqlite = compileSqlite();
node("scripts/build.mjs");
await Promise.all([tools, sqlite]);

if (process.argv.length > 2) node(...vitest, ...process.argv.slice(2));
else {
  node(...projects("integration", "agents"));
  // End-to-end tests go one at a time and leave time over. What no clock governs takes that.
  const unhurried = [...projects("unit", "session", "contract", "loading", "properties"), "--maxWorkers=2"];
  const politely = (args) => nodeInBackground(args, { isPolite: true });
  await Promise.all([
    nodeInBackground(projects("e2e")),
    politely(unhurried).then(() => politely(["scripts/lint-all.mjs"])),
  ]);
}
