import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratchFolder, startDebugger } from "../support/dap";
import { IN_PROCESS } from "../support/in-process";
import { attributesFor, debug, LANGUAGES } from "../support/languages";
import { QUICK_LANGUAGES } from "../support/quick-languages";

describe.each(LANGUAGES)("launching in $name", (language) => {
  test("runs nothing before configurationDone, and passes its attributes to the run", async () => {
    const client = startDebugger();
    await client.request("initialize");
    const attributes = {
      input: {},
      stopOnEntry: false,
      threadId: 11,
      configurable: { model: "m" },
      context: { user: "u" },
    };
    await client.request(
      "launch",
      attributesFor(language, "flows:readsConfig", { ...attributes, env: { FLAVOUR: "f" } }),
    );
    expect(await client.history()).toEqual([]);
    expect(await client.go("configurationDone")).toBe("end");
    expect(await client.state()).toMatchObject({ threadId: "11", values: { log: ["11", "m", "u", "f"] } });
  });
});

test("a thread is there after a restart, in a private store that git ignores", async () => {
  const storage = join(scratchFolder(), "store");
  const first = await debug(IN_PROCESS, "flows:line", { n: 1 }, { storage, threadId: 11 });
  await first.go("next");
  const left = await first.state();
  await first.close();

  const second = await debug(IN_PROCESS, "flows:line", undefined, { storage, threadId: "11" });
  expect(await second.state()).toEqual(left);
  await second.go("continue");
  expect(second.printed()).toEqual(["b", "c"]);
  const end = (await second.state()).checkpointId!;

  await second.newThread();
  expect(await second.state()).toMatchObject({ checkpointId: null, values: {}, next: [] });
  await second.go("langgraph/send", { input: { n: 2 } });
  expect(
    (await second.request("langgraph/compare", { from: { threadId: 11, checkpointId: end }, to: {} })).changes,
  ).toEqual([{ key: "n", kind: "changed", before: 1, after: 2 }]);
  expect((await second.request("langgraph/threads")).threads).toMatchObject([{}, { id: "11", checkpoints: 5 }]);
  expect((await second.request("langgraph/inputForm")).recentInputs).toEqual([{ n: 2 }, { n: 1 }]);
  expect(readFileSync(join(storage, ".gitignore"), "utf8")).toBe("*\n");
  // Windows has no such bits, and reports the owner's for everyone.
  const others = process.platform === "win32" ? 0o066 : 0;
  expect(statSync(join(storage, "store.sqlite")).mode & 0o077).toBe(others);
});

test.each(QUICK_LANGUAGES)(
  "in $name, a graph without a long-term store gets one that lasts, and that follows the branch",
  async (language) => {
    const storage = scratchFolder();
    await (await debug(language, "flows:usesStore", {}, { storage, stopOnEntry: false })).close();
    const client = await debug(language, "flows:usesStore", {}, { storage, stopOnEntry: false });
    expect((await client.values()).n).toBe(2);
    await client.rewindTo("visit");
    await client.go("continue");
    expect(await client.request("langgraph/store")).toMatchObject({
      supplied: true,
      items: [{ namespace: ["users", "mina"], key: "visits", value: { n: 2 } }],
    });
  },
);
