/** An expression has the names of the graph's file, however that is compiled. */
import { expect, test } from "vitest";
import { startClient } from "../support/dap";
import { graphOf, IMPORT } from "./command";
import { project } from "./scratch";

const source = `${IMPORT}
import greet, { suffix as end } from "./words";
import * as words from "./words";
export const exported = "a";
const { part, list: [item] } = { part: "b", list: ["c"] };
class Box { static size = "d"; }
enum Kind { One = "e" }
let runs = 0;
const key = process.env.SOME_API_KEY;
export const graph = ${graphOf("greet(++runs) + end + words.suffix")};`;

test.each(["module", "commonjs"])("in a %s package", async (type) => {
  const cwd = project({
    "package.json": { type },
    ".env": "SOME_API_KEY=sk-not-shown-1234",
    "words.ts": 'export const suffix = "!";\nexport default (n: number) => `hi ${n}`;',
    "graph.ts": source,
  });
  const client = startClient();
  await client.launch({ graph: "graph.ts", cwd, input: {}, stopOnEntry: false });
  const value = async (expression: string) => (await client.request("evaluate", { expression })).result;
  expect(await value("[exported, part, item, Box.size, Kind.One, greet(runs), end, words.suffix].join('')")).toBe(
    '"abcdehi 1!!"',
  );
  expect(await value("key")).toBe('"${SOME_API_KEY}"');
});
