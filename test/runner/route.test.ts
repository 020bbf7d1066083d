import { describe, expect, test } from "vitest";
import type { Value } from "../../src/protocol/values";
import { LANGUAGES } from "../support/languages";
import { callAt, fixture, HELD, SETTINGS, startRunner } from "./runner";

function replyWith(...ids: string[]): Record<string, Value> {
  const tool_calls = ids.map((id) => ({ id, name: "weather", args: {}, type: "tool_call" }));
  return { messages: [{ $lg: "message", fields: { type: "ai", id: "reply", content: "", tool_calls } }] };
}

describe.each(LANGUAGES)("routing alone in $name", (language) => {
  test("gives the targets of a node's routers, and runs and reports nothing else", async () => {
    const runner = await startRunner(language, fixture(language, "routers"));
    const { shape } = await runner.load("graph");
    const targets = async (path: string, state: Record<string, Value>): Promise<Value[]> => {
      const { targets, error } = await runner.request("route", callAt(path, state));
      expect(error).toBeUndefined();
      return targets;
    };

    expect(await targets("__start__", {})).toEqual(["mapped"]);
    expect(await targets("mapped", { n: 1 })).toEqual(["fans"]);
    expect(await targets("mapped", { n: 0 })).toEqual(["__end__"]);
    expect(await targets("sub", { n: 1 })).toEqual([]);
    expect(await targets("sub/__start__", { n: 1, unknown: true })).toEqual(["deep"]);
    const send = (item: string): object => ({ $lg: "send", fields: { node: "mapped", args: { items: [item] } } });
    expect(await targets("fans", { n: 1, items: ["a", "b"] })).toMatchObject([send("a"), send("b"), "sub"]);

    const configured = await runner.request("route", {
      ...callAt("configured", {}),
      settings: { ...SETTINGS, configurable: { to: "mapped" }, context: { to: "fans" } },
      storeItems: [{ namespace: ["routes"], key: "next", value: { to: "sub" } }],
    });
    expect(configured).toEqual({ targets: ["mapped", "fans", "sub"] });
    expect(await runner.request("route", callAt("fails", {}))).toMatchObject({
      targets: [],
      error: { message: "No way.", source: { path: fixture(language, "routers") } },
    });

    const models = shape.nodes.flatMap(({ name, subgraph }) =>
      (subgraph?.nodes ?? []).filter((node) => /^(agent|model)/.test(node.name)).map((node) => `${name}/${node.name}`),
    );
    expect(models).toContain("react/agent");
    for (const path of models) {
      expect(await targets(path, replyWith()), path).toEqual(["__end__"]);
      expect(JSON.stringify(await targets(path, replyWith("call"))), path).toMatch(/^\["tools"]$|"node":"tools"/);
    }
    expect(runner.heard.filter(({ method }) => method !== "files")).toEqual([]);
  });

  test("awaits a router, beside a run that is held", async () => {
    const runner = await startRunner(language, fixture(language, "routers"));
    await runner.load("awaited");
    let routed: unknown;
    runner.atGate = async () => (routed ??= await runner.request("route", callAt("__start__", {})));
    const start = { kind: "input", input: { n: 1 } } as const;
    expect(await runner.request("run", { runId: 1, settings: SETTINGS, start, takesOver: false, ...HELD })).toEqual({});
    expect(routed).toEqual({ targets: ["__end__"] });
  });
});
