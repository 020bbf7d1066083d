import type { DebugProtocol } from "@vscode/debugprotocol";
import { describe, expect, test } from "vitest";
import type { Client } from "../support/dap";
import { debug } from "../support/language";
import { RUNNERS } from "./runners";

async function variables(client: Client, ...path: string[]) {
  const { scopes } = await client.request("scopes", { frameId: (await client.frames())[0]!.id });
  let { variablesReference } = (scopes as DebugProtocol.Scope[])[0]!;
  for (;;) {
    const rows = (await client.request("variables", { variablesReference })).variables as DebugProtocol.Variable[];
    const name = path.shift();
    if (name === undefined) return { variablesReference, rows };
    ({ variablesReference } = rows.find((row) => row.name === name)!);
  }
}

describe.each(RUNNERS)("editing in $name", (language) => {
  test("passes no reducer, keeps both pending nodes, runs nothing, and can be undone", async () => {
    const client = await debug(language, "traps:parallel", {});
    await client.go("next");
    const before = await client.state();
    expect(await client.go("langgraph/edit", { values: { log: ["x"] } })).toBe("goto");
    expect(await client.state()).toMatchObject({ values: { log: ["x"] }, next: ["afterLeft", "afterRight"] });
    const edit = (await client.history()).at(-1)!;
    expect(edit).toMatchObject({ source: "update", parentId: before.checkpointId });

    await client.go("langgraph/undo");
    expect(await client.values()).toEqual(before.values);
    await client.go("langgraph/rewind", { checkpointId: edit.id });
    await client.go("continue");
    expect(await client.values()).toEqual({ log: ["x", "afterLeft", "afterRight"] });
    expect(await client.values(before.checkpointId!)).toEqual(before.values);
  });

  test("the Variables view edits at any depth, and expressions change nothing", async () => {
    const client = await debug(language, "flows:line", { log: ["one"], n: 1 });
    expect((await variables(client)).rows).toMatchObject([
      { name: "log", value: '["one"]', indexedVariables: 1 },
      { name: "n", value: "1", variablesReference: 0 },
    ]);
    await client.request("evaluate", { expression: language.append("log") });
    await expect(client.request("evaluate", { expression: "nope" })).rejects.toThrow(/nope/);

    const { variablesReference, rows } = await variables(client, "log");
    expect(await client.request("evaluate", { expression: rows[0]!.evaluateName })).toMatchObject({ result: '"one"' });
    await expect(client.request("setVariable", { variablesReference, name: "0", value: "two" })).rejects.toThrow(
      /not JSON/,
    );
    expect(await client.request("setVariable", { variablesReference, name: "0", value: '"two"' })).toMatchObject({
      value: '"two"',
    });
    expect((await client.stopped()).reason).toBe("goto");
    await client.go("continue");
    expect(await client.values()).toEqual({ log: ["two", "a", "b", "c"], n: 1 });
  });

  test("a Send's input can be edited, and an edit of the state says that Sends will not see it", async () => {
    const client = await debug(language, "flows:sends", {});
    await client.go("langgraph/edit", { values: { n: 9 }, taskId: (await client.state()).tasks[1]!.id });
    expect((await client.state()).tasks.map(({ input }) => input)).toEqual([{ n: 1 }, { n: 9 }]);
    await client.go("langgraph/edit", { values: { n: 5 } });
    await client.go("continue");
    expect(client.output("console")).toMatch(/Sends to work .* will not see/);
    expect(await client.values()).toEqual({ log: ["work 1", "work 9"], n: 5 });
  });

  test("sends the run to another node, or to its end, and marks that as forced", async () => {
    const client = await debug(language, "flows:counter", { n: 0 });
    await client.go("next");
    expect(await client.where("langgraph/route", { next: ["done"] })).toBe("goto done");
    expect((await client.history()).at(-1)).toMatchObject({ forced: true, next: ["done"] });
    expect(await client.go("continue")).toBe("end");
    expect(await client.values()).toEqual({ n: 1, log: ["done"] });

    await client.go("langgraph/route", { next: ["count"] });
    expect(await client.where("next")).toBe("step count");
    await client.go("langgraph/route", { next: ["__end__"] });
    expect([await client.go("continue"), (await client.values()).n]).toEqual(["end", 2]);
    await client.go("langgraph/undo");
    await client.go("continue");
    expect((await client.values()).n).toBe(5);
  });

  test("a change in place is found, and the checkpoint before it stays as it was", async () => {
    const client = await debug(language, "traps:mutates", { ids: ["a"] });
    const before = (await client.state()).checkpointId!;
    await client.go("continue");
    expect(await client.values()).toEqual({ ids: ["a", "X"] });
    expect(await client.values(before)).toEqual({ ids: ["a"] });
    expect((await client.request("langgraph/findings")).findings).toMatchObject([
      { kind: "mutation", node: "push", key: "ids", source: { line: expect.any(Number) } },
    ]);
  });

  test("a value that no checkpoint can restore is found, lives through an edit, and is named after a rewind", async () => {
    const client = await debug(language, "traps:unsavable", {});
    await client.go("next");
    await client.go("langgraph/edit", { values: { note: "edited" } });
    await client.go("continue");
    expect(await client.values()).toMatchObject({ note: "edited", out: "11" });
    expect((await client.request("langgraph/findings")).findings).toMatchObject([
      { kind: "lossy-value", node: "make", key: "odd", path: "odd.add" },
    ]);
    await client.rewindTo("use");
    expect((await client.request("langgraph/status")).notices).toEqual([expect.stringMatching(/cannot restore.*odd/)]);
  });
});
