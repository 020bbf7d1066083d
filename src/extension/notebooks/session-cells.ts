/** A session's notebook: tells the adapter of unsaved cells, and knows which cell each of its numbers means. */
import { isDeepStrictEqual } from "node:util";
import type { DebugProtocol } from "@vscode/debugprotocol";
import type * as vscode from "vscode";
import type { CodeState } from "../../protocol/client/views";
import type { SourceLocation } from "../../protocol/graph";
import { cellSource, codeCells, notebookAt, pythonOf } from "./cells";

interface Snapshot {
  uris: vscode.Uri[];
  texts: string[];
}

export class SessionCells {
  private unsaved?: string[];
  private latest?: Snapshot;
  /** As of the last load that began, and of the last that worked. Cells may have been inserted since. */
  private tried?: Snapshot;
  private loaded?: Snapshot;
  private code: CodeState = "loading";

  constructor(
    readonly file: string,
    /** With no cells, the file counts again. */
    private readonly tell: (cells: string[] | undefined) => void,
  ) {}

  /** Called before each request, so that none acts on other cells than those on screen. */
  sync(): void {
    const notebook = notebookAt(this.file);
    const cells = notebook && codeCells(notebook);
    this.latest = cells && { uris: cells.map(({ uri }) => uri), texts: cells.map(pythonOf) };
    this.tried ??= this.latest;
    // A cell that was cut and pasted back is another document with the same code, for which nothing is loaded.
    if (this.latest && isDeepStrictEqual(this.latest.texts, this.loaded?.texts)) this.loaded = this.latest;
    // With no Python in it, the file says best what is wrong.
    const unsaved = notebook?.isDirty && this.latest?.texts.some(Boolean) ? this.latest.texts : undefined;
    if (isDeepStrictEqual(unsaved, this.unsaved)) return;
    this.unsaved = unsaved;
    this.tell(unsaved);
  }

  follow(code: CodeState): void {
    if (code === "loading" && this.code !== "loading") this.tried = this.latest;
    if (this.code === "loading" && code !== "loading" && code !== "failed") this.loaded = this.tried;
    this.code = code;
  }

  /** The cells in the order in which the runner, or the load that failed, has counted them. */
  counted(by: "loaded" | "tried"): vscode.Uri[] {
    const notebook = notebookAt(this.file);
    return this[by]?.uris ?? (notebook ? codeCells(notebook).map(({ uri }) => uri) : []);
  }

  /** The adapter's frames point into the notebook's JSON, and have the cell on the side. */
  inCell(frame: DebugProtocol.StackFrame): DebugProtocol.StackFrame {
    const { cell, line, column = 1 } = (frame.source?.adapterData ?? {}) as Partial<SourceLocation>;
    if (cell === undefined || line === undefined) return frame;
    const uri = this.counted("loaded")[cell - 1];
    return { ...frame, line, column, source: uri && cellSource(uri, this.file, cell) };
  }
}
