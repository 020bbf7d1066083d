import { spawnSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CLI, scratchFolder } from "../support/dap";
import { debug, FIXTURES, LANGUAGES } from "../support/languages";

const [typescript] = LANGUAGES;
const cli = (...args: string[]) => spawnSync(process.execPath, [CLI, ...args], { cwd: FIXTURES, encoding: "utf8" });
const run = (graph: string, input: string, ...rest: string[]) =>
  cli("run", graph, "--input", input, "--storage", scratchFolder(), ...rest);

describe("the command line", () => {
  test("run prints each step, and shares its thread with the adapter", async () => {
    const storage = scratchFolder();
    const { status, stdout } = cli("run", "flows.ts:line", "--input", "{}", "--thread", "11", "--storage", storage);
    expect(status).toBe(0);
    expect(stdout).toMatch(/1 {2}a: log → b\n.*2 {2}b: log → c\n.*3 {2}c: log → __end__\n[^]*Finished \(thread 11\)/);
    expect(JSON.parse(cli("show", "--json", "--storage", storage).stdout)).toMatchObject({
      threadId: "11",
      status: "end",
      values: { log: ["a", "b", "c"] },
    });
    expect(cli("show", "12", "--storage", storage)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching("11 of"),
    });
    const client = await debug(typescript!, "flows:line", undefined, { storage, threadId: 11 });
    expect([client.first, await client.values()]).toEqual(["end", { log: ["a", "b", "c"] }]);
  });

  test("with --json, standard output is the state alone; an interrupt is 0 and a throw is 1", () => {
    const asked = run("flows.ts:asksTwice", "{}", "--json");
    expect([asked.status, JSON.parse(asked.stdout)]).toMatchObject([
      0,
      { next: ["ask"], interrupts: [{ value: "q1" }] },
    ]);
    const threw = run("flows.ts:throws", '{"n":0}', "--json");
    expect([threw.status, JSON.parse(threw.stdout)]).toMatchObject([
      1,
      { error: { name: "RangeError", message: "n is zero" } },
    ]);
    expect(threw.stderr).toMatch(/n is zero\n.*flows\.ts:\d+/);
  });

  test("run passes its settings on, and leaves a folder of the user's in git's sight", () => {
    const storage = scratchFolder();
    writeFileSync(join(storage, "notes.txt"), "");
    const settings = ["--context", '{"plan":"pro"}', "--configurable", '{"user":"Mina"}'];
    const { stdout } = cli("run", "flows.ts:settings", "--input", "{}", "--json", "--storage", storage, ...settings);
    expect(JSON.parse(stdout).values.log).toEqual(["pro", "Mina"]);
    expect(readdirSync(storage)).not.toContain(".gitignore");
    expect(run("flows.ts:line", "{}", "--context", "{").stderr).toContain("--context is not JSON");
  });

  test("what keeps a run from starting is 2, with its cause", () => {
    expect(run("flows.ts:line", "{oops")).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining("not JSON"),
    });
    expect(run("nope.ts", "{}")).toMatchObject({ status: 2, stderr: expect.stringContaining("nope.ts") });
    expect(cli("run", "flows.ts:line")).toMatchObject({ status: 2, stderr: expect.stringContaining("--input") });
  });

  test("JSON may come from a file or standard input, and a remedy is a flag", () => {
    const file = join(scratchFolder(), "context.json");
    writeFileSync(file, '\uFEFF{ "plan": "pro" }\r\n');
    const args = ["run", "flows.ts:settings", "--input", "{}", "--json", "--storage", scratchFolder()];
    const { stdout } = spawnSync(process.execPath, [CLI, ...args, "--context", `@${file}`, "--configurable", "-"], {
      cwd: FIXTURES,
      encoding: "utf8",
      input: '{"user":"Mina"}',
    });
    expect(JSON.parse(stdout).values.log).toEqual(["pro", "Mina"]);
    expect(run("flows.ts:line", "-", "--context", "-").stderr).toContain("cannot share standard input");
    expect(run("flows.ts:line", "{}", "--runtime", "./none").stderr).toMatch(/^--runtime is .* remove the flag/);
  });

  test("graphs prints one JSON array, and a damaged file on standard error", () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, "a.py"), "import langgraph\nraise SystemExit\ngraph = builder.compile()");
    writeFileSync(join(cwd, "b.ipynb"), "");
    const { status, stdout, stderr } = cli("graphs", "--json", "--cwd", cwd, "--storage", cwd);
    expect([status, JSON.parse(stdout)]).toMatchObject([0, [{ graph: "a.py:graph", line: 3 }]]);
    expect(stderr).toContain("b.ipynb");
  });

  test("draw prints the Mermaid text alone", () => {
    const { status, stdout } = cli("draw", "flows.ts:counter");
    expect(status).toBe(0);
    expect(stdout).toMatch(/^flowchart TD\n[^]*-\.->\|"enough"\|/);
  });
});
