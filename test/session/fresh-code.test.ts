/** No run starts on code that has changed on disk. The importer stands for the runner's loading of the file. */
import { readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Annotation, START, StateGraph } from "@langchain/langgraph";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/dap";
import { startInProcess } from "../support/in-process";

/** Each node logs the text that the file had at the load. `b` waits for `proceed`. */
async function launched({ inStatelessSubgraph = false } = {}) {
  const cwd = scratchFolder();
  const save = (text: string, name = "graph.ts") => writeFileSync(join(cwd, name), text);
  const gate = { proceed: Promise.resolve() };
  save("v1");
  const client = startInProcess((file) => {
    const text = readFileSync(file, "utf8");
    if (text === "broken") throw new Error("It does not parse.");
    const State = Annotation.Root({ log: Annotation<string[]> });
    const node = async ({ log }: typeof State.State) => (await gate.proceed, { log: [...log, text] });
    const row = new StateGraph(State).addSequence({ a: node, b: node, c: node }).addEdge(START, "a");
    const outer = new StateGraph(State).addNode("sub", row.compile({ checkpointer: false })).addEdge(START, "sub");
    return { graph: (inStatelessSubgraph ? outer : row).compile() };
  });
  await client.launch({ graph: "graph.ts:graph", cwd, input: { log: [] } });
  const status = () => client.request("langgraph/status");
  const reloadIfChanged = async () => (await client.request("langgraph/reload", { ifChanged: true })).reloaded;
  return { client, cwd, save, gate, status, reloadIfChanged };
}

test("a step, a lone node and a new turn each take the file as it is now", async () => {
  const { client, cwd, save } = await launched();
  await client.go("next");
  save("v2");
  await client.go("next");
  save("v3");
  expect(await client.request("langgraph/runNode", { node: "c" })).toEqual({ update: { log: ["v1", "v2", "v3"] } });
  // As a copy that keeps the file's time and size does.
  utimesSync(join(cwd, "graph.ts"), 5, 5);
  await client.go("continue");
  save("v4");
  utimesSync(join(cwd, "graph.ts"), 5, 5);
  await client.go("langgraph/send", { input: {} });
  expect((await client.values()).log).toEqual(["v1", "v2", "v3", "v4", "v4", "v4"]);
  expect(client.runnersStarted).toBe(4);
});

test("a save of the same text or of another file loads nothing, and a new env file does", async () => {
  const { client, save, reloadIfChanged } = await launched();
  save("v1");
  save("anything", "notes.txt");
  expect([await reloadIfChanged(), await client.go("next"), client.runnersStarted]).toEqual([false, "step", 1]);
  save("TOP_K=3", ".env");
  expect([await reloadIfChanged(), await reloadIfChanged()]).toEqual([true, false]);
  save("# a comment\nTOP_K=3", ".env");
  expect(await reloadIfChanged()).toBe(false);
});

test("a save during a run is in the status until the next run has loaded it", async () => {
  const { client, save, gate, status, reloadIfChanged } = await launched();
  let proceed!: () => void;
  gate.proceed = new Promise((resolve) => (proceed = resolve));
  await client.request("next");
  save("v2");
  expect(await reloadIfChanged()).toBe(false);
  expect(await status()).toMatchObject({ code: "stale", notices: [expect.stringMatching(/graph.ts.*old code/)] });
  proceed();
  await client.stopped();
  expect(await status()).toMatchObject({ code: "stale", notices: [expect.stringMatching(/next run loads it/)] });
  await client.go("continue");
  expect([await status(), await client.values()]).toMatchObject([
    { code: "ready", notices: [] },
    { log: ["v1", "v2", "v2"] },
  ]);
});

test("code that does not load starts no run, and a held one goes on only once that has been said", async () => {
  const { client, save, status } = await launched();
  save("broken");
  const doubleClick = [1, 2].map(() => expect(client.request("next")).rejects.toThrow("does not parse"));
  await Promise.all(doubleClick);
  expect(await status()).toMatchObject({
    code: "failed",
    reloadError: {},
    notices: [expect.stringMatching(/old code/)],
  });
  expect(await client.go("continue")).toBe("end");
  await client.go("stepBack");
  await expect(client.request("continue")).rejects.toThrow("does not parse");
  await expect(client.request("langgraph/send", { input: {} })).rejects.toThrow("does not parse");
  save("v2");
  await client.go("continue");
  expect([(await status()).reloadError, (await client.values()).log]).toEqual([undefined, ["v1", "v1", "v2"]]);
});

test("a run that no other could take up is not given up for a save", async () => {
  const { client, save, status, reloadIfChanged } = await launched({ inStatelessSubgraph: true });
  await client.go("stepIn");
  const checkpointId = (await client.state()).checkpointId!;
  save("v2");
  await expect(client.request("langgraph/runNode", { node: "sub/a" })).rejects.toThrow("would lose the run");
  await client.go("stepBack");
  expect(await reloadIfChanged()).toBe(false);
  await client.go("langgraph/rewind", { checkpointId });
  expect([await reloadIfChanged(), (await status()).notices]).toEqual([
    false,
    [expect.stringMatching(/keeps the old code/)],
  ]);
  expect(await client.go("continue")).toBe("end");
});

test("after a crash, looking at code that does not load starts one runner, and a reload clears the crash", async () => {
  const { client, save, status } = await launched();
  save("broken");
  client.crash();
  await client.stopped();
  for (const expression of ["1", "2", "3"])
    await expect(client.request("evaluate", { expression })).rejects.toThrow("does not parse");
  expect(client.runnersStarted).toBe(2);
  save("v2");
  await client.go("langgraph/reload", {});
  expect([(await status()).description, (await client.state()).error]).toEqual(["Paused before a", undefined]);
});

test.each(["a save", "an edit"])("a node that is at work beside a stop does not run again for %s", async (cause) => {
  const cwd = scratchFolder();
  const save = (text: string) => writeFileSync(join(cwd, "graph.ts"), text);
  save("v1");
  let finish!: () => void;
  const finished = new Promise<void>((resolve) => (finish = resolve));
  const client = startInProcess(() => {
    const State = Annotation.Root({ n: Annotation<number> });
    const sub = new StateGraph(State).addNode("inner", () => ({})).addEdge(START, "inner");
    const charge = async () => (console.log("charge"), await finished, {});
    const builder = new StateGraph(State).addNode({ sub: sub.compile(), charge });
    return { graph: builder.addEdge(START, "sub").addEdge(START, "charge").compile() };
  });
  await client.launch({ graph: "graph.ts:graph", cwd, input: { n: 0 } });
  await client.go("stepIn");
  if (cause === "a save") save("v2");
  else await client.go("langgraph/edit", { values: { n: 1 } });
  expect((await client.request("langgraph/reload", { ifChanged: true })).reloaded).toBe(false);
  const end = client.go("continue");
  await client.until(() => client.output("console").includes("Waiting for charge"));
  finish();
  expect([await end, client.printed()]).toEqual(["end", ["charge"]]);
});
