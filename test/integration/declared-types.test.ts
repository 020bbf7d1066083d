/** A typed value gets the type that the code declares, and a number is as it was typed. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseTypedJson, typedJsonText } from "../../src/protocol/typed-json";
import type { JsonObject } from "../../src/protocol/values";
import { project } from "../projects/scratch";
import { startDebugger, type Client } from "../support/dap";
import { IN_PROCESS } from "../support/in-process";
import { TYPESCRIPT } from "../support/language";
import { debug } from "../support/languages";
import { PYTHON } from "../support/python";

const BIG = "1234567890123456781";

const edit = (client: Client, text: string, taskId?: string) =>
  client.go("langgraph/edit", { values: parseTypedJson(text) as JsonObject, taskId });

async function expectRefusals(client: Client, cases: [text: string, message: string | RegExp][], taskId?: string) {
  const before = await client.history();
  for (const [text, message] of cases) await expect(edit(client, text, taskId), text).rejects.toThrow(message);
  expect(await client.history()).toEqual(before);
}

/** What the nodes print from here on, by key, once `last` is among it. */
async function reported(client: Client, last: string): Promise<Record<string, string>> {
  await client.until(() => client.printed().some((line) => line.startsWith(`${last}=`)));
  return Object.fromEntries(client.printed().map((line) => line.split(/=(.*)/, 2)));
}

test("Python: an edit gets the declared types, and leaves the rest alone", async () => {
  const client = await debug(PYTHON, "declared:typed", {});
  await client.go("next");
  await expectRefusals(client, [
    [`{"count": "one"}`, "count does not fit its declared type: expected int. Nothing was changed. Correct the value"],
    [`{"ratio": 2, "count": 1.5}`, /^count .*fractional/],
    [`{"count": true}`, "expected int"],
    [`{"addresses": [{"street": "Elm!", "zip_code": -1}]}`, /^addresses\[0\]\.zip_code .*greater than or equal to 0/],
    [`{"addresses": [{"street": "", "zip_code": 0}]}`, "a street has a name"],
    [`{"addresses": [{"zip_code": 0}]}`, /^addresses\[0\]\.street .*Address requires/],
    [`{"home": {"street": "Oak", "zip": 1}}`, /^home\.zip .*only the fields street, zip_code/],
    [`{"home": 3}`, "expected Address or null"],
    [`{"colors": ["red", "green"]}`, /^colors\[1\] .*one of 'red', 'blue'/],
    [`{"points": {"a": {"x": 1}}}`, /^points\.a .*expected int/],
    [`{"pair": ["a"]}`, "the tuple has 2 items"],
    [`{"broken": ["a", "b"]}`, /^broken\[1\] .*expected int/],
  ]);

  const { addresses, held, ...others } = await client.values();
  await client.go("langgraph/edit", {
    values: {
      ...others,
      held: { ...(held as object), note: "new" },
      addresses: [{ street: "Oak" }, addresses].flat() as never,
    },
  });
  await edit(
    client,
    `{"home": {"street": "Ash", "zipCode": 5}, "points": {"3": {"x": 2}}, "lines": [{"price": 19.90}], "ratio": 2,
      "pet": {"kind": "dog", "tricks": 2}, "colors": ["blue"], "count": ${BIG}, "broken": ["b", 1, 2],
      "pair": ["00000000-0000-0000-0000-000000000001", "2026-01-02T03:04:05"], "free": [1.0, ${BIG}, 1e2, "one"]}`,
  );
  const [scope] = (await client.request("scopes", { frameId: 1 })).scopes as { variablesReference: number }[];
  await client.go("setVariable", { ...scope, name: "ratio", value: "3" });
  await client.go("langgraph/setValue", { path: ["free", 3], value: 4 });
  expect((await client.values()).free).toEqual([1, BIG, 100, 4]);
  await client.go("continue");
  expect(await reported(client, "held")).toEqual({
    addresses: "[Address(street='Oak!', zip_code=0), Address(street='Elm!', zip_code=0)]",
    home: "Address(street='Ash!', zip_code=5)",
    points: "{3: Point(x=2.0, tags=[])}",
    lines: "[{'price': Decimal('19.90')}]",
    pet: "Dog(kind='dog', tricks=2)",
    colors: "{<Color.BLUE: 'blue'>}",
    pair: "(UUID('00000000-0000-0000-0000-000000000001'), datetime.datetime(2026, 1, 2, 3, 4, 5))",
    ratio: "3.0",
    count: BIG,
    broken: "['b', 1, 2]",
    free: `[1.0, ${BIG}, 100.0, 4]`,
    held: expect.stringMatching(
      /^\{'lock': <unlocked .*'big': 1180591620717411303424, 'whole': 1\.0, 'note': 'new'\}$/,
    ),
  });
  expect(client.output("console")).not.toContain("neither checked");
});

