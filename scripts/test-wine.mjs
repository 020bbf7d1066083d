/** Runs test/platform on Windows' Node and Python, under Wine. With arguments, Vitest runs there on those. */
import { installPackages } from "./lib/packages.mjs";
import { node } from "./lib/shell.mjs";

if (process.platform !== "linux" || process.arch !== "x64") {
  console.error('This needs Linux on x64. Elsewhere, "npm run test:platform" runs the same tests on that system.');
  process.exit(1);
}
installPackages();
// It reads the versions of installed packages.
const { installWine, windowsNode } = await import("./lib/wine.mjs");
installWine();
node("scripts/build.mjs");
const chosen = process.argv.length > 2 ? process.argv.slice(2) : ["--project=platform"];
console.log("Running the tests under Wine. Their output comes at the end.");
process.exitCode = windowsNode(["node_modules/vitest/vitest.mjs", "run", ...chosen]);
