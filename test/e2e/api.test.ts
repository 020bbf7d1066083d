/** Runs api/suite.ts inside VS Code's extension host, and reports each of its cases as a test. */
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { runTests } from "@vscode/test-electron";
import { build } from "esbuild";
import { expect, inject, test, vi } from "vitest";
import { hasDisplay, root } from "../../scripts/lib/shell.mjs";
import { Editor } from "./support/editor";

const SUITE_TIMEOUT_MS = 600_000;

mkdirSync(path.join(root, ".scratch"), { recursive: true });
const scratch = mkdtempSync(path.join(root, ".scratch", "api-"));
const workspace = mkdtempSync(path.join(scratch, "workspace-"));
const suite = path.join(scratch, "suite.cjs");
const resultFile = path.join(scratch, "results.json");

async function runOnDesktop() {
  // VS Code opens a socket in it, whose path has to be short.
  const profile = mkdtempSync(path.join(tmpdir(), "lgd-"));
  const launchArgs = [workspace, "--disable-extensions", `--user-data-dir=${profile}`];
  try {
    await runTests({ extensionDevelopmentPath: root, extensionTestsPath: suite, launchArgs });
  } finally {
    rmSync(profile, { recursive: true, maxRetries: 10 });
  }
}

async function runInCodeServer() {
  const remote = (file: string) => `vscode-remote://${new URL(inject("editor").url).host}${file}`;
  const payload = Object.entries({ extensionDevelopmentPath: remote(root), extensionTestsPath: remote(suite) });
  const editor = new Editor();
  await editor.connect({ folder: workspace, payload: JSON.stringify(payload) });
  try {
    // No exit code comes back from a browser.
    await vi.waitUntil(() => existsSync(resultFile), { timeout: SUITE_TIMEOUT_MS });
  } finally {
    await editor.closeWindow();
  }
}

async function runSuite(): Promise<[string, string][]> {
  try {
    writeFileSync(path.join(workspace, "package.json"), '{ "type": "module" }');
    await build({
      entryPoints: ["test/e2e/api/suite.ts"],
      outfile: suite,
      bundle: true,
      platform: "node",
      external: ["vscode"],
    });
    await (hasDisplay() ? runOnDesktop() : runInCodeServer());
    return JSON.parse(readFileSync(resultFile, "utf8"));
  } finally {
    rmSync(scratch, { recursive: true, maxRetries: 10 });
  }
}

test.for(await runSuite())("%s", ([, outcome]) => {
  expect(outcome).toBe("passed");
});
