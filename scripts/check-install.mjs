/** Checks that the command works outside the checkout, installed as the manual says: from the clone, and from a git URL of HEAD. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { NPM_OPTIONS, npm, root } from "./lib/shell.mjs";

const GRAPH = `
import { Annotation, StateGraph } from "@langchain/langgraph";
export const graph = new StateGraph(Annotation.Root({ n: Annotation<number> }))
  .addNode("double", ({ n }) => ({ n: n * 2 }))
  .addEdge("__start__", "double")
  .compile();
`;

const { devDependencies } = JSON.parse(readFileSync(path.join(root, "package.json"), "utf8"));
const libraries = ["@langchain/langgraph", "@langchain/core"].map((name) => `${name}@${devDependencies[name]}`);
const scratch = mkdtempSync(path.join(os.tmpdir(), "langgraph-install-"));

const cwd = path.join(scratch, "project");
const quiet = ["--no-audit", "--no-fund"];

function check(name, packing) {
  const prefix = path.join(scratch, name);
  mkdirSync(prefix);
  npm(["pack", "--loglevel=warn", "--pack-destination", prefix, ...packing]);
  npm(["install", "--global", "--prefix", prefix, ...quiet, path.join(prefix, readdirSync(prefix)[0])], {
    cwd: prefix,
  });
  const bin = path.join(prefix, process.platform === "win32" ? "" : "bin", "langgraph-debugger");
  const command = (...args) => execFileSync(bin, args, { ...NPM_OPTIONS, cwd, encoding: "utf8" });
  assert.match(command("draw", "graph.ts"), /double/);
  assert.deepEqual(JSON.parse(command("run", "graph.ts", "--input", '{"n":21}', "--json")).values, { n: 42 });
  console.log(`Installed from ${name}, the command draws and runs a graph.`);
}

try {
  mkdirSync(cwd);
  writeFileSync(path.join(cwd, "package.json"), "{}");
  writeFileSync(path.join(cwd, "graph.ts"), GRAPH);
  npm(["install", ...quiet, ...libraries], { cwd });
  check("clone", []);
  check("git", ["--allow-git=all", `git+${pathToFileURL(root).href.replace(/\/$/, "")}`]);
} finally {
  rmSync(scratch, { recursive: true });
}
