/** Loads the graph's code again when one of its files is saved. */
import { realpath } from "node:fs/promises";
import path from "node:path";
import * as vscode from "vscode";
import type { SessionState } from "../../protocol/webview/messages";
import type { GraphSession } from "./graph-session";
import { inform, withProgress } from "../notifications";
import type { Sessions } from "./sessions";
import { settings } from "../settings";

/** Save All saves file after file. */
const SETTLE_MS = 100;
const NOTICE_MS = 5000;

function showBriefly(text: string): void {
  vscode.window.setStatusBarMessage(text, NOTICE_MS);
}

export async function reload(session: GraphSession): Promise<void> {
  await withProgress("Reloading the graph", session.request("langgraph/reload", {}));
  showBriefly("$(check) The graph's new code is loaded");
}

export class Reloader {
  /** Its code was saved during a run. */
  private outdated?: GraphSession;
  private timer?: NodeJS.Timeout;
  private reloading: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly sessions: Sessions,
    private readonly attempt: (work: () => unknown) => Promise<unknown>,
  ) {}

  register(): vscode.Disposable[] {
    return [
      vscode.workspace.onDidSaveTextDocument(({ uri }) => this.attempt(() => this.saved(uri))),
      this.sessions.onDidChange((state) => this.attempt(() => this.offerAtStop(state))),
    ];
  }

  private async saved(uri: vscode.Uri): Promise<void> {
    const session = this.sessions.current;
    if (session?.state.phase !== "ready" || uri.scheme !== "file" || !settings.reloadOnSave) return;
    const { files } = await session.request("langgraph/files", {});
    // The file that failed may be one that the loaded code does not import yet.
    const watched = [...files, session.status.reloadError?.source?.path ?? []].flat();
    const saved = await realpath(uri.fsPath);
    if (!watched.some((file) => [saved, uri.fsPath].some((other) => path.relative(file, other) === ""))) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.reloading = this.reloading.then(() => this.reloadWhenStopped(session));
    }, SETTLE_MS);
  }

  private async reloadWhenStopped(session: GraphSession): Promise<void> {
    if (session.state.phase !== "ready") return;
    if (session.status.phase === "running") this.outdated = session;
    // The panel and the Problems view have the cause. A notification at each save would cover the composer.
    else await reload(session).catch(() => showBriefly("$(warning) The graph's new code did not load"));
  }

  private async offerAtStop(state: SessionState): Promise<void> {
    const session = this.outdated;
    if (session !== this.sessions.current || state.phase !== "ready" || state.status.phase === "running") return;
    this.outdated = undefined;
    const wanted = await inform("The graph's code was saved during the run. Reload it?", "Reload");
    if (wanted && session) await reload(session);
  }
}
