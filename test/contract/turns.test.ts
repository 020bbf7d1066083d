/** A turn is a record: it keeps its settings and answers, through a reopening and an export. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Store } from "../../src/store/store";
import { exportThread, importThread, readThreadFile } from "../../src/store/threads/transfer";
import { scratchFolder } from "../support/dap";
import { debug, FIXTURES } from "../support/language";
import { RUNNERS } from "./runners";

const KEY = "sk-the-tenants-own-0123456789";
const settings = { configurable: { tenant: "acme", api_key: KEY }, context: { plan: "pro" } };

describe.each(RUNNERS)("turns in $name", (language) => {
  test("one that failed fails again after an export and an import, once it has its credential", async () => {
    const [storage, elsewhere] = [scratchFolder(), scratchFolder()];
    const first = await debug(language, "turns:billing", undefined, { storage, threadId: "t" });
    expect(await first.go("langgraph/send", { input: { v: "" }, ...settings })).toBe("exception");
    const { graph } = await first.request("langgraph/status");
    await first.close();
    const file = join(elsewhere, "thread.json");
    const [from, to] = [new Store(storage), new Store(elsewhere)];
    await exportThread(from, { graph: graph.key, id: "t" }, FIXTURES, file);
    await importThread(to, readThreadFile(file), FIXTURES);
    await Promise.all([from.close(), to.close()]);
    for (const kept of [file, join(storage, "store.sqlite")]) expect(readFileSync(kept).includes(KEY)).toBe(false);
    expect(readFileSync(file, "utf8")).not.toContain(JSON.stringify(FIXTURES).slice(1, -1));

    const client = await debug(language, "turns:billing", undefined, {
      storage: elsewhere,
      threadId: "t",
      context: { plan: "free" },
    });
    expect((await client.state()).error?.source?.path).toBe(join(FIXTURES, `turns.${language.extension}`));
    const names = ["configurable.api_key"];
    expect(await client.request("langgraph/status")).toMatchObject({
      missingCredentials: names,
      notices: [expect.stringMatching(/keeps the configurable/)],
    });
    await expect(client.request("continue")).rejects.toMatchObject({ code: "needs-credentials", names });
    await expect(client.request("langgraph/credentials", { values: { "context.plan": "x" } })).rejects.toThrow(
      "no credential",
    );
    await client.request("langgraph/credentials", { values: { "configurable.api_key": KEY } });
    expect(await client.go("continue")).toBe("exception");
    expect((await client.state()).error?.message).toBe(`no price for acme/pro/${KEY.length}`);

    const { configurable, context } = await client.request("langgraph/inputForm");
    expect({ configurable, context }).toEqual({
      configurable: { tenant: "acme", api_key: "[hidden]" },
      context: { plan: "free" },
    });
    await client.go("langgraph/send", { input: {}, configurable, context });
    expect((await client.values()).v).toBe(`billed acme/free/${KEY.length}`);
    expect(JSON.stringify(client.events)).not.toContain(KEY);
  });

  test("a run from an earlier one has that turn's settings", async () => {
    const client = await debug(
      language,
      "turns:billing",
      { v: "" },
      { configurable: { tenant: "one", api_key: "k" }, stopOnEntry: false },
    );
    await client.go("langgraph/send", { input: {}, configurable: { tenant: "two", api_key: "kk" } });
    await client.rewindTo("work");
    expect(await client.request("langgraph/runNode", { node: "work" })).toEqual({ update: { v: "billed one/none/1" } });
    await client.go("continue");
    expect((await client.values()).v).toBe("billed one/none/1");
  });

  test("a graph that a factory makes from the settings is made from the turn's", async () => {
    const place = { storage: scratchFolder(), threadId: "t" };
    const first = await debug(language, "turns:made", undefined, place);
    await first.go("langgraph/send", { input: { v: "" }, configurable: { tenant: "acme" } });
    expect((await first.values()).v).toBe("made for acme");
    await first.close();
    const client = await debug(language, "turns:made", undefined, place);
    await client.rewindTo("work");
    await client.go("continue");
    expect((await client.values()).v).toBe("made for acme");
  });

  test("its record has its input, its answers on every branch, and the code that it began on", async () => {
    const client = await debug(language, "flows:asksInParallel", { n: 1 }, { stopOnEntry: false, recursionLimit: 9 });
    const [top, deep] = (await client.state()).interrupts;
    await client.go("langgraph/resumeAll", { answers: { [top!.id]: "a", [deep!.id]: "b" } });
    await client.go("langgraph/send", { input: { n: 2 } });
    const { turns } = await client.request("langgraph/turns");
    expect(turns).toMatchObject([
      {
        input: { n: 1 },
        settings: { recursionLimit: 9 },
        answers: [
          { node: "plain", value: "a" },
          { node: "sub/inner", value: "b" },
        ],
      },
      { input: { n: 2 }, answers: [], fingerprint: turns[0]!.fingerprint!.toString() },
    ]);
  });
});
