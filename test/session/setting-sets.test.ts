/** The project's file of named settings. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Annotation, START, StateGraph } from "@langchain/langgraph";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/dap";
import { startInProcess } from "../support/in-process";

const KEY = "sk-the-tenants-own-0123456789";
const graph = new StateGraph(Annotation.Root({ n: Annotation<number> }))
  .addNode("work", () => ({}))
  .addEdge(START, "work")
  .compile();

async function project() {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, "graph.ts"), "");
  const client = startInProcess(() => ({ graph }));
  await client.launch({ graph: "graph.ts:graph", cwd });
  const file = join(cwd, "langgraph-debugger.settings.json");
  return { client, file, text: () => readFileSync(file, "utf8") };
}

test("a set is kept without its credentials, and one that is written into the file is not shown", async () => {
  const { client, file, text } = await project();
  const set = { name: "Cheap", context: { heat: { $lgNumber: "1.0" } }, configurable: { api_key: KEY } };
  expect(await client.request("langgraph/saveSettingSet", set)).toEqual({ file, hidden: ["configurable.api_key"] });
  const plain = { configurable: { api_key: "[hidden]" }, context: { heat: 1 } };
  expect(text()).toBe(`${JSON.stringify({ Cheap: plain }, null, 2).replace(": 1", ": 1.0")}\n`);
  await expect(client.request("langgraph/saveSettingSet", set)).rejects.toMatchObject({ code: "name-taken" });
  await expect(client.request("langgraph/send", { input: {}, ...plain })).rejects.toThrow("Type its value there");

  writeFileSync(file, text().replace("[hidden]", KEY));
  const listed = await client.request("langgraph/settingSets");
  expect(listed).toMatchObject({ sets: [{ name: "Cheap", ...plain }], problem: { source: { path: file, line: 2 } } });
  expect(JSON.stringify(listed)).not.toContain(KEY);
});

test("changes keep the file's mark, line ends, indent and comments", async () => {
  const { client, file, text } = await project();
  const lines = (...all: string[]) => `\uFEFF${all.join("\r\n")}\r\n`;
  writeFileSync(file, lines("// Ours", "{", '\t"a": {},', "\t// For demos", '\t"b": {} // Slow', "}"));
  await client.request("langgraph/saveSettingSet", { name: "c", context: { n: 1 } });
  await client.request("langgraph/saveSettingSet", { name: "c", context: {}, replace: true });
  await client.request("langgraph/renameSettingSet", { name: "b", to: "__proto__" });
  await client.request("langgraph/deleteSettingSet", { name: "a" });
  const head = ["// Ours", "{", "\t// For demos"];
  expect(text()).toBe(lines(...head, '\t"__proto__": {}, // Slow', '\t"c": {', '\t\t"context": {}', "\t}", "}"));
  await expect(client.request("langgraph/renameSettingSet", { name: "c", to: "__proto__" })).rejects.toThrow("already");
  await client.request("langgraph/deleteSettingSet", { name: "c" });
  expect(text()).toBe(lines(...head, '\t"__proto__": {} // Slow', "}"));
  await expect(client.request("langgraph/deleteSettingSet", { name: "c" })).rejects.toThrow("It has: __proto__.");
});

test("a damaged file is named with its line, and is never written", async () => {
  const { client, file, text } = await project();
  for (const damage of ['"b": {', '"b": []', '"a": {}', '"b": { "contxt": {} }', '"b": { "context": 1 }']) {
    const damaged = `{\n"a": {},\n${damage}}`;
    writeFileSync(file, damaged);
    const { sets, problem } = await client.request("langgraph/settingSets");
    expect([sets, problem?.source]).toEqual([[], { path: file, line: 3 }]);
    await expect(client.request("langgraph/saveSettingSet", { name: "c" })).rejects.toThrow(`${file}:3: `);
    expect(text()).toBe(damaged);
  }
});
