/** Installs what is missing, builds, and runs lint, types and every test. Arguments go to Vitest. */
import { compileSqlite, installPackages } from "./lib/packages.mjs";
import { node, npm } from "./lib/shell.mjs";
import { chromiumPath, codeServerCommand, postgresFolder } from "./lib/tools.mjs";

installPackages();
const sqlite = compileSqlite();
codeServerCommand();
chromiumPath();
postgresFolder();
node("scripts/build.mjs");
npm(["run", "lint"]);
npm(["run", "types"]);
node("scripts/lint-python.mjs");
await sqlite;
node("node_modules/vitest/vitest.mjs", "run", ...process.argv.slice(2));
