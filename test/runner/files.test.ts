import { execFileSync } from "node:child_process";
import { statSync, utimesSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { filesNews } from "../../src/protocol/runner/host-methods";
import { type Files, project, write } from "../projects/scratch";
import { FRESH_LANGUAGES, type Language } from "../support/languages";
import { FRESH_PYTHON, PYTHON_EXECUTABLE } from "../support/python";
import { type Runner, HELD, SETTINGS, startRunner } from "./runner";

const DATA: Files = {
  "prompt.txt": "Be brief.",
  "factory.md": "Be kind.",
  "lazy.txt": "Be late.",
  "late.json": {},
  "fresh.txt": "Read at each call.",
  "memory.json": [],
  "notes.txt": "",
  ".cache/tokens": "",
};

const SCRIPTS: Files = {
  "tsconfig.json": { extends: "./base.json" },
  "base.json": {},
  "helper.ts": `
    import { readFileSync, writeFileSync } from "node:fs";
    writeFileSync("default.txt", "Edit me.");
    export const texts = ["prompt.txt", "default.txt", "memory.json", "notes.txt", ".cache/tokens"].map((file) => readFileSync(file));`,
  "lazy.ts": `import fs from "node:fs"; export const text = fs.readFileSync("lazy.txt", "utf8");`,
  "broken.ts": `throw new Error("broken");`,
  "graph.ts": `
    import { readFile, rename, writeFile } from "node:fs/promises";
    import { appendFileSync } from "node:fs";
    import { createRequire } from "node:module";
    import { Annotation, START, StateGraph } from "@langchain/langgraph";
    import { texts } from "./helper";
    async function first() {
      await import("./lazy.js");
      createRequire(process.cwd() + "/graph.ts")("./late.json");
      await readFile("fresh.txt");
      await writeFile("draft", "[1]");
      await rename("draft", "memory.json");
      appendFileSync("notes.txt", "more");
      return { n: texts.length };
    }
    export async function graph() {
      await readFile("factory.md");
      return new StateGraph(Annotation.Root({ n: Annotation }))
        .addSequence({ first, second: () => import("./broken.js") })
        .addEdge(START, "first")
        .compile();
    }`,
};

const MODULES: Files = {
  "helper.py": `
from pathlib import Path
Path("default.txt").write_text("Edit me.")
texts = [Path(file).read_text() for file in ["prompt.txt", "default.txt", "memory.json", "notes.txt", ".cache/tokens"]]`,
  "lazy.py": `import json\ntext = open("lazy.txt").read()\nlate = json.load(open("late.json"))`,
  "broken.py": `raise ValueError("broken")`,
  "graph.py": `
import os
from langgraph.graph import START, StateGraph
from helper import texts
def first(_):
    import lazy, wave
    open("fresh.txt").read()
    with open("draft", "w") as draft, open("notes.txt", "a") as notes:
        draft.write("[1]")
        notes.write("more")
    os.replace("draft", "memory.json")
    return {}
def second(_):
    import broken
def graph():
    open("factory.md").read()
    return StateGraph(dict).add_sequence([first, second]).add_edge(START, "first").compile()`,
};

const KINDS: { name: string; language: Language; files: Files; settings: string[] }[] = [
  ...["commonjs", "module"].map((type) => ({
    name: `TypeScript as ${type}`,
    language: FRESH_LANGUAGES[0]!,
    files: { ...SCRIPTS, "package.json": { type } },
    settings: ["base.json", "package.json", "tsconfig.json"],
  })),
  { name: "Python", language: FRESH_PYTHON, files: MODULES, settings: [] },
];

function run(runner: Runner) {
  return runner.request("run", {
    runId: 1,
    settings: SETTINGS,
    start: { kind: "input", input: {} },
    takesOver: false,
    ...HELD,
  });
}

/** What was told since the last call. The stamps are checked on the way, but for those of files that have changed. */
function takeNews(runner: Runner, folder: string): { read: string[]; written: string[] } {
  const news = runner.heard
    .splice(0)
    .flatMap(({ method, params }) => (method === "files" ? filesNews.parse(params) : []));
  const read = news.flatMap((each) => each.read);
  for (const { path, stamp } of read) {
    const { mtimeNs, size } = statSync(path, { bigint: true });
    expect(stamp, path).toBe(`${mtimeNs}:${size}`);
  }
  const names = (paths: string[]): string[] => paths.map((path) => relative(folder, path)).sort();
  return { read: names(read.map(({ path }) => path)), written: names(news.flatMap(({ written }) => written)) };
}

describe.each(KINDS)("the files that a graph depends on, in $name", ({ language, files, settings }) => {
  const source = (name: string): string => `${name}.${language.extension}`;

  test("are told once each, before whatever follows their use", async () => {
    const folder = project({ ...DATA, ...files });
    const runner = await startRunner(language, join(folder, source("graph")));
    await runner.load("graph");
    const atLoad = takeNews(runner, folder);
    const data = ["default.txt", "factory.md", "memory.json", "notes.txt", "prompt.txt"];
    // Node's loader looks ahead at the imports that are written out, to choose the module system.
    const early = ["broken", "lazy"].map(source).filter((name) => atLoad.read.includes(name));
    const expected = [...data, ...settings, ...early, source("graph"), source("helper")];
    expect(atLoad).toEqual({ read: expected.sort(), written: [] });

    let atSecond: unknown;
    runner.atGate = ({ tasks }) => tasks[0]?.name === "second" && (atSecond = takeNews(runner, folder));
    expect((await run(runner)).error?.message).toBe("broken");
    const late = (...names: string[]): string[] => names.filter((name) => !early.includes(name)).sort();
    expect(atSecond).toEqual({
      read: late("late.json", "lazy.txt", source("lazy")),
      written: ["memory.json", "notes.txt"],
    });
    expect(takeNews(runner, folder)).toEqual({ read: late(source("broken")), written: [] });
  });

  test("are told when the load fails", async () => {
    const folder = project({ ...files, [source("helper")]: "(((" });
    const runner = await startRunner(language, join(folder, source("graph")));
    await expect(runner.load("graph")).rejects.toThrow(/helper/);
    expect(takeNews(runner, folder).read).toEqual(expect.arrayContaining([source("graph"), source("helper")]));
  });
});

test("Python runs a module's source, not the bytecode of an earlier one with the same size and time", async () => {
  const folder = project({ ...DATA, ...MODULES });
  const setTime = (): void => utimesSync(join(folder, "broken.py"), 1e9, 1e9);
  setTime();
  execFileSync(PYTHON_EXECUTABLE, ["-m", "compileall", "-q", folder]);
  write(folder, { "broken.py": `raise ValueError("mended")` });
  setTime();
  const runner = await startRunner(FRESH_PYTHON, join(folder, "graph.py"));
  await runner.load("graph");
  expect((await run(runner)).error?.message).toBe("mended");
});
