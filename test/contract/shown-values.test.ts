/** Values that no checkpoint holds, and lists of records as tables. */
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { DebugProtocol } from "@vscode/debugprotocol";
import { describe, expect, inject, test } from "vitest";
import { scratchFolder } from "../support/dap";
import { debug } from "../support/language";
import { RUNNERS } from "./runners";

function allTextIn(folder: string): string {
  const files = readdirSync(folder, { recursive: true }).map((name) => join(folder, String(name)));
  return files.map((file) => (statSync(file).isFile() ? readFileSync(file, "latin1") : "")).join();
}

describe.each(RUNNERS)("in $name", (language) => {
  test("untracked values and defaults show without their secrets, and records show as tables", async () => {
    const storage = scratchFolder();
    const client = await debug(language, "shown:graph", {}, { storage });
    await client.go("next");
    const { values, unsaved } = await client.state();
    const scratch = { note: "only-in-memory", api_key: "[hidden]", url: "postgres://me:[hidden]@db/x" };
    expect(values).toMatchObject({ scratch, client: "[Shop]", password: "[hidden]" });
    const untracked = { scratch: "untracked", client: "untracked", password: "untracked", lazy: "untracked" };
    const defaults = { saw: "default", budget: "default", request: "default", access_token: "default" };
    expect(unsaved).toEqual(inject("isPython") ? { ...untracked, ...defaults } : untracked);

    const { keys } = await client.request("langgraph/overview", {});
    expect(keys.find(({ key }) => key === "scratch")).toMatchObject({ unsaved: "untracked", childCount: 4 });
    expect(keys.filter(({ table }) => table).map(({ key }) => key)).toEqual(["rows", "documents"]);
    expect(await client.request("langgraph/value", { path: ["scratch", "note"] })).toEqual({ value: scratch.note });
    const [scope] = (await client.request("scopes", { frameId: 1 })).scopes as DebugProtocol.Scope[];
    const { variables } = await client.request("variables", { variablesReference: scope!.variablesReference });
    expect((variables as DebugProtocol.Variable[]).find(({ name }) => name === "client")).toMatchObject({
      value: '"[Shop]" (untracked, not restorable)',
      presentationHint: { attributes: ["readOnly"] },
    });

    const table = async (key: string) => {
      const { columns, rows } = await client.request("langgraph/table", { path: [key], rows: {}, columns: {} });
      return [columns.map(({ name }) => name), ...rows.map(({ cells }) => cells.map(({ text }) => text))];
    };
    await client.go("langgraph/setValue", { path: ["rows", 3, "stock"], value: 9 });
    expect(await table("rows")).toEqual([
      ["name", "price", "stock", "(item)"],
      ['"pen"', "1.5", "", ""],
      ['"ink"', "", "3", ""],
      ["", "", "", '"stray"'],
      ['"cap"', "2.5", "9", ""],
    ]);
    const [header, first] = await table("documents");
    expect(first![header!.indexOf("metadata.page")]).toBe("1");

    await expect(client.go("langgraph/setValue", { path: ["scratch", "note"], value: "" })).rejects.toThrow(
      "untracked",
    );
    await client.go("langgraph/edit", { values: { ...(await client.values()), documents: [] } });
    await client.go("next");
    expect(await client.values()).toMatchObject({ saw: "the same", documents: [] });
    expect(allTextIn(storage)).toContain("the same");
    expect(allTextIn(storage)).not.toMatch(
      /only-in-memory|by-its-name|in-a-url1|in-a-key1|in-the-client|top-level|in-a-default/,
    );

    if (!inject("isPython")) return;
    expect(await client.values()).toMatchObject({ budget: 3, request: "[made by fresh_id for each node]" });
    const spelled = await client.request("langgraph/overview", { spelled: true });
    expect(spelled.keys.find(({ key }) => key === "budget")?.preview).toBe("3.0");
    expect(spelled.tasks[0]?.input).toEqual({ weight: { $lgNumber: "1.0" } });
  });
});
