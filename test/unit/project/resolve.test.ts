/** From launch attributes to a file, an export and an environment. */
import { join } from "node:path";
import { afterEach, describe, expect, it, vi } from "vitest";
import { resolveProject } from "../../../src/project/resolve";
import { type LaunchAttributes, launchAttributes } from "../../../src/protocol/client/launch";
import { bareFolder } from "../../projects/scratch";

const resolve = (cwd: string, graph: string, more: Partial<LaunchAttributes> = {}) =>
  resolveProject(launchAttributes.parse({ cwd, graph, runtimeExecutable: process.execPath, ...more }));

afterEach(() => vi.unstubAllEnvs());

describe("the graph", () => {
  const cwd = bareFolder({
    "langgraph.json": {
      graphs: {
        agent: "./src/agent.ts:graph",
        described: { path: ".\\src\\two.ts:a", description: "Saved on Windows" },
        other: "./src/two.ts:b",
        module: "pkg.graph:graph",
        gone: "./gone.ts:graph",
        odd: 3,
      },
      dependencies: ["./lib", "langchain_openai"],
    },
    "src/agent.ts": "",
    "src/two.ts": "",
    "lib/src/pkg/graph.py": "",
  });

  it.each([
    ["agent", "src/agent.ts", "graph", "agent"],
    ["described", "src/two.ts", "a", "described"],
    ["module", "lib/src/pkg/graph.py", "graph", "module"],
    ["src/agent.ts", "src/agent.ts", "graph", "agent"],
    ["./src/two.ts:b", "src/two.ts", "b", "other"],
    ["src/two.ts", "src/two.ts", undefined, undefined],
    ["src/agent.ts:unlisted", "src/agent.ts", "unlisted", undefined],
  ])("is found from %s", async (spec, file, exportName, graphId) => {
    const found = await resolve(cwd, spec);
    expect([found.file, found.exportName, found.graphId]).toEqual([join(cwd, file), exportName, graphId]);
    expect(found.importPaths).toEqual([join(cwd, "lib")]);
  });

  it("is found by id from a folder below langgraph.json", async () => {
    expect((await resolve(join(cwd, "src"), "agent")).file).toBe(join(cwd, "src/agent.ts"));
  });

  it.each([
    ["nope.ts:graph", `${join(cwd, "nope.ts")} does not exist`],
    ["nope", `has no graph "nope". Choose one of: agent, described, other`],
    ["gone", `lists "gone" in ${join(cwd, "gone.ts")}, which does not exist`],
    ["odd", `"odd" must name a source file and its export`],
  ])("%s is refused with the cause", (spec, message) => expect(resolve(cwd, spec)).rejects.toThrow(message));

  it("is refused in a folder that is missing or has no langgraph.json", async () => {
    await expect(resolve(join(cwd, "nope"), "agent")).rejects.toThrow(`Set "cwd"`);
    await expect(resolve(bareFolder(), "agent")).rejects.toThrow("there is no langgraph.json in");
  });

  it("points at the line of a damaged langgraph.json without quoting it", async () => {
    const broken = bareFolder({ "langgraph.json": '{\r\n"graphs": {},\r\n"env": { "KEY": sk-secret }\r\n}' });
    const error = await resolve(broken, "agent").catch((thrown) => thrown);
    expect(error.source).toEqual({ path: join(broken, "langgraph.json"), line: 3 });
    expect(error.message).toContain("not valid JSON");
    expect(error.message).not.toContain("secret");
  });
});

