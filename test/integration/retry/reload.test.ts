import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { project, write } from "../../projects/scratch";
import { LinkedClient, startClient, type Client } from "../../support/dap";
import { LANGUAGES } from "../../support/languages";

/** The graph runs its nodes in a row. Each logs its name and what the imported file's `label` says. */
const SOURCES = {
  ts: {
    graph: (nodes: string[]) => `
      import { Annotation, START, StateGraph } from "@langchain/langgraph";
      import { label } from "./label.js";
      const builder = new StateGraph(Annotation.Root({ log: Annotation<string[]> }));
      ${JSON.stringify(nodes)}.forEach((name, at, names) => {
        builder.addNode(name, ({ log }) => ({ log: [...log, name + " " + label(name)] }));
        builder.addEdge(names[at - 1] ?? START, name);
      });
      export const graph = builder.compile();`,
    label: (text: string, failing = "") => `
      export function label(name: string) {
        if (name === "${failing}") throw new Error("Broken");
        return "${text}";
      }`,
  },
  py: {
    graph: (nodes: string[]) => `
from typing import TypedDict
from langgraph.graph import StateGraph
from label import label
names = ${JSON.stringify(nodes)}
def node(name):
    return name, lambda state: {"log": [*state["log"], name + " " + label(name)]}
builder = StateGraph(TypedDict("State", {"log": list})).add_sequence([*map(node, names)])
graph = builder.set_entry_point(names[0]).compile()`,
    label: (text: string, failing = "") => `
def label(name):
    if name == "${failing}":
        raise ValueError("Broken")
    return "${text}"`,
  },
};

// The tests share one thread, and move it on in order.
describe.each(LANGUAGES)("$name: reload", ({ extension, launch }) => {
  const sources = SOURCES[extension as keyof typeof SOURCES];
  const [graph, label] = [`graph.${extension}`, `label.${extension}`];
  const cwd = project({
    "package.json": { type: "module" },
    [graph]: sources.graph(["a", "b", "c", "d"]),
    [label]: sources.label("v1", "b"),
  });
  let client: Client;
  const reload = (files: Record<string, string>) => (write(cwd, files), client.go("langgraph/reload", {}));
  const drawn = async () => (await client.request("langgraph/diagram", {})).nodes.map(({ name }) => name);

  beforeAll(async () => {
    client = new LinkedClient();
    await client.launch({ graph, cwd, ...launch, input: { log: [] }, stopOnEntry: false }, () => client.breakAt("c"));
  });
  afterAll(() => client.close());

  test("a node that threw is fixed in an imported file, with the thread, cursor and breakpoints kept", async () => {
    const [before, history] = [await client.state(), await client.history()];
    expect(before.error?.message).toBe("Broken");
    expect((await client.request("langgraph/files")).files).toContain(join(cwd, label));

    // As long as the old text and saved soon after it, which a cache that goes by size and time would miss.
    expect(await reload({ [label]: sources.label("v2", "x") })).toBe("goto");
    expect(await client.state()).toMatchObject({ threadId: before.threadId, checkpointId: before.checkpointId });
    expect(await client.history()).toEqual(history);
    expect(await client.where("continue")).toBe("function breakpoint c");
    expect((await client.values()).log).toEqual(["a v1", "b v2"]);
  });

  test("code that cannot load says where, and the old code goes on", async () => {
    const source = { path: join(cwd, label) };
    await expect(reload({ [label]: "\nexport def (" })).rejects.toMatchObject({ source: { ...source, line: 2 } });
    expect((await client.request("langgraph/status")).reloadError).toMatchObject({ source });
    expect(await client.where("next")).toBe("step d");
    expect((await client.values()).log).toEqual(["a v1", "b v2", "c v2"]);
  });

  test("the diagram follows, and a pending node that is gone fails by name until another is chosen", async () => {
    const { diagramVersion } = await client.request("langgraph/status");
    await reload({ [label]: sources.label("v3"), [graph]: sources.graph(["a", "b", "c", "e"]) });
    const status = await client.request("langgraph/status");
    expect(status.reloadError).toBeUndefined();
    expect(status.diagramVersion).toBeGreaterThan(diagramVersion);
    expect(await drawn()).toEqual(["__start__", "a", "b", "c", "e", "__end__"]);

    await expect(client.go("continue")).rejects.toThrow('"d" is no longer in the graph');
    await client.go("langgraph/route", { next: ["e"] });
    expect((await client.history()).at(-1)).toMatchObject({ forced: true, next: ["e"] });
    expect(await client.go("continue")).toBe("end");
    expect((await client.values()).log).toEqual(["a v1", "b v2", "c v2", "e v3"]);
  });
});

const READERS = {
  ts: {
    graph: `
      import { readFileSync, writeFileSync } from "node:fs";
      import { Annotation, START, StateGraph } from "@langchain/langgraph";
      const prompt = readFileSync(new URL("prompt.txt", import.meta.url), "utf8");
      const read = async ({ out }) => out === "refresh" ? (writeFileSync(".env", "FLAVOUR=own"), {}) : ({ out: [prompt, process.env.FLAVOUR, (await import("./lazy.js")).word].join(" ") });
      export const graph = new StateGraph(Annotation.Root({ out: Annotation<string> }))
        .addNode("read", read).addEdge(START, "read").compile();`,
    lazy: (word: string) => `export const word = "${word}";`,
  },
  py: {
    graph: `
import os
from pathlib import Path
from typing import TypedDict
from langgraph.graph import StateGraph
prompt = Path(__file__).with_name("prompt.txt").read_text()
def read(state):
    if state["out"] == "refresh":
        Path(".env").write_text("FLAVOUR=own")
        return {}
    from lazy import word
    return {"out": " ".join([prompt, os.environ["FLAVOUR"], word])}
graph = StateGraph(TypedDict("State", {"out": str})).add_node(read).set_entry_point("read").compile()`,
    lazy: (word: string) => `word = "${word}"`,
  },
};

test.each(LANGUAGES)("$name: a run has what is on disk, with no reload asked for", async ({ extension, launch }) => {
  const { graph, lazy } = READERS[extension as keyof typeof READERS];
  const lazyFile = `lazy.${extension}`;
  const files = { [`graph.${extension}`]: graph, [lazyFile]: lazy("w1"), "prompt.txt": "p1", ".env": "FLAVOUR=f1" };
  const cwd = project({ "package.json": { type: "module" }, ...files });
  const client = startClient();
  await client.launch({ graph: `graph.${extension}`, cwd, ...launch, input: { out: "" }, stopOnEntry: false });
  const outputs = [];
  for (const change of [{ [lazyFile]: lazy("w2") }, { "prompt.txt": "p2" }, { ".env": "FLAVOUR=f2" }]) {
    write(cwd, change);
    await client.rewindTo("read");
    await client.go("continue");
    outputs.push((await client.values()).out);
  }
  expect(outputs).toEqual(["p1 f1 w2", "p2 f1 w2", "p2 f2 w2"]);

  // A graph that renews a token in its own env file keeps its process.
  await client.go("langgraph/send", { input: { out: "refresh" } });
  expect(await client.request("langgraph/reload", { ifChanged: true })).toEqual({ reloaded: false });
});
