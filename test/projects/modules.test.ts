/** Module systems, file kinds, tsconfig.json and the ways in which a project is laid out and saved. */
import { execSync } from "node:child_process";
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { graphOf, IMPORT, outOf, REQUIRE, run } from "./command";
import { project, write } from "./scratch";

const exporting = (expression: string, ...before: string[]) =>
  [IMPORT, ...before, `export const graph = ${graphOf(expression)};`].join("\n");

describe("each kind of file", () => {
  const helpers = {
    "ts/index.ts": "export enum Kind { Ts = 'ts' }\nexport namespace Of { export const ts: string = Kind.Ts; }",
    "b.mts": "export const mts: string = 'mts';",
    "c.cts": "export const cts: string = require('node:path').basename(__filename).slice(2);",
    "d.tsx": "const h = (tag: string) => tag;\nexport const tsx = <tsx />;",
    "e.js": "export const js = 'js';",
    "f.mjs": "export const mjs = 'mjs';",
    "g.cjs": "exports.cjs = 'cjs';",
    "h.json": { json: "json" },
    "tsconfig.json": { compilerOptions: { jsx: "react", jsxFactory: "h" } },
  };
  const imports = [
    `import { Of } from "./ts"; import { mts } from "./b.mjs"; import { cts } from "./c.cjs";`,
    `import { tsx } from "./d.js"; import { js } from "./e"; import { mjs } from "./f.mjs";`,
    `import { cjs } from "./g.cjs"; import data from "./h.json";`,
  ];
  const all = "[Of.ts, mts, cts, tsx, js, mjs, cjs, data.json].join(' ')";

  it.concurrent.each([
    ["graph.ts", "module"],
    ["graph.ts", "commonjs"],
    ["graph.mts", "commonjs"],
    ["graph.cts", "module"],
    ["graph.tsx", "commonjs"],
    ["graph.js", "module"],
    ["graph.mjs", "commonjs"],
  ])("%s in a %s package imports all the others", async (file, type) => {
    const cwd = project({ ...helpers, "package.json": { type }, [file]: exporting(all, ...imports) });
    expect(await outOf(cwd, file)).toBe("ts mts cts tsx js mjs cjs json");
  });

  it.concurrent.each([
    ["graph.js", "module.exports = { graph };"],
    ["graph.cjs", "module.exports = graph;"],
  ])("%s loads as CommonJS, and stays sloppy", async (file, exports) => {
    const source = `#!/usr/bin/env node\n${REQUIRE}\nundeclared = require("./b.mts").mts;\nconst graph = ${graphOf("undeclared")};\n${exports}`;
    expect(await outOf(project({ ...helpers, [file]: source }), file)).toBe("mts");
  });
});

it.concurrent("allows top-level await in a package without a type, and keeps CommonJS's variables", async () => {
  const cwd = project({
    "setup.ts": `const { basename } = require("node:path");\nexport const folder = await Promise.resolve(basename(__dirname));`,
    "graph.ts": exporting("folder", `import { folder } from "./setup";`),
  });
  expect(await outOf(cwd, "graph.ts")).toBe("app");
});

it.concurrent("imports a package that is only an ES module from a package without a type", async () => {
  const cwd = project({
    "node_modules/modern/package.json": { type: "module", exports: { import: "./index.js" } },
    "node_modules/modern/index.js": "export default 'modern';",
    "graph.ts": exporting("word", `import word from "modern";`),
  });
  expect(await outOf(cwd, "graph.ts")).toBe("modern");
});

it.concurrent.each(["module", "commonjs"])(
  "runs each file once, in order, with live bindings, in a %s package",
  async (type) => {
    const cwd = project({
      "package.json": { type },
      "first.ts": `process.env.ORDER = "first";`,
      // LangChain's packages are read ahead of the user's files.
      "node_modules/@langchain/early/package.json": {
        type: "module",
        exports: { import: "./index.js", require: "./index.cjs" },
      },
      "node_modules/@langchain/early/index.js": `process.env.ORDER += " package";`,
      "node_modules/@langchain/early/index.cjs": `process.env.ORDER += " package";`,
      "count.ts": `process.env.ORDER += " count";\nexport let count = 0;\nexport const add = () => ++count;`,
      "graph.ts": exporting(
        `[count, (await import("./count.js")).add(), count, process.env.ORDER]`,
        `import "./first"; import "@langchain/early"; import { count } from "./count";`,
      ),
    });
    expect(await outOf(cwd, "graph.ts")).toEqual([0, 1, 1, "first package count"]);
  },
);

