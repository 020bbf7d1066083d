/** A runtime that cannot start says why at once, and an odd machine is no reason not to. */
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { CLI, scratchFolder } from "../support/dap";
import { FIXTURES, FRESH_LANGUAGES } from "../support/languages";

function run(graph: string, flags: string[], env: object = {}) {
  const args = [CLI, "run", graph, "--input", "{}", "--cwd", FIXTURES, "--storage", scratchFolder(), ...flags];
  return spawnSync(process.execPath, args, { env: { ...process.env, ...env }, encoding: "utf8", timeout: 60_000 });
}

test("the cause is named, and the command ends", () => {
  const folder = scratchFolder();
  const file = (name: string, text: string) => (
    writeFileSync(join(folder, name), text, { mode: 0o755 }),
    join(folder, name)
  );
  const oldNode = file("old", '#!/bin/sh\n[ "$1" = --version ] && echo v16.20.2\n');
  const failures: [string[], object, RegExp][] = [
    [["--env-file", file(".env", `CERTIFICATES=${"x".repeat(2_000_000)}`)], {}, /longest variable is CERTIFICATES/],
    [["--runtime", file("node.bat", "@echo off\r\nnode.exe %*\r\n")], {}, /node\.bat .*--runtime/],
    [["--runtime", file("shim", "#!/no/such/shell\n")], {}, /Cannot start .*shim/],
    [["--runtime", oldNode], {}, /old is Node 16\.20\.2, and this graph needs Node 20\.6 or later.*--runtime/],
    [[], { PATH: dirname(file("node", "#!/bin/sh\nexit 3\n")) }, /node \(the first on PATH\) exited with code 3/],
    [[], { TMPDIR: "/no/such/folder" }, /Set TMPDIR/],
  ];
  for (const [flags, env, message] of failures) {
    expect(run("flows.ts:line", flags, env)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  }
});

test.each(FRESH_LANGUAGES)(
  "$name runs with a temporary folder whose path is too long for a socket",
  ({ extension, launch }) => {
    const TMPDIR = join(scratchFolder(), "long".repeat(30));
    mkdirSync(TMPDIR);
    const flags = launch.runtimeExecutable ? ["--runtime", launch.runtimeExecutable] : [];
    expect(run(`flows.${extension}:line`, flags, { TMPDIR })).toMatchObject({ status: 0 });
  },
);
