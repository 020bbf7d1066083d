/** Copies of the real LangGraph, as a later release might change it. */
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import * as tested from "../../src/protocol/versions";
import { graphOf, IMPORT, outOf, run } from "../projects/command";
import { bareFolder, REPOSITORY, write } from "../projects/scratch";
import { PYTHON_EXECUTABLE } from "../support/python";

/** Gives a function that undoes it. */
function rename(folder: string, files: RegExp, from: string, to: string): () => void {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => files.test(path));
  const texts = paths.map((path) => [join(folder, path), readFileSync(join(folder, path), "utf8")] as const);
  const changed = texts.filter(([, text]) => text.includes(from));
  expect(changed).not.toEqual([]);
  for (const [path, text] of changed) writeFileSync(path, text.replaceAll(from, to));
  return () => changed.forEach(([path, text]) => writeFileSync(path, text));
}

async function expectRefusal(cwd: string, graph: string, env: NodeJS.ProcessEnv, ...parts: string[]) {
  const { code, stdout, stderr } = await run(cwd, graph, {}, env);
  for (const part of parts) expect(stderr).toContain(part);
  expect([code, stdout + stderr]).toEqual([2, expect.not.stringContaining("was imported")]);
}

describe("LangGraph.js 9", () => {
  const cwd = bareFolder({ "graph.mts": `${IMPORT}\nconsole.log("was imported");\nexport default ${graphOf("1")};` });
  const copy = join(cwd, "node_modules/@langchain/langgraph");
  const real = join(REPOSITORY, "node_modules/@langchain/langgraph");
  cpSync(real, copy, { recursive: true, filter: (path) => !/\.(map|c?ts|cjs\.map)$/.test(path) });
  const manifest = JSON.parse(readFileSync(join(real, "package.json"), "utf8"));
  write(copy, { "package.json": { ...manifest, version: "9.0.0" } });
  for (const name of Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies })) {
    mkdirSync(join(cwd, "node_modules", name, ".."), { recursive: true });
    symlinkSync(join(REPOSITORY, "node_modules", name), join(cwd, "node_modules", name), "junction");
  }

  test("runs while its private parts are intact", async () => expect(await outOf(cwd, "graph.mts")).toBe(1));

  test("is refused once a method and a field are renamed", async () => {
    rename(copy, /\.js$/, "_commit(", "_record(");
    rename(copy, /\.js$/, "_checkpointerChainedPromise", "_saving");
    await expectRefusal(
      cwd,
      "graph.mts",
      {},
      "@langchain/langgraph 9.0.0",
      "it lacks PregelLoop._checkpointerChainedPromise, PregelRunner._commit.",
      `${tested.OLDEST_JAVASCRIPT_LANGGRAPH} to ${tested.NEWEST_JAVASCRIPT_LANGGRAPH}`,
    );
  });
});

describe("Python's langgraph", () => {
  const cwd = bareFolder({
    "graph.py": `from langgraph.graph import START, StateGraph
print("was imported")
graph = StateGraph(dict).add_node("only", lambda _: {"out": 1}).add_edge(START, "only").compile()`,
  });
  const site = bareFolder();
  const copy = join(site, "langgraph");
  const ask = ["-c", "import langgraph; print(langgraph.__path__[0])"];
  cpSync(execFileSync(PYTHON_EXECUTABLE, ask, { encoding: "utf8" }).trim(), copy, { recursive: true });
  const env = { PYTHONPATH: site, VIRTUAL_ENV: join(PYTHON_EXECUTABLE, "../..") };
  const beVersion = (version: string, installer = "pip") =>
    write(join(site, "langgraph-0.dist-info"), {
      METADATA: `Name: langgraph\nVersion: ${version}\n`,
      INSTALLER: installer,
    });
  const range = `${tested.OLDEST_PYTHON_LANGGRAPH} to ${tested.NEWEST_PYTHON_LANGGRAPH}`;

  test("9 runs while its private parts are intact", async () => {
    beVersion("9.0.0");
    expect((await run(cwd, "graph.py", {}, env)).code).toBe(0);
  });

  test.each([
    ["def after_tick(self)", "def after_tick(self, writes=None)", "PregelLoop.after_tick"],
    ["checkpoint_id_saved", "saved_id", "checkpoint_id_saved in SyncPregelLoop"],
    ["get_function_nonlocals", "nonlocals_of", "langgraph.pregel._utils.get_function_nonlocals"],
  ])("9 is refused once %s is %s", async (from, to, named) => {
    beVersion("9.0.0");
    const undo = rename(copy, /\.py$/, from, to);
    await expectRefusal(cwd, "graph.py", env, "langgraph 9.0.0", `has changed, ${named}.`, range).finally(undo);
  });

  test.each([
    ["-m pip install", "pip", {}],
    ["-c conda-forge", "conda", {}],
    ["uv add", "uv", { "uv.lock": "" }],
    ["poetry add", "Poetry 2.0.0", { "poetry.lock": "" }],
  ])("0.2 is refused with the advice %s", async (command, installer, files) => {
    beVersion("0.2.76", installer);
    const advice = `${command} "langgraph>=0.6.0,<1"`;
    await expectRefusal(bareFolder({ "g.py": "", ...files }), "g.py", env, "langgraph 0.2.76", range, advice);
  });
});
