/** A cell's place, from Python's runner to a stack frame and a thread file, and the call that fills the first turn. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Store } from "../../src/store/store";
import { exportThread, readThreadFile } from "../../src/store/threads/transfer";
import { notebookOf } from "../support/notebook";
import { load, PRELUDE } from "./support";

const KEY = "k3y0f7heT3stOnly99";
const BOOK = notebookOf([
  PRELUDE,
  `def fail(state, config):\n    raise ValueError(len(config["configurable"]["api_key"]))`,
  `graph = StateGraph(State).add_node(fail).add_edge(START, "fail").compile()`,
  `graph.invoke({"question": "Why?"}, {"configurable": {"thread_id": "1", "api_key": "${KEY}"}})`,
]);

test("a turn sent as it was offered fails in a cell, which its frame and its export name", async () => {
  const { client, cwd } = await load("n.ipynb:graph", { "n.ipynb": BOOK });
  const { sampleInput: input = null, configurable } = await client.request("langgraph/inputForm");
  expect(configurable).toEqual({ api_key: "[hidden]" });
  expect(await client.go("langgraph/send", { input, configurable })).toBe("exception");
  expect((await client.state()).error?.message).toBe(String(KEY.length));

  const { source, line } = (await client.frames())[0]!;
  const path = join(cwd, "n.ipynb");
  expect(source).toEqual({ name: "n.ipynb, cell 2", path, adapterData: { cell: 2, line: 2 } });
  expect(readFileSync(path, "utf8").split("\n")[line - 1]).toContain("raise ValueError");

  const { graph, threadId } = await client.request("langgraph/status");
  await client.close();
  const [store, file] = [new Store(join(cwd, ".langgraph-debugger")), join(cwd, "thread.json")];
  await exportThread(store, { graph: graph.key, id: threadId }, cwd, file);
  await store.close();
  const tasks = readThreadFile(file).executions.flatMap((execution) => execution.tasks);
  expect(tasks.flatMap(({ error }) => error?.source ?? [])).toEqual([{ path: "n.ipynb", cell: 2, line: 2 }]);
  expect(readFileSync(file, "utf8") + JSON.stringify(client.events)).not.toContain(KEY);
});
