/** Lint, types, and the tests that run in one process. It needs no build, Python, browser or database server. */
import { compileSqlite, installPackages } from "./lib/packages.mjs";
import { node, nodeInBackground, npm } from "./lib/shell.mjs";

installPackages();
const lint = nodeInBackground(["node_modules/eslint/bin/eslint.js", "."]);
node("node_modules/oxlint/bin/oxlint", "src", "webview", "test/e2e");
npm(["run", "types"]);
await compileSqlite();
node("node_modules/vitest/vitest.mjs", "run", "--project=session", "--project=unit", "--maxWorkers=2");
await lint;
