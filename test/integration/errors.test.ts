import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { debug } from "../support/languages";
import { QUICK_LANGUAGES } from "../support/quick-languages";

describe.each(QUICK_LANGUAGES)("errors in $name", (language) => {
  test("a node that throws stops at its line; Continue retries it alone, but after a rewind the whole step runs", async () => {
    const client = await debug(language, "flows:throws", { n: 0 }, { stopOnEntry: false });
    expect(client.first).toBe("exception");
    const failed = await client.state();
    expect(failed).toMatchObject({
      next: ["risky"],
      error: { message: "n is zero" },
      tasks: [
        { name: "risky", error: { message: "n is zero" } },
        { name: "safe", status: "done" },
      ],
    });
    const [frame] = await client.frames();
    expect(readFileSync(frame!.source!.path!, "utf8").split("\n")[frame!.line - 1]).toContain("n is zero");
    expect(await client.request("exceptionInfo")).toMatchObject({
      details: { stackTrace: expect.stringContaining("flows.") },
    });
    expect((await client.request("langgraph/trace")).failed).toEqual(["risky"]);

    expect(await client.go("continue")).toBe("exception");
    await client.go("langgraph/edit", { values: { n: 1 } });
    expect(await client.go("continue")).toBe("end");
    expect(await client.state()).toMatchObject({ values: { log: ["risky", "safe"] } });
    expect((await client.state()).error).toBeUndefined();
    expect(client.printed()).toEqual(["safe", "risky", "risky", "risky"]);

    await client.go("langgraph/rewind", { checkpointId: failed.checkpointId! });
    await client.go("continue");
    expect(client.printed().slice(4)).toEqual(["safe", "risky"]);
  });

  test("an error in a subgraph stops inside it", async () => {
    const client = await debug(language, "flows:throwsInside", { n: 0 });
    expect(await client.where("continue")).toBe("exception risky < sub");
    await client.go("langgraph/edit", { values: { n: 1 } });
    expect(await client.go("continue")).toBe("end");
    expect(await client.values()).toEqual({ log: ["risky", "safe"], n: 1 });
  });

  test("a router that throws is retried with its node", async () => {
    const client = await debug(language, "flows:routerThrows", { n: 0 }, { stopOnEntry: false });
    expect(await client.state()).toMatchObject({ next: ["a"], error: { message: "no way" } });
    await client.go("langgraph/edit", { values: { n: 1 } });
    await client.go("continue");
    expect(await client.values()).toEqual({ log: ["a", "b"], n: 1 });
  });

  test("a request that cannot be honoured says why and changes nothing", async () => {
    const client = await debug(language, "flows:line", {});
    const before = [await client.state(), await client.history()];
    const refusals: [string, object, RegExp][] = [
      ["langgraph/edit", { values: { n: 1, nope: 1 } }, /no key "nope".*log, n/],
      ["langgraph/edit", { values: [] }, /"values".*JSON object/],
      ["langgraph/edit", { values: {}, taskId: "x" }, /No pending Send/],
      ["langgraph/rewind", { checkpointId: "x" }, /no checkpoint x/],
      ["langgraph/state", { checkpointId: "x" }, /no checkpoint x/],
      ["langgraph/route", { next: ["nope"] }, /no node "nope"/],
      ["langgraph/send", { input: "{oops" }, /not JSON/],
      ["langgraph/send", { input: [1] }, /must be a JSON object/],
      ["langgraph/removeMessages", { ids: ["x"] }, /no list of messages/],
      ["langgraph/undo", {}, /not at an edit/],
      ["langgraph/nope", {}, /not supported/],
    ];
    for (const [command, args, message] of refusals)
      await expect(client.request(command, args)).rejects.toThrow(message);
    expect([await client.state(), await client.history()]).toEqual(before);
    await client.go("continue");
    expect(client.printed()).toEqual(["a", "b", "c"]);
  });
});
