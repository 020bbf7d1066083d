/** The part of `npm test` that no clock governs. It runs on one core, beside the end-to-end tests. */
import { node, npm } from "./lib/shell.mjs";

npm(["run", "lint"]);
npm(["run", "types"]);
node("scripts/lint-python.mjs");
const projects = ["unit", "session", "loading", "properties"].map((name) => `--project=${name}`);
node("node_modules/vitest/vitest.mjs", "run", ...projects, "--maxWorkers=1");
