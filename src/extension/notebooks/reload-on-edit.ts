/** Reloads a notebook's graph after a pause in the typing. Code that fails is reported once the user leaves its cell. */
import * as vscode from "vscode";
import type { GraphSession } from "../debug/graph-session";
import { reloadIfChanged } from "../debug/reloader";
import type { Sessions } from "../debug/sessions";
import { settings } from "../settings";
import { notebookAt } from "./cells";

const PAUSE_MS = 1500;

export class ReloadOnEdit {
  private due?: NodeJS.Timeout;
  private writing?: { session: GraphSession; cell: vscode.TextDocument };

  constructor(private readonly sessions: Sessions) {}

  register(): vscode.Disposable[] {
    return [
      vscode.workspace.onDidChangeNotebookDocument((change) => this.changed(change)),
      vscode.window.onDidChangeActiveTextEditor((editor) => editor?.document !== this.writing?.cell && this.finish()),
      vscode.workspace.onWillSaveNotebookDocument(
        ({ reason }) => reason === vscode.TextDocumentSaveReason.Manual && this.finish(),
      ),
      new vscode.Disposable(() => clearTimeout(this.due)),
    ];
  }

  private changed({ notebook, contentChanges, cellChanges }: vscode.NotebookDocumentChangeEvent): void {
    const session = this.sessions.current;
    if (!session?.isLive || !session.cells || notebook !== notebookAt(session.cells.file)) return;
    // Running a cell changes its outputs and no code.
    if (contentChanges.length === 0 && !cellChanges.some(({ document }) => document)) return;
    if (!settings.reloadOnSave) return;
    const cell = vscode.window.activeTextEditor?.document;
    if (cell && cellChanges.some(({ document }) => document === cell)) {
      this.writing = { session, cell };
      session.setWriting(true);
    }
    clearTimeout(this.due);
    this.due = setTimeout(() => this.reload(), PAUSE_MS);
  }

  private reload(): void {
    clearTimeout(this.due);
    this.due = undefined;
    const session = this.sessions.current;
    if (session?.state.phase === "loading") this.due = setTimeout(() => this.reload(), PAUSE_MS);
    else void reloadIfChanged(session);
  }

  private finish(): void {
    if (!this.writing) return;
    const { session } = this.writing;
    this.writing = undefined;
    if (this.due) this.reload();
    session.setWriting(false);
  }
}
