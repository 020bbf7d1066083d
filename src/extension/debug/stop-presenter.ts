/**
 * Decides how a stop shows in the text editors. VS Code moves the focus and the caret to any top frame that has a
 * source, so frames keep theirs only right after one of VS Code's own commands. Any other stop only marks its line.
 */
import type { DebugProtocol } from "@vscode/debugprotocol";
import * as vscode from "vscode";
import { CELL_SCHEME } from "../notebooks/cells";
import { revealPlace } from "../places";

/** After this, the user may be typing anywhere, also where an extension cannot see it, as in a terminal. */
const JUST_ASKED_MS = 1000;

/** What the presenter needs to know of the editor groups. */
export interface Layout {
  /** The diagram's tab is the active one. */
  readonly isActive: boolean;
  /** Whether a file that VS Code opens by itself would leave the diagram in view. */
  hasRoomForSource(): boolean;
  /** The column of the group beside the diagram's own. */
  columnBeside(): vscode.ViewColumn | undefined;
}

export class StopPresenter implements vscode.Disposable {
  private readonly marker = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.stackFrameHighlightBackground"),
  });
  private readonly listeners = [
    vscode.window.onDidChangeTextEditorSelection(({ kind }) => {
      const { Keyboard, Mouse } = vscode.TextEditorSelectionChangeKind;
      if (kind === Keyboard || kind === Mouse) this.askedAt = -Infinity;
    }),
    vscode.window.onDidChangeVisibleTextEditors(() => this.paint()),
  ];
  private askedAt = -Infinity;
  private stop?: { keepsSources: boolean; mayReveal: boolean };
  private marked?: vscode.Location;

  constructor(private readonly layout: Layout) {}

  /** One of VS Code's own commands that lead to a stop has been given. */
  asked(): void {
    this.askedAt = performance.now();
  }

  stopped({ preserveFocusHint }: DebugProtocol.StoppedEvent["body"]): void {
    const isJustAsked = !preserveFocusHint && performance.now() - this.askedAt < JUST_ASKED_MS;
    const keepsSources = isJustAsked && !this.layout.isActive && this.layout.hasRoomForSource();
    this.stop = { keepsSources, mayReveal: !preserveFocusHint };
    this.askedAt = -Infinity;
    this.mark(undefined);
  }

  continued(): void {
    this.stop = undefined;
    this.mark(undefined);
  }

  /** The frames as VS Code may have them. `top` is the stack's first, if it is among them. */
  present(frames: DebugProtocol.StackFrame[], top?: DebugProtocol.StackFrame): DebugProtocol.StackFrame[] {
    if (this.stop?.keepsSources) return frames;
    if (this.stop && top?.source?.path && !this.marked) {
      const { path } = top.source;
      const uri = path.startsWith(`${CELL_SCHEME}:`) ? vscode.Uri.parse(path) : vscode.Uri.file(path);
      const place = new vscode.Location(uri, new vscode.Position(top.line - 1, 0));
      this.mark(place);
      // The file may be gone, and the diagram shows the stop anyway.
      if (this.stop.mayReveal) this.revealBesideDiagram(place).catch(() => undefined);
    }
    return frames.map((frame) => ({ ...frame, source: undefined }));
  }

  dispose(): void {
    for (const part of [this.marker, ...this.listeners]) part.dispose();
  }

  /** Only while the user works in the diagram, so that no text that they are in is replaced or scrolled. */
  private async revealBesideDiagram(place: vscode.Location): Promise<void> {
    await vscode.workspace.openTextDocument(place.uri);
    const viewColumn = this.layout.columnBeside();
    if (this.layout.isActive && viewColumn !== undefined) await revealPlace(place, viewColumn);
  }

  private mark(place: vscode.Location | undefined): void {
    this.marked = place;
    this.paint();
  }

  private paint(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const isHere = editor.document.uri.toString() === this.marked?.uri.toString();
      editor.setDecorations(this.marker, isHere && this.marked ? [this.marked.range] : []);
    }
  }
}
