/** Lint and types. No clock governs them, so `npm test` gives them the time that its tests leave. */
import { node, npm } from "./lib/shell.mjs";

npm(["run", "lint"]);
npm(["run", "types"]);
node("scripts/lint-python.mjs");
