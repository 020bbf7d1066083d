/** Checks that the command works outside the checkout, installed from `npm pack` and from a git URL of HEAD. */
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

function check(name, source) {
  const cwd = path.join(scratch, name);
  mkdirSync(cwd);
  writeFileSync(path.join(cwd, "package.json"), "{}");
  writeFileSync(path.join(cwd, "graph.ts"), GRAPH);
  npm(["install", "--no-audit", "--no-fund", source, ...libraries], { cwd });
  const bin = path.join(cwd, "node_modules", ".bin", "langgraph-debugger");
  const command = (...args) => execFileSync(bin, args, { ...NPM_OPTIONS, cwd, encoding: "utf8" });
  assert.match(command("draw", "graph.ts"), /double/);
  assert.deepEqual(JSON.parse(command("run", "graph.ts", "--input", '{"n":21}', "--json")).values, { n: 42 });
  console.log(`Installed from ${name}, the command draws and runs a graph.`);
}

try {
  npm(["pack", "--pack-destination", scratch]);
  check("pack", path.join(scratch, readdirSync(scratch)[0]));
  check("git", `git+${pathToFileURL(root).href.replace(/\/$/, "")}`);
} finally {
  rmSync(scratch, { recursive: true });
}
