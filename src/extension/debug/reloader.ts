/** Tells the adapter of each save. It knows which files are the graph's, and whether they have changed. */
import * as vscode from "vscode";
import { withProgress } from "../notifications";
import { settings } from "../settings";
import type { GraphSession } from "./graph-session";
import type { Sessions } from "./sessions";

/** Save All saves file after file. */
const SETTLE_MS = 100;
const NOTICE_MS = 5000;

function showBriefly(text: string): void {
  vscode.window.setStatusBarMessage(text, NOTICE_MS);
}

export async function reload(session: GraphSession, { ifChanged = false } = {}): Promise<void> {
  const { reloaded } = await withProgress("Reloading the graph", session.request("langgraph/reload", { ifChanged }));
  if (reloaded) showBriefly("$(check) The graph's new code is loaded");
}

export async function reloadIfChanged(session: GraphSession | undefined): Promise<void> {
  // An application runs the code that it has loaded, until it or its watcher starts it again.
  if (session?.state.phase !== "ready" || session.status.application) return;
  await reload(session, { ifChanged: true }).catch(() => {
    // The panel and the Problems view have the cause. A notification at each save would cover the composer.
    if (!session.isWriting) showBriefly("$(warning) The graph's new code did not load");
  });
}

export function reloadOnSave(sessions: Sessions): vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;
  return vscode.workspace.onDidSaveTextDocument(({ uri }) => {
    if (uri.scheme !== "file" || !settings.reloadOnSave) return;
    clearTimeout(timer);
    timer = setTimeout(() => void reloadIfChanged(sessions.current), SETTLE_MS);
  });
}
