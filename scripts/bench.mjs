/** Installs what is missing, builds, and runs the benchmark or the parts that are named. docs/speed.md lists them. */
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { nodeServerPackages } from "./lib/node-server.mjs";
import { compileSqlite, installPackages } from "./lib/packages.mjs";
import { node, run } from "./lib/shell.mjs";
import { pythonInterpreter } from "./python-env.mjs";

const text = { type: "string" };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    alone: { type: "boolean" },
    "no-build": { type: "boolean" },
    language: text,
    size: text,
    rounds: text,
    store: text,
  },
});

installPackages();
await compileSqlite();
pythonInterpreter();
if (!values.alone) {
  pythonInterpreter("server");
  nodeServerPackages();
}
if (!values["no-build"]) node("scripts/build.mjs");

const vitest = ["node_modules/vitest/vitest.mjs", "run", "--config=test/bench/vitest.config.mjs", "--reporter=dot"];
// A measure's name begins with its part, or has that in brackets.
const names = positionals.length > 0 ? [`--testNamePattern=(^|\\()(${positionals.join("|")})\\b`] : [];
const BENCH_OPTIONS = JSON.stringify({ ...values, store: values.store && resolve(values.store) });
const measure = (BENCH_KIND) =>
  run(process.execPath, [...vitest, ...names], { env: { ...process.env, BENCH_KIND, BENCH_OPTIONS } });

if (values.alone) measure("alone");
else {
  if (positionals.join() !== "paint") measure("adapter");
  if (positionals.length === 0 || positionals.includes("paint")) measure("editor");
}
