/** Settings that are changed at a checkpoint hold from there on, on that branch alone. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Store } from "../../src/store/store";
import { exportThread, importThread, readThreadFile } from "../../src/store/threads/transfer";
import { scratchFolder, type Client } from "../support/dap";
import { debug, FIXTURES } from "../support/language";
import { RUNNERS } from "./runners";

const [KEY, OTHER_KEY] = ["sk-the-tenants-own-0123456789", "sk-another-one-9876543210"];
const [small, large] = [{ model: "small" }, { model: "large" }];
const launched = { context: small, configurable: { tenant: "acme", api_key: KEY } };
const tenant = (name: string, api_key = "[hidden]") => ({ configurable: { tenant: name, api_key } });
const logOf = async (client: Client) => (await client.values()).log;

describe.each(RUNNERS)("changed settings in $name", (language) => {
  test("they reach a held run, a subgraph, an approval, a failed step and a question, and later turns", async () => {
    const client = await debug(language, "turns:tuned", { log: [] }, launched);
    const before = [await client.history(), await client.request("langgraph/status")];
    const refused = { context: { model: KEY }, reuseModelReplies: true };
    await expect(client.request("langgraph/configure", refused)).rejects.toThrow(/refuses context\.model: .*large/);
    expect([await client.history(), await client.request("langgraph/status")]).toEqual(before);

    if (language.extension === "py") {
      const value = async (expression: string) => (await client.request("evaluate", { expression })).result;
      // Only an expression that names the context builds its class.
      expect(await value("len(contexts)")).toBe(await value("len(contexts)"));
      expect(await value("(lambda: context.model)()")).toBe('"small"');
    }

    await client.breakAt("sub/two");
    await client.go("continue");
    expect(await client.go("langgraph/configure", { context: large, ...tenant("breaks") })).toBe("goto");
    expect((await client.history()).at(-1)).toMatchObject({
      source: "update",
      story: { happenings: [{ text: 'configurable.tenant "acme" → "breaks", context.model "small" → "large"' }] },
    });
    await client.breakAt();
    expect(await client.go("continue")).toBe("exception");
    // The step around the subgraph is older than the edit.
    expect(await client.request("langgraph/settings")).toMatchObject({ context: large, ...tenant("breaks") });
    await client.go("langgraph/configure", tenant("mended"));
    expect(await client.go("continue")).toBe("interrupt");
    await client.go("langgraph/configure", tenant("asks", OTHER_KEY));
    expect((await client.request("langgraph/status")).awaitsApproval).toBe(true);
    expect(await client.go("continue")).toBe("interrupt");
    await client.go("langgraph/configure", { context: small });
    expect(await client.go("langgraph/resume", { value: true })).toBe("end");
    expect(await logOf(client)).toEqual([
      `first small acme ${KEY.length}`,
      `one small acme ${KEY.length}`,
      `two large breaks ${KEY.length}`,
      `approved large asks ${OTHER_KEY.length}`,
      `last small asks ${OTHER_KEY.length}`,
    ]);
    const { text } = await client.request("langgraph/saveAsTest", {});
    expect(text).toMatch(/tenant"?: "asks"/);
    expect(text).not.toContain(OTHER_KEY);

    expect(await client.request("langgraph/inputForm")).toMatchObject(tenant("asks"));
    await client.go("langgraph/send", { input: { log: [] } });
    expect(await logOf(client)).toContain(`first small asks ${OTHER_KEY.length}`);
    await client.rewindTo("first");
    expect(await client.request("langgraph/inputForm")).toMatchObject(tenant("acme"));
    await client.go("langgraph/send", { input: { log: [] } });
    expect(await logOf(client)).toContain(`first small acme ${KEY.length}`);

    const alone = async () => (await client.request("langgraph/runNode", { node: "first" })).update;
    await client.go("langgraph/configure", { context: large });
    await client.go("langgraph/edit", { values: { log: [] } });
    await client.go("langgraph/undo");
    expect(await alone()).toEqual({ log: [`first large acme ${KEY.length}`] });
    await client.go("langgraph/undo");
    expect(await alone()).toEqual({ log: [`first small acme ${KEY.length}`] });
    expect((await client.request("langgraph/settings")).changes).toEqual([
      { key: "context.model", kind: "changed", before: "large", after: "small" },
    ]);
    expect(JSON.stringify(client.events)).not.toMatch(new RegExp(`${KEY}|${OTHER_KEY}`));
  });

  test("a factory makes its graph from them, also after an export and an import", async () => {
    const [storage, elsewhere] = [scratchFolder(), scratchFolder()];
    const first = await debug(language, "turns:made", { v: "" }, { storage, threadId: "t", ...launched });
    await first.go("langgraph/configure", { configurable: { tenant: "other", api_key: "[hidden]", token: OTHER_KEY } });
    const { graph, cursorId } = await first.request("langgraph/status");
    await first.go("continue");
    expect((await first.values()).v).toBe("made for other");
    await first.close();
    const file = join(elsewhere, "thread.json");
    const [from, to] = [new Store(storage), new Store(elsewhere)];
    await exportThread(from, { graph: graph.key, id: "t" }, FIXTURES, file);
    await importThread(to, readThreadFile(file), FIXTURES);
    await Promise.all([from.close(), to.close()]);
    for (const kept of [file, join(storage, "store.sqlite")])
      expect([KEY, OTHER_KEY].filter((key) => readFileSync(kept).includes(key))).toEqual([]);

    const client = await debug(language, "turns:made", undefined, { storage: elsewhere, threadId: "t", ...launched });
    await client.go("langgraph/rewind", { checkpointId: cursorId! });
    // The launch has the credential that the edit left alone.
    expect((await client.request("langgraph/status")).missingCredentials).toEqual(["configurable.token"]);
    await client.request("langgraph/credentials", { values: { "configurable.token": OTHER_KEY } });
    await client.go("continue");
    expect((await client.values()).v).toBe("made for other");
  });
});
