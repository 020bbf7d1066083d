/** Writes dist/example: the walkthrough's graph with a bundled LangGraph, so that it runs with nothing installed. */
import { cp, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { build } from "esbuild";

const OUT = "dist/example";
const SOURCES = ["retrieval.ts", "retrieval.input.json", "shared/research.ts"];
/** What the example and the runner import. */
const PACKAGES = {
  "@langchain/langgraph": [".", "./zod/schema"],
  "@langchain/langgraph-checkpoint": ["."],
  "@langchain/core": [
    "./messages",
    "./documents",
    "./prompt_values",
    "./callbacks/base",
    "./callbacks/manager",
    "./language_models/chat_models",
    "./outputs",
    "./tools",
    "./utils/json_schema",
  ],
  zod: ["."],
};
/** The runner checks the classes in these at load. */
const PRIVATE_FILES = ["pregel/index", "pregel/loop", "pregel/runner", "graph/graph"].map(
  (name) => `@langchain/langgraph/dist/${name}`,
);

async function writeJson(file, value) {
  await mkdir(path.dirname(file), { recursive: true });
  await writeFile(file, JSON.stringify(value, null, 2));
}

const fileOf = (subpath) => (subpath === "." ? "./index" : subpath);

export async function buildExample() {
  await rm(OUT, { recursive: true, force: true });
  for (const file of SOURCES) await cp(`examples/typescript/${file}`, `${OUT}/${file}`);
  await writeJson(`${OUT}/package.json`, { private: true, type: "module" });
  await writeJson(`${OUT}/langgraph.json`, { graphs: { retrieval: "./retrieval.ts:graph" } });

  const entryPoints = {};
  for (const [name, subpaths] of Object.entries(PACKAGES)) {
    const { version, license } = JSON.parse(await readFile(`node_modules/${name}/package.json`, "utf8"));
    const exports = Object.fromEntries(subpaths.map((subpath) => [subpath, `${fileOf(subpath)}.js`]));
    await writeJson(`${OUT}/node_modules/${name}/package.json`, { name, version, license, type: "module", exports });
    await cp(`node_modules/${name}/LICENSE`, `${OUT}/node_modules/${name}/LICENSE`);
    for (const subpath of subpaths)
      entryPoints[path.posix.join(name, fileOf(subpath))] = path.posix.join(name, subpath);
  }
  for (const file of PRIVATE_FILES) entryPoints[file] = `./node_modules/${file}.js`;
  await build({
    entryPoints,
    outdir: `${OUT}/node_modules`,
    // The runner knows a graph's LangGraph by the package in which its class is defined.
    chunkNames: "@langchain/langgraph/[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    minifyWhitespace: true,
    keepNames: true,
    logLevel: "warning",
  });
}