describe("the environment", () => {
  it("lays envFile and env over the editor's and the project's", async () => {
    for (const name of ["A", "C", "D", "E", "ELECTRON_RUN_AS_NODE"]) vi.stubEnv(name, "editor");
    const cwd = bareFolder({
      "langgraph.json": { env: "config/dev.env" },
      "config/dev.env": "B=config\nC=config\nD=config",
      ".env": "A=unused",
      "more.env": "C=file\nD=file",
      "g.ts": "",
    });
    const { env } = await resolve(cwd, "g.ts", { envFile: "more.env", env: { D: 4, E: null } });
    expect([env.A, env.B, env.C, env.D]).toEqual(["editor", "config", "file", "4"]);
    expect(Object.keys(env)).not.toContain("E");
    expect(Object.keys(env)).not.toContain("ELECTRON_RUN_AS_NODE");
  });

  it.each([
    ["g.ts", {}, "shell"],
    ["g.py", {}, "shell"],
    ["g.ts", { env: ".env" }, "shell"],
    ["g.ts", { env: { WHO: "project" } }, "shell"],
    ["g.py", { env: ".env" }, "project"],
    ["g.py", { env: { WHO: "project" } }, "project"],
  ])("of %s with the langgraph.json %j takes a variable that both set from the %s", async (graph, config, winner) => {
    vi.stubEnv("WHO", "shell");
    const cwd = bareFolder({ "langgraph.json": config, ".env": "WHO=project", [graph]: "" });
    const { env, warnings, overruled } = await resolve(cwd, graph);
    expect(env.WHO).toBe(winner);
    expect(overruled).toEqual(winner === "shell" ? { WHO: "project" } : {});
    expect(warnings).toEqual(winner === "shell" ? [expect.stringMatching(/wins over .* for WHO\./)] : []);
  });

  it.each([
    ["an object", { "langgraph.json": { env: { WHO: "right" } }, ".env": "WHO=wrong" }],
    ["an old list of names", { "langgraph.json": { env: ["WHO"] }, ".env": "WHO=right" }],
    ["the .env beside the nearest langgraph.json", { "a/langgraph.json": {}, "a/.env": "WHO=right", ".env": "WHO=no" }],
    ["the nearest .env", { "a/.env": "WHO=right", ".env": "WHO=wrong" }],
    ["a file with export, quotes, a BOM and CRLF", { ".env": '\uFEFFexport WHO="right" # note\r\nX=1\r\n' }],
  ])("is read from %s", async (_, files) => {
    expect((await resolve(bareFolder({ ...files, "a/b/g.ts": "" }), "a/b/g.ts")).env.WHO).toBe("right");
  });

  it("reads comments and escapes as python-dotenv does, for a Python graph", async () => {
    const lines = String.raw`# A=commented
export A = ab#cd # a comment
B={"a": "b#c"}
C="a\"b\tc" # a comment
D="C:\\new"
E='it\'s \n'
F="two
lines"
G=`;
    const cwd = bareFolder({ ".env": `\uFEFF${lines.replaceAll("\n", "\r\n")}`, "g.py": "" });
    expect((await resolve(cwd, "g.py", { runtimeExecutable: process.execPath })).env).toMatchObject({
      A: "ab#cd",
      B: '{"a": "b#c"}',
      C: 'a"b\tc',
      D: "C:\\new",
      E: "it's \\n",
      F: "two\nlines",
      G: "",
    });
  });

  it("expands variables as each language's dotenv does", async () => {
    const cwd = bareFolder({ ".env": "A=x\nB=${A}/${UNSET_ONE:-y}/$A", "g.ts": "", "g.py": "" });
    expect((await resolve(cwd, "g.py")).env.B).toBe("x/y/$A");
    expect((await resolve(cwd, "g.ts")).env.B).toBe("${A}/${UNSET_ONE:-y}/$A");
  });

  it("warns of langgraph.json's missing env file, and refuses a missing envFile", async () => {
    const cwd = bareFolder({ "langgraph.json": { env: ".env" }, "g.ts": "" });
    expect((await resolve(cwd, "g.ts")).warnings).toEqual([expect.stringContaining(join(cwd, ".env"))]);
    await expect(resolve(cwd, "g.ts", { envFile: "x.env" })).rejects.toThrow(`${join(cwd, "x.env")} does not exist`);
  });

  it.each([
    [{}, ".env"],
    [{ "src/.env": "" }, "src/.env"],
    [{ "src/langgraph.json": {} }, "src/.env"],
    [{ "langgraph.json": { env: "missing.env" }, ".env": "" }, "missing.env"],
    [{ "langgraph.json": { env: { A: "1" } }, ".env": "" }, undefined],
  ])("says where a variable would be read in %j", async (files, file) => {
    const cwd = bareFolder({ ...files, "src/g.ts": "" });
    expect((await resolve(cwd, "src/g.ts")).envPlace).toContain(file ? join(cwd, file) : '"envFile"');
  });

  it("names a file that is not UTF-8, and never a value", async () => {
    const wide = bareFolder({ ".env": Buffer.from("\uFEFFKEY=secret", "utf16le"), "g.ts": "" });
    await expect(resolve(wide, "g.ts")).rejects.toThrow("Save it as UTF-8");
    const latin = bareFolder({ ".env": Buffer.from("# é\nKEY=sécret", "latin1"), "g.ts": "" });
    expect((await resolve(latin, "g.ts")).warnings).toEqual([
      `KEY in ${join(latin, ".env")} is not UTF-8 text. Save the file as UTF-8.`,
    ]);
  });
});
