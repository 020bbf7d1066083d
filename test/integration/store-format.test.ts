/** The first release's store, with real runners and under kills. */
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Store } from "../../src/store/store";
import { CLI } from "../support/dap";
import { debug, FIXTURES } from "../support/languages";
import { QUICK_LANGUAGES } from "../support/quick-languages";
import { releasedStore, tablesOf } from "../support/released";

describe.each(QUICK_LANGUAGES)("a format 1 store in $name", (language) => {
  test("goes on from an edit at an interrupt inside a subgraph", async () => {
    const client = await debug(language, "flows:asksInParallel", undefined, {
      storage: releasedStore(),
      threadId: "waiting",
    });
    expect(await client.state()).toMatchObject({ next: ["inner"], interrupts: [{ value: "deep" }] });
    expect(await client.go("langgraph/resume", { value: "no" })).toBe("end");
    expect(await client.values()).toEqual({ log: ['top="yes"', "before", 'deep="no"'], n: 2 });
    expect(client.printed()).toEqual(["inner"]);
  });

  test("has both branches of a conversation, and takes another turn", async () => {
    const client = await debug(language, "chats:echo", undefined, { storage: releasedStore(), threadId: 11 });
    const ends = (await client.history()).filter(({ next }) => next.length === 0);
    expect(await Promise.all(ends.map(async ({ id }) => (await client.messages(id)).length))).toEqual([21, 2]);
    await client.go("langgraph/send", { input: { messages: [] } });
    expect(await client.contents()).toEqual(["message 19", "saw HumanMessage", "saw HumanMessage AIMessage"]);
  });
});

test("a format 1 store keeps the types of its values", async () => {
  const client = await debug(QUICK_LANGUAGES[0]!, "values:restorable", undefined, {
    storage: releasedStore(),
    threadId: "typed",
  });
  await client.go("continue");
  const classes = "String Date Set Map BigInt Number Buffer Float32Array RegExp Document undefined Object";
  // The last two say what became of values that the stored thread never had.
  expect(((await client.values()).out as string[]).slice(0, -2)).toEqual(classes.split(" "));
});

test("a migration that is killed after any statement leaves a store that opens whole", async () => {
  const list = (storage: string, KILL_AFTER = "") => {
    const flags = ["--require", join(FIXTURES, "kill-after-statement.cjs")];
    return spawnSync(process.execPath, [...flags, CLI, "threads", "list", "--storage", storage], {
      env: { ...process.env, KILL_AFTER },
    });
  };
  const [released, migrated] = [releasedStore(), releasedStore()];
  expect(list(migrated).status).toBe(0);
  const formats = [tablesOf(released), tablesOf(migrated)];
  const left = new Set<boolean>();
  for (let statements = 1; ; statements++) {
    const storage = releasedStore();
    if (list(storage, String(statements)).status === 0) break;
    const found = tablesOf(storage);
    left.add("turns" in found);
    expect(found).toEqual(formats["turns" in found ? 1 : 0]);
    await new Store(storage).close();
    expect(tablesOf(storage)).toEqual(formats[1]);
  }
  expect(left).toEqual(new Set([false, true]));
});
