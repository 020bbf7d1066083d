/** Opens the extension's walkthrough. */
import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";

const RETRY_MS = 250;
const MAX_TRIES = 20;

/** VS Code reads the extensions' walkthroughs only once one is asked for, and meanwhile opens its own. */
export async function openWalkthrough({ id, packageJSON }: vscode.Extension<unknown>): Promise<void> {
  const open = (): Thenable<unknown> =>
    vscode.commands.executeCommand("workbench.action.openWalkthrough", `${id}#getStarted`);
  await open();
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    await delay(RETRY_MS);
    const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
    if (tab?.label.includes(packageJSON.displayName)) return;
    // A walkthrough's tab has no input. It keeps its first label, so it is not used again.
    if (!tab || tab.input) continue;
    await vscode.window.tabGroups.close(tab);
    await open();
  }
}
