/** What a graph saves, where that is not what its nodes get or not what its own checkpointer could hold. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratchFolder, type Client } from "../support/dap";
import { debug, FIXTURES } from "../support/language";
import { RUNNERS } from "./runners";

const straight = { stopOnEntry: false };
const findings = async (client: Client) => (await client.request("langgraph/findings")).findings;

describe.each(RUNNERS)("channels in $name", (language) => {
  test("a key is shown and edited as nodes get it", async () => {
    const client = await debug(language, "channels:own", {}, straight);
    expect(await client.values()).toEqual({ tags: ["a", "b"], mean: 2, got: [["a", "b"], 2] });
    await client.rewindTo("read");
    await expect(client.go("langgraph/edit", { values: { mean: 5 } })).rejects.toThrow("cannot be edited");

    await client.rewindTo("second");
    await client.go("langgraph/edit", { values: { tags: ["x"], mean: 1 } });
    await client.go("langgraph/undo");
    expect(await client.values()).toEqual({ tags: ["a"], mean: 1 });
    await client.go("langgraph/edit", { values: { tags: ["b", "c"] } });
    expect(await client.values()).toEqual({ tags: ["b", "c"], mean: 1 });
    await client.go("next");
    const got = [["b", "c"], 2];
    expect(await client.request("langgraph/runNode", { node: "read" })).toMatchObject({ update: { got } });
    await client.go("continue");
    expect((await client.values()).got).toEqual(got);
  });

  test("so is one that holds a credential", async () => {
    const env = { SHOP_TOKEN: "in-the-state-1" };
    const client = await debug(language, "channels:own", { tags: [env.SHOP_TOKEN] }, { ...straight, env });
    expect((await client.values()).tags).toEqual([env.SHOP_TOKEN, "a", "b"]);
  });

  test("so it is in a thread that is imported", async () => {
    const client = await debug(language, "channels:withOwnThread");
    await client.go("langgraph/importThread", { source: "graph", threadId: "app" });
    expect(await client.values()).toMatchObject({ tags: ["a", "b"], mean: 2 });
  });

  test("an entrypoint's conversation is the one that it saves", async () => {
    const client = await debug(language, "channels:chat", "one", straight);
    const rows = async () => (await client.request("langgraph/messages", {})).rows.map(({ message }) => message);
    await client.go("langgraph/send", { input: "two", ...straight });
    expect((await client.state()).values).toMatchObject([{ content: "2 before" }]);
    await client.go("langgraph/removeMessages", { ids: [(await rows())[0]!.id] });
    await client.go("langgraph/send", { input: "three", ...straight });
    expect((await rows()).map(({ content }) => content)).toEqual(["0 before", "two", "2 before", "three", "3 before"]);
    expect(await findings(client)).toEqual([]);
  });

  test("a value that the graph's own checkpointer would refuse is named once, by its path", async () => {
    const client = await debug(language, "channels:refusing", { scores: [] }, straight);
    const expected = [
      {
        kind: "refused-value",
        node: "odd",
        path: "scores[1].value",
        message: expect.stringMatching(/BigInt|Fraction/),
      },
      { kind: "refused-value", node: "ask", path: "interrupt.value.limit" },
    ];
    expect(await findings(client)).toMatchObject(expected);
    expect(await client.go("langgraph/resume", { value: 4 })).toBe("end");
    expect(await findings(client)).toMatchObject(expected);
  });

  test("a checkpointer whose serialiser takes the value raises no finding", async () => {
    const client = await debug(language, "channels:lenient", { scores: [] }, straight);
    expect((await client.state()).interrupts).toHaveLength(1);
    expect(await findings(client)).toEqual([]);
  });

  test("a stop for the user needs a checkpointer, unless LangGraph's server gives one", async () => {
    const client = await debug(language, "channels:unsaved", { scores: [] }, straight);
    await client.go("continue");
    expect(await findings(client)).toMatchObject([
      { kind: "no-checkpointer", node: "odd", message: expect.stringContaining('stops before "odd"') },
      { kind: "no-checkpointer", node: "ask", message: expect.stringContaining("calls interrupt()") },
    ]);

    const cwd = scratchFolder();
    const graphs = { served: `${join(FIXTURES, "channels")}.${language.extension}:unsaved` };
    writeFileSync(join(cwd, "langgraph.json"), JSON.stringify({ graphs }));
    const served = await debug(language, "served", { scores: [] }, { ...straight, cwd });
    await served.go("continue");
    expect((await served.state()).interrupts).toHaveLength(1);
    expect(await findings(served)).toEqual([]);
  });
});
