/** Opens the extension's walkthrough. */
import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";

const LOOK_MS = 200;
const MAX_LOOKS = 10;

/** In a new profile the first request opens VS Code's own walkthrough, which shows in the tab's label. */
export async function openWalkthrough({ id, packageJSON }: vscode.Extension<unknown>): Promise<void> {
  const open = (): Thenable<unknown> =>
    vscode.commands.executeCommand("workbench.action.openWalkthrough", `${id}#getStarted`);
  await open();
  for (let looks = 0; looks < MAX_LOOKS; looks++) {
    await delay(LOOK_MS);
    const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
    // A walkthrough's tab has no input, and is called "Welcome" or "Walkthrough: NAME".
    if (!tab || tab.input || !tab.label.includes(":") || tab.label.includes(packageJSON.displayName)) continue;
    await vscode.window.tabGroups.close(tab);
    return void (await open());
  }
}
