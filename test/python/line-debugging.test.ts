/** Line breakpoints through debugpy itself, attached as the editor would attach it. */
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { attachDebugpy } from "../support/debugpy";
import { debug, FIXTURES } from "../support/languages";
import { FRESH_PYTHON } from "../support/python";

const FILE = join(FIXTURES, "python/kinds.py");
const lineOf = (text: string) => readFileSync(FILE, "utf8").split(text)[0]!.split("\n").length;

describe("line debugging in Python", () => {
  test("debugpy stops at a node's first line and at a line breakpoint, and ends with the runner", async () => {
    const client = await debug(FRESH_PYTHON, "python/kinds:stepped_by_line", { n: 20 });
    const line = lineOf('return {"n": doubled}');
    const { debugpy, configuration } = await attachDebugpy(client, async ({ request }) => {
      await request("setBreakpoints", { source: { path: FILE }, breakpoints: [{ line }] });
      // A node breakpoint, which the editor sends to every session.
      await request("setFunctionBreakpoints", { breakpoints: [{ name: "double" }] });
    });
    // Unless it is told not to, the editor's Python debugger shows the output a second time.
    expect(configuration).toMatchObject({ connect: { host: "127.0.0.1" }, redirectOutput: false });

    await client.request("stepIn", { threadId: 1 });
    const entered = await debugpy.stop();
    expect(entered.frames).toMatchObject([{ name: "add_one", line: lineOf('raised = state["n"] + 1') }]);
    expect(await client.values()).toMatchObject({ n: 20 });
    await debugpy.request("continue", { threadId: entered.threadId });
    expect((await client.stopped()).reason).toBe("step");

    await client.request("continue", { threadId: 1 });
    const hit = await debugpy.stop();
    expect(hit.frames).toMatchObject([{ name: "double", line }]);
    expect(await debugpy.request("evaluate", { expression: "doubled", frameId: hit.frames[0]!.id })).toMatchObject({
      result: "42",
    });

    await client.close();
    await debugpy.event("terminated");
    void debugpy.request("disconnect").catch(() => {});
    await once(debugpy.socket, "close");
  });
});
