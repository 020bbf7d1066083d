/** A graph that cannot load says why, and what to do. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { Debugger, LinkedClient, startClient } from "../support/dap";
import { graphOf, IMPORT, refusalOf, run } from "./command";
import { bareFolder, type Files, project } from "./scratch";

const TWO_GRAPHS = { "g.ts": `${IMPORT}\nexport const a = ${graphOf("1")}, b = ${graphOf("2")}, n = () => 3;` };
const UNBUILT = { "node_modules/mine/package.json": { main: "dist/index.js" } };

/** In a message, `~` is the project's folder. */
const cases: [title: string, files: Files, graph: string, ...messages: string[]][] = [
  ["a missing file", {}, "g.ts", `~/g.ts does not exist. Check the path`],
  ["a wrong export", TWO_GRAPHS, "g.ts:c", `~/g.ts has no export "c". Its graphs are: a, b. Name one, as in "g.ts:a".`],
  ["several graphs", TWO_GRAPHS, "g.ts", "has more than one graph. Its graphs are: a, b."],
  ["an export that is no graph", TWO_GRAPHS, "g.ts:n", "is a function that returns a number, not a graph. Its graphs"],
  ["no graph", { "g.ts": "export const tool = () => process.exit(9);" }, "g.ts", "has no graph. It exports tool."],
  [
    "a syntax error in an imported file",
    { "g.mts": `import "./bad";`, "bad.ts": "type A = 1;\n\nconst a = (;" },
    "g.mts",
    "Syntax error at ~/bad.ts:3:12: Expression expected. Correct it",
  ],
  [
    "a syntax error in JavaScript",
    { "g.mjs": `import "./bad.mjs";`, "bad.mjs": "\nconst a = (;" },
    "g.mjs",
    "Syntax error at ~/bad.mjs:2:12",
  ],
  [
    "a missing package",
    { "g.ts": `\nimport "@acme/llm/chat";` },
    "g.ts",
    `The package "@acme/llm" is missing. ~/g.ts:2 imports it, and it is not in node_modules in ~ or any folder above.`,
    `"npm install @acme/llm"`,
  ],
  [
    "a package that a library requires",
    { "g.cjs": `require("lib");`, "node_modules/lib/index.js": `require("peer");` },
    "g.cjs",
    `The package "peer" is missing. ~/node_modules/lib/index.js imports it`,
  ],
  [
    "a package that is not built",
    { ...UNBUILT, "g.mts": `import "mine";` },
    "g.mts",
    `The package in ~/node_modules/mine has no file for "mine", which ~/g.mts:1 imports. If it is one of your own, build it.`,
  ],
  ["a missing import", { "g.cts": `\n\nimport "./tols";` }, "g.cts", `~/g.cts:3 imports "./tols", and no such file`],
  [
    "a misspelt import through an alias",
    {
      "g.ts": `import "@lib/tols";`,
      "lib/tools.ts": "",
      "tsconfig.json": `{ "compilerOptions": { "paths": { "@lib/*": ["./lib/*"] } } }`,
    },
    "g.ts",
    `~/g.ts:1 imports "@lib/tols", and no such file`,
  ],
  [
    "a name that a module does not export",
    { "g.mts": `type A = 1;\n\nimport { nope } from "node:fs";\nnope();` },
    "g.mts",
    "Loading g.mts failed at ~/g.mts:3: SyntaxError",
    "'nope'",
  ],
  [
    "a missing key",
    { "g.ts": `import OpenAI from "openai";\n\nnew OpenAI();` },
    "g.ts",
    "OPENAI_API_KEY is not set, and the graph needs it to load (~/g.ts:3). Add it to the env file ~/.env",
  ],
  [
    "a line that throws",
    { "g.ts": `${IMPORT}\ninterface A {\n}\n${graphOf("1").replace(`START, "only"`, `START, "typo"`)};` },
    "g.ts",
    "Loading g.ts failed at ~/g.ts:4:",
    "Node `only` is not reachable",
  ],
  [
    "a script that exits before its graph",
    {
      "g.mts": `${IMPORT}\nif (!process.env.UNSET) process.exit(1);\nconst app = ${graphOf("1")};\nawait app.invoke({});`,
    },
    "g.mts",
    "~/g.mts:2 calls process.exit before the graph is made",
  ],
  [
    "a name that is declared twice",
    { "g.mts": "type A = 1;\n\nconst a = 1;\nconst a = 2;" },
    "g.mts",
    "Syntax error at ~/g.mts:4:7: Identifier 'a' has already been declared.",
  ],
  [
    "a native module for another Node",
    { "g.cjs": `require("./addon.node");`, "addon.node": "built elsewhere" },
    "g.cjs",
    "A native module was not built for",
    `"npm rebuild"`,
  ],
  [
    "a tsconfig.json that extends a missing one",
    { "g.mts": "", "tsconfig.json": { extends: "@tsconfig/absent" } },
    "g.mts",
    "The tsconfig.json that applies to ~/g.mts cannot be read",
    "@tsconfig/absent",
  ],
  [
    "a damaged file that tsconfig.json extends",
    { "g.mts": "", "tsconfig.json": '\uFEFF// fine\r\n{ "extends": "./base", }', "base.json": '{\n"a": True }' },
    "g.mts",
    "~/base.json:2: this is not valid JSON",
  ],
  [
    "a damaged package.json",
    { "g.ts": "", "package.json": '{\n"type": "module",\n}' },
    "g.ts",
    "~/package.json:3: this is not valid JSON",
  ],
];

