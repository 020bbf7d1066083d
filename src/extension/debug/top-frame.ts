/** VS Code selects no stack frame that lacks a source, which would leave Variables and Watch empty. This does. */
import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";

/** The adapter numbers its frames from the top. */
export const TOP_FRAME_ID = 1;
/** Nothing says when the workbench has taken in the stack, so selecting is tried until it holds. */
const RETRY_MS = 30;
const MAX_TRIES = 100;

export class TopFrame {
  private attempt = 0;

  constructor(
    private readonly debugSession: vscode.DebugSession,
    private readonly isStopped: () => boolean,
  ) {}

  /** "Navigate to Top of Call Stack" also passes over such frames, so the way leads up from the bottom. */
  async select(): Promise<void> {
    const attempt = ++this.attempt;
    // A stop that preserves the focus leaves the last stop's frame selected, with its old variables.
    let isFresh = false;
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      await delay(RETRY_MS);
      if (attempt !== this.attempt || !this.isStopped()) return;
      const item = vscode.debug.activeStackItem;
      if (item?.session !== this.debugSession) continue;
      const isFrame = isFresh && item instanceof vscode.DebugStackFrame;
      if (isFrame && item.frameId === TOP_FRAME_ID) return;
      await vscode.commands.executeCommand(`workbench.action.debug.callStack${isFrame ? "Up" : "Bottom"}`);
      isFresh = true;
    }
  }
}
