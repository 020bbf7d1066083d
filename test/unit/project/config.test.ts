/** The reader of langgraph.json, on files as people save them and on damaged ones. */
import fc from "fast-check";
import { expect, it } from "vitest";
import { parseConfig } from "../../../src/project/config";
import { graphsInConfig } from "../../../src/project/discovery";
import { UserError } from "../../../src/protocol/errors";

const PATH = "/work/langgraph.json";
const SECRET = "sk-0123456789";
const CONFIG = {
  dependencies: ["."],
  graphs: { agent: "./src/agent.ts:graph", 검색: { path: "./graph.py:app", description: "d" } },
  env: { KEY: SECRET, PORT: 80 },
};
const TEXT = JSON.stringify(CONFIG, null, 2);

it("reads the same from a file with a BOM, CRLF, comments and trailing commas", () => {
  const saved = `\uFEFF${TEXT.replace("80", "80, // note").replaceAll("\n", "\r\n")}`;
  expect(parseConfig(PATH, saved)).toEqual({
    path: PATH,
    dependencies: ["."],
    graphs: [
      { id: "agent", target: "./src/agent.ts:graph", line: 6 },
      { id: "검색", target: "./graph.py:app", line: 7 },
    ],
    env: { KEY: SECRET, PORT: "80" },
  });
});

const damagedText = fc
  .array(fc.tuple(fc.nat(TEXT.length), fc.nat(12), fc.string({ unit: "binary", maxLength: 3 })), { minLength: 1 })
  .map((cuts) => cuts.reduce((text, [at, length, put]) => text.slice(0, at) + put + text.slice(at + length), TEXT));
const wrongTypes = fc
  .record({
    graphs: fc.oneof(
      fc.jsonValue(),
      fc.dictionary(fc.string(), fc.oneof(fc.jsonValue(), fc.record({ path: fc.jsonValue() }))),
    ),
    env: fc.jsonValue(),
    dependencies: fc.jsonValue(),
  })
  .map((config) => JSON.stringify(config));
const truncated = fc.nat(TEXT.length).map((length) => TEXT.slice(0, length));
const deep = fc.constantFrom("[", '{"a":').map((open) => open.repeat(100_000));

it("gives a well-formed config or a message with a line, whatever the damage", () => {
  const anyText = fc.oneof({ arbitrary: fc.oneof(damagedText, wrongTypes, truncated, fc.json()), weight: 200 }, deep);
  fc.assert(
    fc.property(anyText, (text) => {
      const found = graphsInConfig(PATH, text);
      let config;
      try {
        config = parseConfig(PATH, text);
      } catch (error) {
        expect(error).toBeInstanceOf(UserError);
        expect((error as UserError).message).not.toContain(SECRET);
        expect((error as UserError).source?.line).toBeGreaterThan(0);
        const { line } = (error as UserError).source!;
        return void expect(found).toMatchObject([{ name: `langgraph.json (error in line ${line})`, line }]);
      }
      const { graphs, env = "", dependencies } = config;
      const texts = [...graphs.flatMap(({ id, target = "" }) => [id, target]), ...Object.values(env), ...dependencies];
      expect(texts.filter((each) => typeof each !== "string")).toEqual([]);
      expect(found.length).toBeLessThanOrEqual(graphs.length);
    }),
    { seed: 6, numRuns: 600 },
  );
});

it("never takes a file that was cut short for a whole one", () => {
  for (let length = 0; length < TEXT.length; length++) {
    expect(() => parseConfig(PATH, TEXT.slice(0, length))).toThrow(UserError);
  }
});