// First, so that the others run while it waits.
it.concurrent(
  "an import that hangs shows progress, and cancelling it leaves no process",
  async ({ onTestFinished }) => {
    const cwd = bareFolder({ "g.mjs": "console.log(process.pid);\nawait new Promise(() => {});" });
    const client = new Debugger();
    onTestFinished(() => client.close());
    const launching = client.launch({ cwd, graph: "g.mjs" }).catch((error) => error);
    await client.until(() => /Still loading g\.mjs after 10 s\..* Stop to cancel/.test(client.output("console")));
    const pid = Number(await client.until(() => client.printed()[0]));
    await client.close();
    expect(await launching).toBeInstanceOf(Error);
    expect(() => process.kill(pid, 0)).toThrow("ESRCH");
  },
);

it.concurrent.each(cases)("%s", async (_, files, graph, ...messages) => {
  // Projects without packages fail sooner.
  const cwd = /langchain|openai/.test(JSON.stringify(files)) ? project(files) : bareFolder(files);
  const client = new LinkedClient();
  const failure = await client
    .launch({ cwd, graph })
    .catch((error) => error)
    .finally(() => client.close());
  expect(failure).toBeInstanceOf(Error);
  const refusal = failure.message.replaceAll(cwd, "~");
  for (const message of messages) expect(refusal).toContain(message);
  expect(refusal).not.toMatch(/^\s+at /m);
});

it.concurrent("a project whose packages are not installed", async () => {
  const refusal = await refusalOf(bareFolder(TWO_GRAPHS), "g.ts:a");
  expect(refusal).toMatch(/The package "@langchain\/langgraph" is missing\..* Run "npm install" in the project/);
});

it.concurrent("keeps the values of env files out of errors and out of the store", async () => {
  const secret = "postgres://admin:hunter2@db";
  const thrown = "(() => { throw new Error(`Cannot reach ${process.env.DATABASE_URL}`); })()";
  const cwd = project({
    ".env": `DATABASE_URL=${secret}`,
    "load.ts": thrown,
    "node.ts": `${IMPORT}\nexport const graph = ${graphOf(thrown)};`,
  });
  const said = [await run(cwd, "load.ts"), await run(cwd, "node.ts")].map(({ stdout, stderr }) => stdout + stderr);
  for (const text of said) expect(text).toContain("Cannot reach ${DATABASE_URL}");
  const stored = readdirSync(join(cwd, ".langgraph-debugger"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"))
    .join();
  expect(stored).toContain("Cannot reach");
  expect(said.join() + stored).not.toContain("hunter2");
});

it("a failed launch links to the line that threw", async () => {
  const cwd = bareFolder({ "g.ts": `import "./db";`, "db.ts": `type A = 1;\n\n\nthrow new Error("no database");` });
  await expect(startClient().launch({ cwd, graph: "g.ts" })).rejects.toMatchObject({
    message: expect.stringContaining("no database"),
    source: { path: join(cwd, "db.ts"), line: 4 },
  });
});