test.each(["zod4", "zod3", "stateSchema"])(
  "%s: an edit gets the declared types, and leaves the rest alone",
  async (name) => {
    const client = await debug(IN_PROCESS, `declared:${name}`, {});
    await client.go("next");
    await expectRefusals(client, [
      [`{"count": "one"}`, /^count does not fit its declared type: .*expected number.*Nothing was changed/i],
      [`{"count": -1}`, /^count does not fit/],
      [`{"addresses": [{"street": 1}]}`, /^addresses\[0\]\.street .*string/],
      [`{"addresses": [{}]}`, /^addresses\[0\]\.street /],
      [`{"when": "soon"}`, /^when .*date/],
      [`{"colors": ["green"]}`, /^colors/],
      [`{"broken": ["a", "b"]}`, /^broken\[1\] /],
      [`{"count": ${BIG}}`, `cannot hold ${BIG} (at count), and would make it 1234567890123456800`],
      [`{"free": [1e999]}`, "cannot hold 1e999"],
    ]);
    const [elm] = (await client.values()).addresses as JsonObject[];
    await edit(
      client,
      `{"count": 2.0, "addresses": [${typedJsonText(elm!)}, {"street": "Oak"}], "when": "2026-01-02T03:04:05Z",
      "ids": [1, ${BIG}], "colors": ["red"], "broken": ["b", 1, 2]}`,
    );
    await client.go("langgraph/setValue", { path: ["free", "big"], value: parseTypedJson(BIG) });
    await client.go("continue");
    expect(await reported(client, "free")).toEqual({
      count: "2",
      addresses: "[ { street: 'Elm!', zip: 7 }, { street: 'Oak', zip: 7 } ]",
      when: "2026-01-02T03:04:05.000Z",
      ids: `[ 1n, ${BIG}n ]`,
      colors: "Set(1) { 'red' }",
      broken: "[ 'b', 1, 2 ]",
      free: `{ big: ${BIG}n, add: [Function: add] }`,
    });
  },
);

test.each([
  ["Python", PYTHON, `{"point": {"x": "one"}}`, `{"point": {"x": 2}}`, "point", "Point(x=2.0, tags=[])"],
  ["TypeScript", TYPESCRIPT, `{"when": 1}`, `{"when": "2026-01-02"}`, "when", "2026-01-02T00:00:00.000Z"],
])("%s: a subgraph's state and a Send's input have types of their own", async (_, language, wrong, right, key, got) => {
  const client = await debug(language, "declared:nested", { size: 1, addresses: [] });
  await client.go("stepIn");
  await expectRefusals(client, [[`{"size": 11}`, /^size .*10/]]);
  await edit(client, `{"size": 9}`);
  if (language === PYTHON) {
    await edit(client, `{"tags": "a,b", "addresses": [{"street": "Elm"}]}`);
    await expectRefusals(client, [
      [`{"tags": 1}`, "expected list"],
      [`{"addresses": [{"street": "Elm!", "zip_code": "x"}]}`, "expected int"],
    ]);
  }
  await client.breakAt("work");
  await client.go("continue");
  const taskId = (await client.state()).tasks[0]!.id;
  await expectRefusals(client, [[wrong, "does not fit its declared type"]], taskId);
  await edit(client, right, taskId);
  await client.go("continue");
  expect(await reported(client, key)).toMatchObject({ size: "9", [key]: got });
});

