/** Installs what is missing, builds, and runs the benchmark. Arguments go to Vitest, as in `-- -t "long run"`. */
import { compileSqlite, installPackages } from "./lib/packages.mjs";
import { node, run } from "./lib/shell.mjs";

installPackages();
await compileSqlite();
node("scripts/build.mjs");
const vitest = ["node_modules/vitest/vitest.mjs", "run", "--config=test/bench/vitest.config.mjs", "--reporter=dot"];
for (const BENCH_EDITOR of ["", "1"]) {
  run(process.execPath, [...vitest, ...process.argv.slice(2)], { env: { ...process.env, BENCH_EDITOR } });
}
