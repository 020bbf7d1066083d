import { describe, expect, onTestFinished, test, vi } from "vitest";
import type { Client } from "../support/dap";
import { debug } from "../support/language";
import { RUNNERS } from "./runners";

const MINA = { namespace: ["users"], key: "mina" };
const KEY = "sk-activity-0123456789abcdef";

async function after(client: Client, node: string) {
  const entry = (await client.history()).findLast(({ nodes }) => nodes.includes(node))!;
  const { tasks } = await client.request("langgraph/activity", { checkpointId: entry.id });
  return { ...entry, tasks };
}

describe.each(RUNNERS)("store operations and custom events in $name", (language) => {
  test("each is on the task that made it, and a flood keeps its ends", async () => {
    const client = await debug(language, "activity:supplied", { n: 100_000 }, { stopOnEntry: false });
    expect(client.first).toBe("end");
    expect((await after(client, "recall")).tasks).toMatchObject([
      {
        path: "recall",
        storeOperations: [
          { operation: "get", namespace: ["users"], key: "nobody" },
          { operation: "search", namespace: ["users"], options: { filter: { likes: "tea" }, limit: 3 }, value: [] },
          { operation: "put", key: "token", value: { text: "none" } },
          { operation: "delete", key: "token", before: { text: "none" } },
        ],
        events: [{ data: { key: "none" } }, { name: "recalled", data: { count: 1 } }, { data: { percent: 50 } }],
      },
    ]);
    expect((await after(client, "sub")).tasks).toMatchObject([
      {
        path: "sub/learn",
        storeOperations: [{ operation: "get" }, { operation: "put" }],
        events: [{ data: "learning" }],
      },
    ]);
    expect((await after(client, "check")).tasks[0]!.storeOperations).toMatchObject([{ value: { likes: "coffee" } }]);

    const flood = await after(client, "flood");
    const ends = [0, 99_900].flatMap((start) => Array.from({ length: 100 }, (_, at) => start + at));
    expect(flood.tasks[0]!.events).toEqual(ends.map((index) => ({ index, data: { done: index } })));
    expect(flood.story!.happenings).toMatchObject([{ kind: "event", text: expect.stringContaining("100,000 events") }]);
    const progress = client.bodies("langgraph/progress");
    expect(progress.at(-1)).toMatchObject({ path: "flood", count: 100_000 });
    expect(progress.length).toBeLessThan(100);
    const { matches } = await client.request("langgraph/search", { text: "LEARNING" });
    expect(matches).toMatchObject([{ node: "sub/learn", place: "event" }]);

    await client.rewindTo("sub");
    expect((await client.request("langgraph/store")).items).toEqual([]);
    await client.go("langgraph/edit", { values: { n: 0 } });
    await client.go("continue");
    expect((await after(client, "sub")).tasks[0]!.storeOperations[0]).not.toHaveProperty("value");

    // A tool that is answered from the record reads nothing, and its write is not lost.
    await client.request("langgraph/configure", { reuseToolResults: true });
    await client.rewindTo("sub");
    await client.go("continue");
    expect((await after(client, "sub")).tasks[0]!.storeOperations).toMatchObject([{ operation: "put", before: null }]);
    expect((await client.request("langgraph/store")).items).toMatchObject([{ ...MINA, value: { likes: "coffee" } }]);
  });

  test("a graph's own store is seen as it was, is never rolled back, and changes only by an edit", async () => {
    const env = { ACTIVITY_API_KEY: KEY };
    // A runner in this process has no environment of its own.
    vi.stubEnv("ACTIVITY_API_KEY", KEY);
    onTestFinished(() => void vi.unstubAllEnvs());
    const client = await debug(language, "activity:ownStore", { n: 0 }, { stopOnEntry: false, env });
    const recall = await after(client, "recall");
    expect(recall.tasks[0]!.storeOperations).toMatchObject([
      { operation: "get" },
      { operation: "search", value: [{ ...MINA, value: { likes: "tea" } }] },
      { operation: "put", value: { text: "${ACTIVITY_API_KEY}" } },
      { operation: "delete" },
    ]);
    expect(JSON.stringify(recall)).not.toContain(KEY);

    await client.rewindTo("sub");
    const past = await client.request("langgraph/store");
    expect(past).toMatchObject({
      supplied: false,
      items: [{ ...MINA, value: { likes: "tea" } }],
      changedSince: [{ ...MINA, value: { likes: "coffee" } }],
    });
    await client.request("langgraph/putStoreItem", {
      ...MINA,
      value: { ...(past.changedSince![0]!.value as object), likes: "juice" },
    });
    await client.go("continue");
    expect((await after(client, "sub")).tasks[0]!.storeOperations[0]).toMatchObject({ value: { likes: "juice" } });
    // The date that the edit did not touch is still one.
    expect((await client.values()).n).toBe(1);
    await client.request("langgraph/deleteStoreItem", MINA);
    expect(await client.request("langgraph/store")).toEqual({ supplied: false, isInMemory: true, items: [] });

    await client.go("langgraph/reload");
    expect(client.output("console")).toContain("own long-term store is in memory");
  });
});