test("Python: the numbers of an input and an answer are as typed, also straight in a request's JSON", async () => {
  const client = await debug({ ...PYTHON, start: startDebugger }, "declared:asking");
  const frame = `{"seq":999,"type":"request","command":"langgraph/send","arguments":{"input":{"free":[1.0,${BIG},2]}}}`;
  client.process.stdin.write(`Content-Length: ${frame.length}\r\n\r\n${frame}`);
  await client.stopped();
  await client.go("langgraph/resume", { value: parseTypedJson(`{"a": 2.0, "b": -${BIG}}`) });
  expect(await reported(client, "answer")).toEqual({ free: `[1.0, ${BIG}, 2]`, answer: `{'a': 2.0, 'b': -${BIG}}` });

  const { recentInputs, asTyped } = await client.request("langgraph/inputForm");
  expect(recentInputs).toEqual([{ free: [1, Number(BIG), 2] }]);
  expect(typedJsonText(asTyped!.recentInputs)).toBe(`[{"free":[1.0,${BIG},2]}]`);
  expect((await client.request("langgraph/turns")).turns[0]!.answers[0]!.value).toEqual({ a: 2, b: -Number(BIG) });
});

test("Python: a tool call's numbers are as typed, and stay so when its approval changes another argument", async () => {
  const client = await debug(PYTHON, "declared:paying", { messages: [] });
  await client.go("next");
  const path = ["messages", 0, "tool_calls", 0, "args", "rate"];
  await client.go("langgraph/setValue", { path, value: parseTypedJson("1.0") });
  await client.go("continue");
  const asked = (await client.state()).interrupts[0]!.value as { action_requests: { args: JsonObject }[] };
  const edited_action = { name: "pay", args: { ...asked.action_requests[0]!.args, to: "Mina" } };
  await client.go("langgraph/resume", { value: { decisions: [{ type: "edit", edited_action }] } });
  expect(await reported(client, "approved")).toEqual({
    sent: "{'id': 1180591620717411303424, 'rate': 1.0}",
    approved: "{'id': 1180591620717411303424, 'rate': 1.0, 'to': 'Mina'}",
  });
});

test("TypeScript: an input or an answer is never rounded, and a BigInt is made where one is declared", async () => {
  const client = await debug(TYPESCRIPT, "declared:asking");
  const send = (text: string) => client.go("langgraph/send", { input: parseTypedJson(text) });
  const answer = (text: string) => client.go("langgraph/resume", { value: parseTypedJson(text) });
  await expect(send(`{"free": {"a": ${BIG}}}`)).rejects.toThrow(`cannot hold ${BIG} (at free.a)`);
  expect(await client.history()).toEqual([]);
  await send(`{"free": [1.0, 0.10], "id": ${BIG}}`);
  await expect(answer(BIG)).rejects.toThrow(`cannot hold ${BIG}`);
  await answer("2.50");
  expect(await reported(client, "answer")).toEqual({ free: "[ 1, 0.1 ]", id: `${BIG}n`, answer: "2.5" });
});

test("an edit starts a runner that has died, and goes on unchecked where the code no longer loads", async () => {
  const source = `import { START, StateGraph } from "@langchain/langgraph";
import * as z from "zod";
export const graph = new StateGraph(z.object({ count: z.number() }))
  .addNode("crash", () => process.exit(3)).addEdge(START, "crash").compile();`;
  const cwd = project({ "g.ts": source, "g.input.json": '{\n"count": True }' });
  const client = await debug(TYPESCRIPT, "g:graph", { count: 1 }, { cwd });
  const { sampleInput, sampleError } = await client.request("langgraph/inputForm");
  expect([sampleInput, sampleError?.source]).toEqual([undefined, { path: join(cwd, "g.input.json"), line: 2 }]);

  expect(await client.go("continue")).toBe("exception");
  await expectRefusals(client, [[`{"count": "one"}`, "does not fit"]]);
  expect(await client.go("continue")).toBe("exception");
  writeFileSync(join(cwd, "g.ts"), "const a = (;");
  await edit(client, `{"count": "one"}`);
  expect(await client.values()).toEqual({ count: "one" });
  expect(client.output("console")).toMatch(/declares for count was neither checked nor applied\. Syntax error/);
});
