/** A store that its reader may not write: a colleague's, a CI artefact, or one on a read-only disk. */
import { execFile } from "node:child_process";
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ROOT, scratchFolder } from "../support/dap";
import { IN_PROCESS } from "../support/in-process";
import { debug } from "../support/language";
import { releasedStore } from "../support/released";

/** Root may write anywhere, unless it gives that right up. */
const WITHIN_PERMISSIONS = process.getuid?.() === 0 ? ["setpriv", "--bounding-set=-dac_override"] : [];

function reader() {
  const [home, temporary] = [scratchFolder(), scratchFolder()];
  const [program, ...start] = [...WITHIN_PERMISSIONS, process.execPath, join(ROOT, "dist/cli.js")];
  const options = { cwd: home, env: { ...process.env, TMPDIR: temporary } };
  const run = (storage: string, ...words: string[]) =>
    new Promise<{ stdout: string; stderr: string }>((resolve) =>
      execFile(program, [...start, ...words, `--storage=${storage}`], options, (_error, stdout, stderr) =>
        resolve({ stdout, stderr }),
      ),
    );
  return { home, temporary, run };
}

function makeReadOnly(storage: string): void {
  for (const name of readdirSync(storage)) chmodSync(join(storage, name), name === "locks" ? 0o555 : 0o444);
  chmodSync(storage, 0o555);
  onTestFinished(() => chmodSync(storage, 0o755));
}

test("is listed, searched, shown and exported, also in format 1, and a change is refused with the cause", async () => {
  const { home, temporary, run } = reader();
  const storage = releasedStore();
  makeReadOnly(storage);
  const before = [readdirSync(storage), readFileSync(join(storage, "store.sqlite"))];
  const thread = ["flows.ts:asksInParallel", "waiting"];
  const [listed, shown, exported, renamed] = await Promise.all([
    run(storage, "threads", "list", "--sizes", "--search=waiting"),
    run(storage, "show", "waiting", `--graph=${thread[0]}`),
    run(storage, "threads", "export", ...thread, "out.json"),
    run(storage, "threads", "rename", ...thread, "mine"),
  ]);
  expect([listed.stdout, shown.stdout, exported.stderr, renamed.stderr]).toEqual([
    expect.stringContaining(thread.join("\t")),
    expect.stringContaining("waiting"),
    "",
    expect.stringContaining(`Cannot write to ${storage}`),
  ]);
  expect(JSON.parse(readFileSync(join(home, "out.json"), "utf8")).thread.id).toBe("waiting");
  expect([
    readdirSync(storage),
    readFileSync(join(storage, "store.sqlite")),
    readdirSync(temporary).filter((name) => name.includes("copy")),
  ]).toEqual([...before, []]);
});

test("is read with its newest steps while its owner has it open", async () => {
  const storage = scratchFolder();
  await debug(IN_PROCESS, "flows:asksInParallel", { n: 0 }, { storage, threadId: "live" });
  makeReadOnly(storage);
  expect((await reader().run(storage, "threads", "list")).stdout).toContain("\tlive\t");
});
