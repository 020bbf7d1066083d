/** NumPy's and pandas' values in the state. */
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { ValuePath } from "../../src/protocol/client/views";
import type { Json } from "../../src/protocol/values";
import { scratchFolder } from "../support/dap";
import { debug } from "../support/languages";
import { PYTHON, PYTHON_EXECUTABLE, WARM } from "../support/python";

test("arrays and tables are shown, edited and restored as they were, and no change is applied twice", async () => {
  // A fresh process, since the warm one has imported NumPy.
  const client = await debug(PYTHON, "python/arrays:graph", {}, { stopOnEntry: false, runtimeArgs: [] });
  const value = async (...path: ValuePath) => (await client.request("langgraph/value", { path })).value;
  const set = (value: Json, ...path: ValuePath) => client.go("langgraph/setValue", { path: ["bag", ...path], value });
  const table = async (path: ValuePath, start = 0) => {
    const page = { rows: { start, count: 3 }, columns: { count: 3 } };
    const { columns, rows } = await client.request("langgraph/table", { path, ...page });
    const lines = rows.map(({ label, cells }) => [label, ...cells.map(({ text }) => text)]);
    return [columns.map(({ name }) => name), ...lines].map((line) => line.join(" | "));
  };
  const totals = [150, 60, 15, 30];

  expect(await value("loaded")).toEqual([]);
  expect(await value("totals")).toEqual(totals);
  expect(await value("bag", "grid", 1)).toEqual([30, 40, 50]);
  expect(await table(["bag", "sales"])).toEqual([
    "city | units | price",
    'a | "Oslo" | 10 | 1.0',
    'b | "Lima" | 20 | 2.5',
    'c | null | 30 | "nan"',
  ]);
  expect(await table(["bag", "pivot"])).toContain("Lima, 2 | 2.5 | 2.5");
  expect(await table(["bag", "odd"], 2)).toEqual(["value", "2 | -0.0", "3 | 0.1"]);
  expect(await table(["bag", "cube", 1])).toEqual(["0 | 1", "0 | 4 | 5", "1 | 6 | 7"]);
  expect(await table(["big"], 9999)).toEqual(["0 | 1 | 2", "9999 | 999900.0 | 999901.0 | 999902.0"]);
  expect((await client.request("langgraph/overview")).keys).toContainEqual(
    expect.objectContaining({ table: true, preview: expect.stringMatching(/^ndarray 10000 × 100 float64 \[\[0.0, /) }),
  );
  const { story } = (await client.history()).find(({ nodes }) => nodes.includes("make"))!;
  expect(story.happenings.map(({ text }) => text)).toEqual(
    expect.arrayContaining(["vectors = ndarray 100 × 384 float32", "frame = DataFrame 5000 × 4", "scan = (8 bytes)"]),
  );
  const { findings } = await client.request("langgraph/findings");
  expect(findings.map(({ kind, key }) => `${kind} ${key}`).sort()).toEqual([
    "lossy-value masked",
    "mutation bag",
    "mutation masked",
  ]);

  await client.rewindTo("scale");
  expect(await client.request("langgraph/runNode", { node: "scale" })).toMatchObject({ update: { totals } });
  await client.go("continue");
  expect(await value("totals")).toEqual(totals);

  await client.go("langgraph/reload");
  await client.breakAt("scale");
  await client.rewindTo("check");
  await client.go("continue");
  expect(await value("changed")).toEqual({});

  await set(1.5, "cube", 0, 0, 0);
  await set(7, "flags", 0);
  await set(9, "grid", 0, 1);
  await set("longer", "texts", 0);
  await set("XL", "kinds", "columns", "size", 0);
  await set(8, "sales", "columns", "units", 2);
  expect(await table(["bag", "grid"])).toEqual(["0 | 1 | 2", "0 | 0.0 | 9.0 | 2.0", "1 | 3.0 | 4.0 | 5.0"]);
  const expression = `[float(b["cube"].max(axis=(1, 2))[0] + b["cube"][0, 0, 0]), b["flags"].tolist(), b["grid"].dtype.name,
    b["texts"].tolist(), b["kinds"]["size"].cat.categories.tolist(), b["sales"]["units"].to_dict()]`;
  const { result } = await client.request("evaluate", { expression: `(lambda b: ${expression})(state.bag)` });
  expect(result).toBe('[4.5, [7, 0], "float64", ["longer", "bcd"], ["S", "M", "L", "XL"], {"a": 1, "b": 2, "c": 8}]');
});

test("a saved test gives a node its arrays and tables, and compares those that it returns", async () => {
  const client = await debug(PYTHON, "python/arrays:small", {}, { stopOnEntry: false });
  const { findings } = await client.request("langgraph/findings");
  expect(findings.at(-1)).toMatchObject({ kind: "refused-value", node: "double", path: "totals[0]" });
  const cwd = scratchFolder();
  const checkpointId = (await client.history()).at(-1)!.id;
  const { file, text } = await client.request("langgraph/saveAsTest", { checkpointId, file: join(cwd, "test_it.py") });
  expect(text).toContain('"units": {"a": 2, "b": 4, "c": 6}');
  writeFileSync(file, text);
  const pytest = [...WARM, "-m", "pytest", "-q", "--tb=short", "--disable-plugin-autoload"];
  expect(String(spawnSync(PYTHON_EXECUTABLE, pytest, { cwd }).stdout)).toContain("1 passed");
});
