/** Findings on the command line, and in a thread that is shared. */
import { copyFileSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { command } from "../projects/command";
import { ROOT, scratchFolder } from "../support/dap";
import { IN_PROCESS } from "../support/in-process";
import { debug, FIXTURES } from "../support/language";

const KEY = "sk-live-4f9c2b7e81d04a6f93c5";

test("run prints each finding at its line, and an export keeps them without this machine's paths and keys", async () => {
  const [cwd, storage] = [scratchFolder(), scratchFolder()];
  copyFileSync(join(FIXTURES, "mistakes.ts"), join(cwd, "mistakes.ts"));
  symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"), "junction");
  const cli = (...args: string[]) => command(cwd, args, { SHOP_API_KEY: KEY });
  const lines = readFileSync(join(cwd, "mistakes.ts"), "utf8").split("\n");
  const lineOf = (mark: string) => lines.findIndex((line) => line.endsWith(`// ${mark}`)) + 1;

  const input = JSON.stringify({ case: ["misspelt", "swallowModel", "toolCommand", "leave", "retried"] });
  const { code, stdout, stderr } = await cli("run", "mistakes.ts:cases", "--thread=t", "--json", `--input=${input}`);
  const warnings = [...stderr.matchAll(/^mistakes\.ts:(\d+): warning: .* \[(.*)\]$/gm)];
  const expected = [
    [lineOf("resutl"), "unknown-key"],
    [lineOf("misspelt"), "unknown-key"],
    // The mark is the first line within the `catch`.
    [lineOf("swallowModel") - 1, "caught-error"],
    [lineOf("leave"), "goto-and-edge"],
  ];
  const printed = warnings.map(([, line, kind]) => [Number(line), kind] as const).sort(([a], [b]) => a - b);
  expect([code, printed, JSON.parse(stdout).findings.length]).toEqual([0, expected, expected.length]);

  const file = join(scratchFolder(), "t.json");
  await cli("threads", "export", "mistakes.ts:cases", "t", file);
  const text = readFileSync(file, "utf8");
  expect(text).toMatch(/went on after .*400 too long for \$\{SHOP_API_KEY\}, says <project>/);
  for (const secret of [KEY, JSON.stringify(cwd).slice(1, -1)]) expect(text).not.toContain(secret);

  await command(FIXTURES, ["threads", "import", `--storage=${storage}`, file]);
  const client = await debug(IN_PROCESS, "mistakes:cases", undefined, { storage, threadId: "t" });
  const { findings } = await client.request("langgraph/findings");
  const imported = findings.toSorted((a, b) => a.source!.line - b.source!.line);
  const path = join(FIXTURES, "mistakes.ts");
  expect(imported).toMatchObject(expected.map(([line, kind]) => ({ kind, source: { path, line } })));
});
