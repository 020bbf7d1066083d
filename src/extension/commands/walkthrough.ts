/** Opens the extension's walkthrough. */
import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";

const RETRY_MS = 250;
const MAX_TRIES = 20;

/** VS Code reads the extensions' walkthroughs only once one is asked for, and meanwhile opens its own. */
export async function openWalkthrough({ id, packageJSON }: vscode.Extension<unknown>): Promise<void> {
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    await vscode.commands.executeCommand("workbench.action.openWalkthrough", `${id}#getStarted`);
    await delay(RETRY_MS);
    // A walkthrough's tab has no input. One that has is where the user has gone meanwhile.
    const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
    if (tab?.label.includes(packageJSON.displayName) || (tries > 0 && tab?.input)) return;
  }
}
