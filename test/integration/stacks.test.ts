import { expect, test } from "vitest";
import { debug, TYPESCRIPT } from "../support/language";

test("an error's stack has the user's lines, none of the runner's, and Node's own limit", async () => {
  const client = await debug(TYPESCRIPT, "tool-error:graph", {}, { stopOnEntry: false });
  const { stacks, limit } = await client.values();
  expect(limit).toBe(10);
  expect(stacks).toEqual([expect.stringContaining("tool-error.ts:10:"), expect.stringContaining("tool-error.ts:6:")]);
  expect(String(stacks)).not.toMatch(/dist[\\/]runner/);
});
