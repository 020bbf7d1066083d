/** The standard requests, as editors other than VS Code send them, and Copy Value. */
import { Annotation, interrupt, Send, START, StateGraph } from "@langchain/langgraph";
import type { DebugProtocol } from "@vscode/debugprotocol";
import { expect, test } from "vitest";
import type { Client } from "../support/dap";
import { IN_PROCESS, startInProcess } from "../support/in-process";
import { attributesFor } from "../support/language";

const evaluate = async (client: Client, expression: string, context?: string) =>
  (await client.request("evaluate", { expression, context, frameId: 1 })).result as string;

test("nvim-dap's empty tables are objects, it is never left without a stop, and its console answers", async () => {
  const graph = new StateGraph(Annotation.Root({ one: Annotation<unknown>, two: Annotation<unknown> }))
    .addNode("first", () => ({ one: interrupt("One?") }))
    .addNode("second", () => ({ two: interrupt({ amount: 2 }) }))
    .addEdge(START, "first")
    .addEdge(START, "second")
    .compile();
  const client = startInProcess(() => ({ graph }));
  const empty = { input: [], env: [], configurable: [], context: [] } as object;
  await client.launch(attributesFor(IN_PROCESS, "traps:graph", empty), undefined, "neovim");
  expect(await client.request("threads", [])).toMatchObject({ threads: [{ id: 1 }] });

  const refusal = await client.request("next", { stopId: -1 }).catch((error: Error) => error);
  expect(refusal).toMatchObject({ code: "moved-on", error: { id: expect.any(Number), format: refusal.message } });
  expect((await client.stopped()).reason).toBe("entry");
  expect(await client.go("pause")).toBe("entry");

  expect(await client.go("continue")).toBe("interrupt");
  expect(client.output()).toContain('first asks: "One?". Reply with /answer VALUE');
  await expect(evaluate(client, "/answer yes", "watch")).rejects.toThrow("SyntaxError");
  await expect(evaluate(client, '/answer {"ok": tru}', "repl")).rejects.toThrow("The answer is not JSON");
  await expect(evaluate(client, "/answer", "repl")).rejects.toThrow("Write the value after /answer");
  await evaluate(client, "/answer yes, go on", "repl");
  expect((await client.stopped()).text).toContain('second asks: {"amount":2}');
  await evaluate(client, '/answer {"ok": true}', "repl");
  expect((await client.stopped()).reason).toBe("end");
  expect(await client.values()).toEqual({ one: "yes, go on", two: { ok: true } });

  await evaluate(client, '/send {"one": 1}', "repl");
  expect((await client.stopped()).reason).toBe("interrupt");
  expect(await client.values()).toMatchObject({ one: 1 });
});

test("Copy Value gives the whole value, also of one that no expression names", async () => {
  const text = "a line\n".repeat(2000);
  const rows = Array.from({ length: 100 }, (_, id) => ({ id }));
  const graph = new StateGraph(Annotation.Root({ text: Annotation<string>, byName: Annotation<Map<string, object>> }))
    .addNode("fill", () => ({ byName: new Map([["rows", rows]]) }))
    .addNode("work", () => ({}))
    .addEdge(START, "fill")
    .addConditionalEdges("fill", () => [1, 2].map((last) => new Send("work", { rows, last })))
    .compile();
  const client = startInProcess(() => ({ graph }));
  await client.launch(attributesFor(IN_PROCESS, "traps:graph", { input: { text } }));
  await client.go("next");
  const inside = async ({ variablesReference }: { variablesReference: number }) =>
    (await client.request("variables", { variablesReference })).variables as DebugProtocol.Variable[];
  const copied = async ({ evaluateName, value }: DebugProtocol.Variable): Promise<unknown> =>
    JSON.parse(await evaluate(client, evaluateName ?? value, "clipboard"));

  const [state, inputs] = (await client.request("scopes", { frameId: 1 })).scopes as DebugProtocol.Scope[];
  const keys = Object.fromEntries((await inside(state!)).map((variable) => [variable.name, variable]));
  expect(await copied(keys.text!)).toBe(text);
  expect(JSON.stringify(await copied((await inside(keys.byName!))[0]!))).toContain(JSON.stringify(rows));
  expect(await Promise.all((await inside(inputs!)).map(copied))).toEqual([1, 2].map((last) => ({ rows, last })));
  expect(JSON.parse(await evaluate(client, "state.text + '!'", "clipboard"))).toBe(`${text}!`);
});
