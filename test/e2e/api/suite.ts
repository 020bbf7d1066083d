/** The entry that VS Code runs as `extensionTestsPath`. It writes each case's outcome to a file beside its bundle. */
import assert from "node:assert/strict";
import { renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import * as vscode from "vscode";
import { cases } from "./cases";
import { eventually, executeCommand, sessions } from "./helpers";

async function cleanUp() {
  if (sessions.size > 0) await vscode.debug.stopDebugging([...sessions][0]);
  await eventually(() => assert.equal(sessions.size, 0));
  vscode.debug.removeBreakpoints(vscode.debug.breakpoints);
  await executeCommand("workbench.action.revertAndCloseActiveEditor");
  await executeCommand("workbench.action.closeAllGroups");
}

export async function run() {
  const outcomes: [string, string][] = [];
  for (const [name, body] of Object.entries(cases)) {
    const outcome = await body()
      .finally(cleanUp)
      .then(
        () => "passed",
        (error) => String(error?.stack ?? error),
      );
    outcomes.push([name, outcome]);
  }
  const draft = path.join(__dirname, "results.draft");
  writeFileSync(draft, JSON.stringify(outcomes));
  renameSync(draft, path.join(__dirname, "results.json"));
}
