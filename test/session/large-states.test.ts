/** With many images in the state, a view or an edit reads only those that it needs, and too large an answer is refused. */
import { HumanMessage } from "@langchain/core/messages";
import { Annotation, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { expect, onTestFinished, test, vi } from "vitest";
import * as rows from "../../src/store/blob-rows";
import { base64 } from "../fixtures/shapes/content";
import { scratchFolder } from "../support/dap";
import { startInProcess } from "../support/in-process";
import { attributesFor, TYPESCRIPT } from "../support/language";

const imageOf = (seed: number) => `data:image/png;base64,${base64(seed, 2_000_000)}`;

async function run(update: object) {
  const State = Annotation.Root({ ...MessagesAnnotation.spec, files: Annotation<object>, count: Annotation<number> });
  const graph = new StateGraph(State)
    .addSequence({ fill: () => update, tally: () => ({ count: 1 }) })
    .addEdge(START, "fill")
    .compile();
  const client = startInProcess(() => ({ graph }));
  await client.launch(
    attributesFor(TYPESCRIPT, "shapes/large:graph", { input: {}, stopOnEntry: false, storage: scratchFolder() }),
  );
  return client;
}

test("previews, a rewind, a watch, edits and a removal read no whole image", async () => {
  const messages = [0, 1, 2].map(
    (at) => new HumanMessage({ id: `m${at}`, content: [{ type: "image_url", image_url: { url: imageOf(at) } }] }),
  );
  const last = new HumanMessage({ id: "last", content: "Hello" });
  const client = await run({ messages: [...messages, last], files: { a: imageOf(3), b: imageOf(4), c: imageOf(5) } });
  const reads = vi.spyOn(rows, "blobText");
  onTestFinished(() => reads.mockRestore());

  await client.rewindTo("tally");
  await client.request("langgraph/overview");
  await client.request("langgraph/children", { path: ["files"] });
  await client.request("langgraph/usage");
  const { rows: shown } = await client.request("langgraph/messages", {});
  const { changes } = await client.request("langgraph/changes", { detailed: true });
  expect(changes.map(({ key }) => key)).toEqual(["messages", "files"]);
  await client.go("langgraph/setValue", { path: ["messages", 3, "content"], value: "Goodbye" });
  await client.go("langgraph/edit", { values: { count: 7 } });
  expect((await client.request("evaluate", { expression: "state.count + 1" })).result).toBe("8");
  await client.go("langgraph/removeMessages", { ids: ["m1"] });
  const read = reads.mock.results.reduce((sum, { value }) => sum + (value as string).length, 0);
  expect(read).toBeGreaterThan(0);
  expect(read).toBeLessThan(1_000_000);

  expect(await client.contents()).toEqual([messages[0]!.content, messages[2]!.content, "Goodbye"]);
  const [, id] = /…\[1500000 bytes #([\w-]+)\]/.exec(JSON.stringify(shown[1]))!;
  expect((await client.request("langgraph/embedded", { id })).base64 === base64(1, 2_000_000)).toBe(true);
});

test("an edit in a long list keeps the types of its items", async () => {
  const client = await run({ files: Array.from({ length: 1001 }, (_, id) => ({ id, at: new Date(id) })) });
  await client.go("langgraph/setValue", { path: ["files", 7, "id"], value: -1 });
  const expression = "[state.files[7].id, state.files.every(({ at }) => at instanceof Date)]";
  expect((await client.request("evaluate", { expression })).result).toBe("[-1, true]");
});

test("a state that no answer can hold is refused by key, size and limit, and its parts can be had", async () => {
  const image = imageOf(0);
  const client = await run({ files: Array.from({ length: 280 }, () => image) });
  await expect(client.state()).rejects.toThrow(/"files" has 561 MB\. At most 400 MB/);
  const { values } = await client.request("langgraph/state", { key: "files", start: 279, count: 5 });
  expect(values).toEqual({ files: [image] });
  expect((await client.request("langgraph/findings")).findings).toEqual([]);
});