it.concurrent("follows tsconfig paths through extends, and takes decorators from the nearest tsconfig", async () => {
  const cwd = project({
    "tsconfig.json": {},
    "config/base.json": `\uFEFF{ // shared\r\n"compilerOptions": { "baseUrl": "..", "paths": { "@lib/*": ["lib/*"] }, } }`,
    "lib/standard.ts": `const twice = (method: () => string) => () => method().repeat(2);
      export class Standard { @twice static say() { return "a"; } }`,
    "api/tsconfig.json": { extends: "../config/base.json", compilerOptions: { experimentalDecorators: true } },
    "api/graph.ts": exporting(
      "[Standard.say(), injected]",
      `import { Standard } from "@lib/standard";`,
      `const injected: number[] = []; const inject = (_: object, __: unknown, index: number) => void injected.push(index);`,
      `class Service { constructor(first: string, @inject private second: string) {} }`,
    ),
  });
  expect(await outOf(cwd, "api/graph.ts")).toEqual(["aa", [1]]);
});

it.concurrent("follows the paths of the referenced tsconfig that includes the file", async () => {
  const including = (folder: string) => ({
    include: [folder],
    compilerOptions: { paths: { "@/*": [`./${folder}/*`] } },
  });
  const cwd = project({
    "tsconfig.json": { files: [], references: [{ path: "./tsconfig.app.json" }, { path: "./tsconfig.all.json" }] },
    "tsconfig.app.json": including("web"),
    "tsconfig.all.json": { files: [], references: [{ path: "." }, { path: "./tsconfig.node.json" }] },
    "tsconfig.node.json": including("server"),
    "web/name.ts": `export const name = "web";`,
    "server/name.ts": `export const name = "server";`,
    "server/graph.ts": exporting("name", `import { name } from "@/name";`),
  });
  expect(await outOf(cwd, "server/graph.ts")).toBe("server");
});

it.concurrent("loads the TypeScript of another package of an npm workspace", async () => {
  const cwd = project({
    "package.json": { workspaces: ["packages/*"] },
    "packages/tools/package.json": { name: "@acme/tools", exports: "./src/index.ts", imports: { "#*": "./src/*.js" } },
    "packages/tools/src/index.ts": `export * from "#word";`,
    "packages/tools/src/word.ts": `export const word: string = "linked";`,
    "packages/agent/package.json": { name: "agent", type: "module", dependencies: { "@acme/tools": "*" } },
    "packages/agent/graph.ts": exporting("word", `import { word } from "@acme/tools";`),
  });
  execSync("npm install --offline --no-audit --no-fund", { cwd });
  expect(await outOf(cwd, "packages/agent/graph.ts")).toBe("linked");
});

it.concurrent("loads the project's native module", async () => {
  const cwd = project({
    "graph.ts": exporting(
      `new Database(":memory:").prepare("select 6 * 7").pluck().get()`,
      `import Database from "better-sqlite3";`,
    ),
  });
  expect(await outOf(cwd, "graph.ts")).toBe(42);
});

it.concurrent("loads from an awkward folder, with files as Windows saves them and the nearest env file", async () => {
  const windows = (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  const config = { graphs: { 에이전트: ".\\my src\\graph.mts:graph" }, env: ".env" };
  const files = {
    ".env": "GREETING=outer",
    "langgraph.json": { env: ".env" },
    "bot/langgraph.json": windows(JSON.stringify(config, null, 2)),
    "bot/.env": windows("GREETING=안녕\nOTHER=1\n"),
    "bot/my src/graph.mts": windows(
      exporting("state.out ? state.none[process.env.GREETING] : process.env.GREETING", "\ntype A = 1;\n"),
    ),
  };
  const cwd = project(files, "내 프로젝트 (100%) #1");
  expect(await outOf(join(cwd, "bot"), "에이전트")).toBe("안녕");
  const { stdout } = await run(cwd, "bot/my src/graph.mts", { out: "throw" });
  const source = { path: join(cwd, "bot/my src/graph.mts"), line: 5 };
  expect(JSON.parse(stdout).error).toMatchObject({ message: expect.stringContaining("안녕"), source });
});

it.concurrent("never serves a saved file from the cache, even with the same size and time", async () => {
  const cwd = project({ "graph.ts": exporting("word", `import { word } from "./word";`) });
  for (const word of ["old", "new"]) {
    write(cwd, { "word.ts": `export const word: string = "${word}";` });
    utimesSync(join(cwd, "word.ts"), 1, 1);
    expect(await outOf(cwd, "graph.ts")).toBe(word);
  }
});
