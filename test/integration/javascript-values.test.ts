import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratchFolder } from "../support/dap";
import { IN_PROCESS } from "../support/in-process";
import { debug, LANGUAGES } from "../support/languages";
import { startModelServer } from "../support/model-server";

const typescript = LANGUAGES[0]!;

test("values that JSON lacks show legibly, and keep their types through an edit and a restart", async () => {
  const place = { storage: scratchFolder(), threadId: 1 };
  const client = await debug(typescript, "values:restorable", {}, place);
  await client.go("next");
  const data = (await client.values()).data as object;
  expect(data).toEqual({
    note: "first",
    when: "1970-01-01T00:00:00.000Z",
    tags: ["a"],
    prices: [[1, 2]],
    big: "18446744073709551616",
    nan: "NaN",
    bytes: "aGk=",
    vector: [0.5],
    pattern: "/a/g",
    doc: { pageContent: "text", metadata: {} },
    lookalike: { $lg: "list" },
    prompt: { messages: [expect.objectContaining({ content: "hi" })] },
    zero: 0,
    memory: "aGk=",
    query: "a=1",
    failure: { name: "TypeError", message: "bad", cause: 1 },
  });
  await client.go("langgraph/edit", { values: { data: { ...data, when: "2026-01-31", tags: ["a", "b"], big: 7 } } });
  expect((await client.request("langgraph/findings")).findings).toEqual([]);
  await client.close();

  const again = await debug(typescript, "values:restorable", undefined, place);
  await again.go("continue");
  const values = await again.values();
  expect(values.data).toMatchObject({ when: "2026-01-31T00:00:00.000Z", tags: ["a", "b"], big: "7" });
  const classes = "String Date Set Map BigInt Number Buffer Float32Array RegExp Document Object";
  const more = "ChatPromptValue Number ArrayBuffer URLSearchParams TypeError undefined -Infinity {}";
  expect(values.out).toEqual(`${classes} ${more}`.split(" "));
  const checkpointId = (await again.state()).checkpointId!;
  const { text } = await again.request("langgraph/saveAsTest", { checkpointId });
  for (const literal of ["new ChatPromptValue(", "zero: -0", '"base64")).buffer', 'new URLSearchParams("a=1")']) {
    expect(text).toContain(literal);
  }
});

test("an instance stays itself when its neighbour is edited, and its key stays out of the store", async () => {
  const storage = scratchFolder();
  const ACCOUNT_KEY = "sk-a-secret-of-some-length";
  const client = await debug(typescript, "values:instance", {}, { storage, env: { ACCOUNT_KEY } });
  await client.go("next");
  expect((await client.values()).data).toMatchObject({
    account: { owner: "mina", apiKey: "[hidden]", query: "[hidden]", endpoint: "[hidden]" },
    self: "[Circular]",
  });
  await client.go("langgraph/setValue", { path: ["data", "note"], value: "edited" });
  await client.go("continue");
  expect((await client.values()).out).toEqual(["private", String(ACCOUNT_KEY.length), "edited"]);
  expect((await client.request("langgraph/findings")).findings).toMatchObject([
    { kind: "lossy-value", path: "data.account" },
  ]);
  await client.close();
  expect(readFileSync(join(storage, "store.sqlite"), "latin1")).not.toContain(ACCOUNT_KEY);
});

test("a change in place names its node among parallel ones", async () => {
  const client = await debug(IN_PROCESS, "values:mutatesInParallel", { a: [], b: [] }, { stopOnEntry: false });
  expect((await client.request("langgraph/findings")).findings).toMatchObject([
    { key: "a", node: "early", message: expect.stringMatching(/^"early" changed/) },
    { key: "b", node: "late" },
  ]);
});

test.each(["approvingAgent", "reactAgent"])("the prebuilt %s has no findings", async (graph) => {
  const server = await startModelServer();
  onTestFinished(() => server.close());
  server.script({ toolCalls: [{ name: "multiply", args: { a: 2, b: 3 } }] }, "Done.");
  const input = { messages: [{ role: "user", content: "2 times 3?" }] };
  for (const [name, value] of Object.entries(server.env)) vi.stubEnv(name, value);
  const client = await debug(IN_PROCESS, `values:${graph}`, input, { stopOnEntry: false });
  const isEdited = graph === "approvingAgent";
  if (isEdited) {
    const decisions = [{ type: "edit", editedAction: { name: "multiply", args: { a: 2, b: 5 } } }];
    await client.go("langgraph/resume", { value: { decisions } });
  }
  await client.go("langgraph/send", { input });
  expect((await client.contents())[2]).toContain(isEdited ? "10" : "6");
  expect(await client.messages()).toHaveLength(6);
  expect((await client.request("langgraph/findings")).findings).toEqual([]);
});

test("a checkpoint has what another key's reducer did to a message", async () => {
  const client = await debug(IN_PROCESS, "values:sharedMessage", {}, { stopOnEntry: false });
  expect((await client.messages()).map(({ name }) => name)).toEqual(["superseded", undefined]);
});
