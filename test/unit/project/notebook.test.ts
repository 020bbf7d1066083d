/** Reading notebooks, following a cell through edits, and listing a project's graphs. */
import { join } from "node:path";
import { expect, it } from "vitest";
import { cellAfterEdit } from "../../../src/project/bindings";
import { listGraphs } from "../../../src/project/list-graphs";
import { cellsIn, readNotebook } from "../../../src/project/notebook";
import { placeInFile } from "../../../src/session/inspect/cell-lines";
import { bareFolder } from "../../projects/scratch";
import { MARKDOWN, notebookOf } from "../../support/notebook";

it("takes the code cells, in each form that they are saved in", () => {
  const sql = { cell_type: "code", source: "select 1", metadata: { vscode: { languageId: "sql" } } };
  const text = notebookOf([MARKDOWN, "a\r\nb", "", { cell_type: "raw" }, sql, { cell_type: "code", source: "c" }]);
  expect(cellsIn("n", `\uFEFF${text.replaceAll("\n", "\r\n")}`)).toEqual(["a\nb", "", "", "c"]);
  const third = { nbformat: 3, worksheets: [{ cells: [{ cell_type: "code", input: ["a\n", "b"] }] }] };
  expect(cellsIn("n", JSON.stringify(third))).toEqual(["a\nb"]);
});

it.each([
  [" \n", /:1: .* it is empty/],
  ['{\n "cells": [\n  {"cell_type": "co', /:3: this is not valid JSON/],
  ['{\n<<<<<<< HEAD\n "cells": []', /:2: .* merge conflict/],
  ["version https://git-lfs.github.com/spec/v1\noid sha256:1", /git lfs pull/],
  ["\n<!DOCTYPE html>", /saved web page/],
  ["[]", /no list of "cells"/],
  [notebookOf(["a", { cell_type: "code", source: 1 }]), /entry 2 of its "cells"/],
  [notebookOf([], { kernelspec: { name: "ir", language: "R" } }), /a notebook in R,/],
  [notebookOf([], { language_info: { name: "typescript" } }), /in typescript.* a \.ts or \.js file/],
  [notebookOf([], { kernelspec: { name: "deno" } }), /in deno/],
])("names the file and the cause for %j", (text, cause) => {
  expect(() => cellsIn("n.ipynb", text)).toThrow(new RegExp(`^n\\.ipynb.*${cause.source}`));
});

it("refuses another encoding, but not a replacement character that was saved as such", () => {
  const root = bareFolder({ old: Buffer.from(notebookOf(["café"]), "latin1"), pasted: notebookOf(["caf\uFFFD"]) });
  expect(() => readNotebook(join(root, "old"))).toThrow("not UTF-8");
  expect(readNotebook(join(root, "pasted"))).toEqual(["caf\uFFFD"]);
});

it("finds a cell's line in the file", () => {
  const text = notebookOf([MARKDOWN, "a", "b\nwanted\nc"]);
  const path = join(bareFolder({ "n.ipynb": text }), "n.ipynb");
  expect(text.split("\n")[placeInFile(path, 2, 2).line - 1]).toContain("wanted");
  expect(placeInFile(path, 3, 2)).toEqual({ line: 1 });
});

const [FIRST, SECOND] = ["g = first.compile()", "g = second.compile(checkpointer=saver)"];

it.each([
  ["a cell above goes", [FIRST, "b", SECOND], 1],
  ["it moves down", ["a", "b", SECOND, FIRST], 4],
  ["the other moves above it", [SECOND, "a", FIRST, "b"], 3],
  ["it is rewritten as a cell comes", ["new", "a", "g = make()", "b", SECOND], 3],
  ["it is edited beside a new binding", ["a", "g = make()", `${FIRST} # ok`, "b", SECOND], 3],
  ["it goes as the other is edited", ["a", "g = second.compile(checkpointer=other)"], undefined],
  ["it no longer binds the name", ["a", "h = first.compile()", "b", SECOND], undefined],
])("follows a binding when %s", (_, after, expected) => {
  expect(cellAfterEdit(["a", FIRST, "b", SECOND], after, { name: "g", cell: 2 })).toBe(expected);
});

it("lists a project's graphs by the specs that hold in its folder, and names the files that it cannot read", () => {
  const script = "import langgraph\ngraph = builder.compile()";
  const output = { cell_type: "code", source: "", outputs: [{ data: { "image/png": "A".repeat(5e6) } }] };
  const root = bareFolder({
    "langgraph.json": { graphs: { main: "./a.py:graph", early: "./n b.ipynb:graph@2" } },
    "a.py": script,
    "broken.ipynb": "{",
    "n b.ipynb": notebookOf([MARKDOWN, output, script, script]),
    "sub/langgraph.json": { graphs: { inner: "./b.py:graph" } },
    "sub/b.py": script,
    "any-name/pyvenv.cfg": "",
    "any-name/c.py": script,
    ".ipynb_checkpoints/n.ipynb": notebookOf([script]),
  });
  const { graphs, problems } = listGraphs(root);
  expect(graphs).toEqual([
    { name: "main", graph: "main", file: join(root, "a.py"), line: 2 },
    { name: "early", graph: "early", file: join(root, "n b.ipynb"), line: 2, cell: 2 },
    { name: "inner", graph: "sub/b.py:graph", file: join(root, "sub/b.py"), line: 2 },
    { name: "graph", graph: "n b.ipynb:graph", file: join(root, "n b.ipynb"), line: 2, cell: 3 },
  ]);
  expect(problems).toEqual([expect.stringContaining("broken.ipynb:1")]);
});
