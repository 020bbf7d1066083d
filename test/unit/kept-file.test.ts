/** How a kept file names its project. */
import { readFileSync } from "node:fs";
import { join, parse } from "node:path";
import { expect, test } from "vitest";
import { writeKept } from "../../src/session/replay/kept-file";
import { scratchFolder } from "../support/dap";

test("the way to the project names no folder of a distant part of the machine", async () => {
  const folder = scratchFolder();
  const file = join(folder, "tests/threads/shop/a.thread.json");
  const wayTo = async (project: string) => {
    await writeKept({ graph: "agent.ts:graph", threadId: "a", turns: [] }, project, file);
    return JSON.parse(readFileSync(file, "utf8")).project;
  };
  expect(await wayTo(folder)).toBe("../../..");
  expect(await wayTo(join(folder, "packages/agent"))).toBe("../../../packages/agent");
  expect(await wayTo(join(parse(folder).root, "people/ada/shop"))).toBe("../..");
});
