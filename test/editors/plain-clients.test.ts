/** What an editor gets that has line breakpoints, variables and a console, and none of the extension. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { DebugProtocol } from "@vscode/debugprotocol";
import { expect, test } from "vitest";
import { startDebugger } from "../support/dap";
import { attributesFor, FIXTURES, LANGUAGES } from "../support/languages";

test.each(LANGUAGES)("a line breakpoint in $name stops before the nodes of its function", async (language) => {
  const path = join(FIXTURES, `traps.${language.extension}`);
  const lines = readFileSync(path, "utf8").split("\n");
  const lineOf = (text: RegExp) => lines.findIndex((line) => text.test(line)) + 1;
  const [inOuter, inBoth] = [lineOf(/inner\.invoke/), lineOf(/log"?: \[entry\]/)];
  const client = startDebugger();
  const set = async (...breakpoints: DebugProtocol.SourceBreakpoint[]) =>
    (await client.request("setBreakpoints", { source: { path }, breakpoints })).breakpoints;

  const attributes = attributesFor(language, "traps:calledSubgraph", { input: {}, stopOnEntry: false });
  const stop = await client.launch(attributes, () => set({ line: inBoth }));
  expect(stop).toMatchObject({ reason: "breakpoint", hitBreakpointIds: [1] });
  expect(client.printed()).toEqual(["sent"]);
  expect(client.bodies("breakpoint").at(-1)).toMatchObject({ breakpoint: { id: 1, verified: true, line: inBoth } });
  expect(await client.where("continue")).toBe("breakpoint second < outer");

  expect(await set({ line: inOuter, condition: "state['n'] == 2" }, { line: inOuter + 2 })).toMatchObject([
    { verified: true, line: inOuter, message: "It stops before outer." },
    { verified: false, line: inOuter + 2, message: expect.stringContaining("only a line in a node's function") },
  ]);
  expect(await client.newThread({ n: 1 }, false)).toBe("end");
  expect(await client.newThread({ n: 2 }, false)).toBe("breakpoint");

  const debuggers = [{ fileEndings: [`.${language.extension}`], installed: true, hasBreakpoints: false }];
  await client.request("langgraph/lineDebuggers", { debuggers });
  expect(await client.newThread({ n: 2 }, false)).toBe("end");
});
