/** A store that the first release wrote. Every later version must open it: never write the fixture again. */
import { cpSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "../support/dap";
import { debug, FIXTURES, LANGUAGES } from "../support/languages";

function released() {
  const storage = scratchFolder();
  cpSync(join(FIXTURES, "store-format-1"), storage, { recursive: true });
  return storage;
}

describe.each(LANGUAGES)("a format 1 store in $name", (language) => {
  test("goes on from an edit at an interrupt inside a subgraph", async () => {
    const client = await debug(language, "flows:asksInParallel", undefined, {
      storage: released(),
      threadId: "waiting",
    });
    expect(await client.state()).toMatchObject({ next: ["inner"], interrupts: [{ value: "deep" }] });
    expect(await client.go("langgraph/resume", { value: "no" })).toBe("end");
    expect(await client.values()).toEqual({ log: ['top="yes"', "before", 'deep="no"'], n: 2 });
    expect(client.printed()).toEqual(["inner"]);
  });

  test("has both branches of a conversation, and takes another turn", async () => {
    const client = await debug(language, "chats:echo", undefined, { storage: released(), threadId: 11 });
    const ends = (await client.history()).filter(({ next }) => next.length === 0);
    expect(await Promise.all(ends.map(async ({ id }) => (await client.messages(id)).length))).toEqual([21, 2]);
    await client.go("langgraph/send", { input: { messages: [] } });
    expect(await client.contents()).toEqual(["message 19", "saw HumanMessage", "saw HumanMessage AIMessage"]);
  });
});

test("a format 1 store keeps the types of its values", async () => {
  const client = await debug(LANGUAGES[0]!, "values:restorable", undefined, { storage: released(), threadId: "typed" });
  await client.go("continue");
  const classes = "String Date Set Map BigInt Number Buffer Float32Array RegExp Document undefined Object";
  expect((await client.values()).out).toEqual(classes.split(" "));
});
