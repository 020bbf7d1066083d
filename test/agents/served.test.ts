/** A graph in langgraph.json gets what LangGraph's server would give it, and any other what a plain run would. */
import { describe, expect, test } from "vitest";
import { IN_PROCESS } from "../support/in-process";
import { debug, type Language } from "../support/language";
import type { Client } from "../support/dap";
import { PYTHON } from "../support/python";

const input = { search_for: "" };

// The assistants' ids are Python's `uuid5(UUID("6ba7b821-9dad-11d1-80b4-00c04fd430c8"), graph_id)`.
const CASES: { language: Language<Client>; graph_id: string; assistant_id: string }[] = [
  { language: IN_PROCESS, graph_id: "agent-js", assistant_id: "1240d441-50df-5c65-b0a4-e7bd5fc41bc5" },
  { language: PYTHON, graph_id: "agent", assistant_id: "fe096781-5601-53d2-b2f6-0d3403f7e9ca" },
];

describe.each(CASES)("$language.name", ({ language, graph_id, assistant_id }) => {
  const isPython = language === PYTHON;

  test("a listed graph has the server's ids, context and store, and its factory the thread and a runtime", async () => {
    const client = await debug(language, "served/graphs:listed", input, { threadId: "first", stopOnEntry: false });
    const { seen } = await client.values();
    expect(seen, client.output()).toMatchObject({
      session: "first None",
      configurable: { graph_id, assistant_id, run_id: expect.stringMatching(/^[\da-f-]{36}$/) },
      assistant: assistant_id,
    });
    // LangGraph.js applies no defaults, so there the form has to send them.
    const defaults = { model: "small" };
    expect(Object(seen).context).toEqual(isPython ? defaults : {});
    expect((await client.request("langgraph/inputForm")).contextDefaults).toEqual(isPython ? undefined : defaults);
    expect(client.output("console")).not.toContain("debugger supplies");

    if (isPython) {
      expect(seen).toMatchObject({ tenant: "acme", runId: Object(seen).configurable.run_id });
      await client.go("langgraph/send", { input: { search_for: "food" }, stopOnEntry: false });
      expect((await client.values()).found).toEqual(["meal", "job", "unranked"]);
      await expect
        .poll(() => client.printed())
        .toEqual(["embedding|a plumber", "embedding|likes pizza", "embedding|food"]);
    } else expect(client.output("console")).toContain('"store.index" in langgraph.json is not used');

    await client.go("langgraph/openThread", { threadId: "second" });
    // Only the Python server makes a context of `configurable`.
    const settings = { [isPython ? "configurable" : "context"]: { model: "large" } };
    await client.go("langgraph/send", { input, stopOnEntry: false, ...settings });
    expect((await client.values()).seen).toMatchObject({ session: "second large", context: { model: "large" } });
    expect(client.output("stderr")).toBe("");
  });

  test("any other has none of them, and is told once of the store and the checkpointer that it uses", async () => {
    const client = await debug(language, "served/graphs:unlisted", input, { stopOnEntry: false });
    expect((await client.values()).seen).toMatchObject({
      configurable: { graph_id: null, assistant_id: null, run_id: null },
      context: null,
      assistant: null,
      ...(isPython && { tenant: "acme" }),
    });
    expect(client.output("console").match(/long-term store that the debugger supplies/g)).toHaveLength(1);
    expect(client.output("console").match(/debugger supplies a checkpointer/g)).toHaveLength(1);
    // Pydantic calls it `searchFor`, which LangGraph would drop.
    expect((await client.request("langgraph/inputForm")).inputSchema).toHaveProperty("properties.search_for");
  });
});

test("a factory that has read the thread's id is called again for another thread, and no other is", async () => {
  for (const [graph, runners] of [
    ["served/graphs:listed", 2],
    ["served/graphs:sameForAll", 1],
  ] as const) {
    const client = await debug(IN_PROCESS, graph, input, { stopOnEntry: false });
    await client.go("langgraph/send", { input, stopOnEntry: false });
    await client.newThread(input, false);
    expect(client.runnersStarted, graph).toBe(runners);
  }
});
