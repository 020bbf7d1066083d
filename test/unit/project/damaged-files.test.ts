/** A damaged file is named with its line, and one that is only saved differently reads the same. */
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { graphsInConfig } from "../../../src/project/discovery";
import { resolveProject } from "../../../src/project/resolve";
import { readSample, samplePathOf } from "../../../src/project/sample-input";
import { pinnedVersion } from "../../../src/project/node-pins";
import { launchAttributes } from "../../../src/protocol/client/launch";
import { bareFolder } from "../../projects/scratch";

const resolve = (cwd: string, graph: string) =>
  resolveProject(launchAttributes.parse({ cwd, graph, runtimeExecutable: process.execPath }));
const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le");

describe("a sample input", () => {
  const pathWith = (content: string | Buffer) => samplePathOf(join(bareFolder({ "g.input.json": content }), "g.py"));

  it("reads the same with a BOM, CRLF, comments and trailing commas", () => {
    const saved = '\uFEFF// A note\r\n{ "url": "http://a/*b*/,]", /* two */ "list": [1, 2, ],\r\n} // end';
    expect(readSample(pathWith(saved))).toEqual({ url: "http://a/*b*/,]", list: [1, 2] });
  });

  it.each([
    [String.raw`"file": "C:\Users\new\data.csv"`, "backslash"],
    [`"text": "say "hi" now"`, "a quote in a text"],
    [`"text": "two\nlines"`, "line break"],
    [`"on": True`, "lower case"],
    [`'text': 'a'`, "double quotes"],
    [`"a": 1 "b": 2`, "comma expected"],
    [`"name": "René"`, "not UTF-8"],
  ])("is refused with its line for %j", (line, cause) => {
    const path = pathWith(Buffer.from(`{\r\n${line}\r\n}`, "latin1"));
    const error = { message: expect.stringContaining(cause), source: { path, line: 2 } };
    expect(() => readSample(path)).toThrow(expect.objectContaining(error));
  });

  it("is refused in UTF-16", () => expect(() => readSample(pathWith(utf16("{}")))).toThrow("Save it as UTF-8"));
});

it("lists a damaged langgraph.json as one entry, whose launch names the line", async () => {
  const text = '{\n"graphs": { "a": "./g.ts:a" "b": "./g.ts:b" } }';
  const file = join(bareFolder({ "langgraph.json": text }), "langgraph.json");
  const [entry, ...others] = graphsInConfig(file, text);
  expect(others).toEqual([]);
  await expect(resolve(entry!.cwd, entry!.spec)).rejects.toThrow(`${file}:2: this is not valid JSON`);
});

it("takes no Node version from a damaged file, and says so", () => {
  const folder = bareFolder({
    ".node-version": "\uFEFF20\r\n",
    "a/.nvmrc": utf16("v22.1.0\r\n"),
    "a/package.json": '{\n"volta": { "node": "2"4" } }',
  });
  const warnings: string[] = [];
  expect(pinnedVersion(join(folder, "a"), warnings)?.version).toBe("20");
  expect(warnings).toEqual([expect.stringMatching(/\.nvmrc .*UTF-8/), expect.stringContaining("package.json:2: ")]);
});

it.each([
  ["g.ts", [6, 7, 9], { OPEN: '"secret', HASH: "sec" }],
  ["g.py", [6, 9], { HASH: "sec#ret" }],
])("names the lines of an env file that are not read as they look, for %s", async (graph, lines, values) => {
  const text = `# note\n\nexport A="two\nlines" # fine\nB=it's\nsecret alone\nHASH=sec#ret\nC= # empty\nOPEN="secret\nD=1`;
  const cwd = bareFolder({ ".env": `\uFEFF${text.replaceAll("\n", "\r\n")}`, [graph]: "" });
  const { env, warnings } = await resolve(cwd, graph);
  expect(warnings.map((warning) => warning.split(": ")[0])).toEqual(
    lines.map((line) => `${join(cwd, ".env")}:${line}`),
  );
  expect(warnings.join()).not.toContain("secret");
  expect(env).toMatchObject({ A: "two\nlines", B: "it's", D: "1", ...values });
  expect("OPEN" in env).toBe("OPEN" in values);
});
