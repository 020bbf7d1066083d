/** Large images, an agent's structured answer, and changes deep inside a long value. */
import { randomBytes } from "node:crypto";
import { Annotation, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ChatOpenAI } from "@langchain/openai";
import { createAgent, toolStrategy } from "langchain";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { differencesOf } from "../../src/session/inspect/differences";
import { IN_PROCESS, startInProcess } from "../support/in-process";
import { debug } from "../support/language";
import { startModelServer } from "../support/model-server";

const run = (graph: unknown, input: object) =>
  debug({ ...IN_PROCESS, start: () => startInProcess(() => ({ graph })) }, "shown:graph", input as never, {
    stopOnEntry: false,
  });

test("a large image travels as a reference, and a change is found past what a view is sent", async () => {
  const base64 = randomBytes(300_000).toString("base64");
  const rows = Array.from({ length: 1000 }, (_, id) => ({ id, tags: { colour: "red" } }));
  const graph = new StateGraph(Annotation.Root({ ...MessagesAnnotation.spec, rows: Annotation<typeof rows> }))
    .addNode("spoil", () => ({ rows: rows.with(900, { id: 900, tags: { colour: "rod" } }).toSpliced(700, 1) }))
    .addEdge(START, "spoil")
    .compile();
  const content = [{ type: "image_url", image_url: { url: `data:image/png;base64,${base64}` } }];
  const client = await run(graph, { messages: [{ role: "user", content }], rows });

  const messages = JSON.stringify(await client.request("langgraph/messages", {}));
  const [, id] = /…\[300000 bytes #([\w-]+)\]/.exec(messages)!;
  expect(messages.length).toBeLessThan(1000);
  expect(JSON.stringify((await client.request("langgraph/inputForm")).recentInputs)).toContain("…[300000 bytes #");
  expect(await client.request("langgraph/embedded", { id })).toEqual({ base64 });
  await expect(client.request("langgraph/embedded", { id: "other" })).rejects.toThrow("no longer at hand");

  const { changes } = await client.request("langgraph/changes", { detailed: true });
  expect(changes[0]!.differences![0]!.places).toEqual([
    { path: [700], before: rows[700] },
    { path: [899, "tags", "colour"], before: "red", after: "rod" },
  ]);
});

test("an agent's structured response is shown, and its bookkeeping is not", async () => {
  const server = await startModelServer(() => ({ toolCalls: [{ name: "Answer", args: { city: "Paris" } }] }));
  onTestFinished(() => server.close());
  const model = new ChatOpenAI({ model: "m", apiKey: "key", configuration: { baseURL: `${server.origin}/v1` } });
  const responseFormat = toolStrategy(z.object({ city: z.string() }).meta({ title: "Answer" }));
  const client = await run(createAgent({ model, responseFormat }), { messages: [{ role: "user", content: "Where?" }] });
  const { values, unsaved } = await client.state();
  expect(values).toEqual({ messages: expect.any(Array), structuredResponse: { city: "Paris" } });
  expect(unsaved).toEqual({ structuredResponse: "untracked" });
});

test("differences name what was lost first, and keep only the changed parts of a long text", () => {
  const added = Array.from({ length: 300 }, (_, at) => `new ${at}`);
  const lists = differencesOf(["kept", "vegan"], [...added, "kept"]);
  expect([lists.total, lists.places[0]]).toEqual([301, { path: [1], before: "vegan" }]);

  const filler = "Nothing of note.\n".repeat(2000);
  const { places } = differencesOf(`a 1\n${filler}b 2\n`, `a 3\n${filler}b 4\n`);
  expect(places.map(({ before, after }) => [before, after])).toEqual([
    ["a 1\n", "a 3\n"],
    ["b 2\n", "b 4\n"],
  ]);
  expect(differencesOf({ n: { $lgNumber: "1.0" }, gone: null }, { n: 1 }).places).toEqual([
    { path: ["n"], before: { $lgNumber: "1.0" }, after: 1 },
    { path: ["gone"], before: null },
  ]);
});
