/** Opens the extension's walkthrough. */
import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";

const WAS_OPENED = "walkthroughWasOpened";
const LOOK_MS = 100;
const MAX_LOOKS = 80;

const { executeCommand } = vscode.commands;

/** Unticking a step makes VS Code read the extensions' walkthroughs, and fails until it has. */
async function waitUntilKnown(step: string): Promise<void> {
  for (let looks = 0; looks < MAX_LOOKS; looks++) {
    try {
      return await executeCommand("welcome.markStepIncomplete", step);
    } catch {
      await delay(LOOK_MS);
    }
  }
}

/** In a new profile, VS Code opens its own walkthrough in place of one that it has not read yet. */
export async function openWalkthrough({ extension, globalState }: vscode.ExtensionContext): Promise<void> {
  const walkthrough = `${extension.id}#getStarted`;
  if (!globalState.get(WAS_OPENED)) {
    await waitUntilKnown(`${walkthrough}#${extension.packageJSON.contributes.walkthroughs[0].steps[0].id}`);
    await globalState.update(WAS_OPENED, true);
  }
  await executeCommand("workbench.action.openWalkthrough", walkthrough);
}
