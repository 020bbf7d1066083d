/** VS Code selects no stack frame that lacks a source, which would leave Variables and Watch empty. This does. */
import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import type { GraphSession } from "./graph-session";

/** Nothing says when the workbench has taken in the stack, so selecting is tried until it holds. */
const RETRY_DELAYS_MS = [10, 20, 40, 80, 160, 320, 640, 1280];

export class TopFrame {
  private attempt = 0;

  constructor(private readonly session: GraphSession) {}

  async select(): Promise<void> {
    const attempt = ++this.attempt;
    for (const wait of RETRY_DELAYS_MS) {
      await delay(wait);
      const { state, debugSession } = this.session;
      if (attempt !== this.attempt || (state.phase === "ready" && state.status.phase === "running")) return;
      const item = vscode.debug.activeStackItem;
      if (item?.session !== debugSession) continue;
      if (item instanceof vscode.DebugStackFrame) return;
      await vscode.commands.executeCommand("workbench.action.debug.callStackTop");
    }
  }
}
