/** A session's notebook: tells the adapter of unsaved cells, and knows which cell each of its numbers means. */
import { isDeepStrictEqual } from "node:util";
import type { DebugProtocol } from "@vscode/debugprotocol";
import type * as vscode from "vscode";
import type { Binding } from "../../project/bindings";
import type { CodeState } from "../../protocol/client/status";
import type { SourceLocation } from "../../protocol/graph";
import { BoundCell } from "./bound-cell";
import { cellSource, codeCells, notebookAt, pythonOf } from "./cells";

interface Snapshot {
  uris: vscode.Uri[];
  texts: string[];
}

type Place = Partial<Pick<SourceLocation, "cell" | "line" | "column">>;

export class SessionCells {
  readonly file: string;
  /** For a graph that was launched as `name@N`. */
  readonly binding?: BoundCell;
  private unsaved?: string[];
  private latest?: Snapshot;
  /** As of the last load that began, and of the last that worked. Cells may have been inserted since. */
  private tried?: Snapshot;
  private loaded?: Snapshot;
  /** The last error's place keeps its number when cells are inserted to mend it. */
  private thrown?: Place & { uri?: vscode.Uri };
  private code: CodeState = "loading";

  constructor(
    { file, name, cell }: Binding & { file: string },
    /** With no cells, the file counts again. */
    private readonly tell: (unsaved: { path: string; cells?: string[] }) => void,
  ) {
    this.file = file;
    if (cell !== undefined) this.binding = new BoundCell(file, name, cell);
  }

  /** Called before each request, so that none acts on other cells than those on screen. */
  sync(): void {
    const notebook = notebookAt(this.file);
    const cells = notebook && codeCells(notebook);
    this.latest = cells && { uris: cells.map(({ uri }) => uri), texts: cells.map(pythonOf) };
    this.tried ??= this.latest;
    this.binding?.follow();
    // A cell that was cut and pasted back is another document with the same code, for which nothing is loaded.
    if (this.latest && isDeepStrictEqual(this.latest.texts, this.loaded?.texts)) this.loaded = this.latest;
    // With no Python in it, the file says best what is wrong.
    const unsaved = notebook?.isDirty && this.latest?.texts.some(Boolean) ? this.latest.texts : undefined;
    if (isDeepStrictEqual(unsaved, this.unsaved)) return;
    this.unsaved = unsaved;
    this.tell({ path: this.file, cells: unsaved });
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

  uriOf({ cell = 0, line }: Place, by: "loaded" | "tried" = "loaded"): vscode.Uri | undefined {
    const isThrown = by === "loaded" && this.thrown?.cell === cell && this.thrown.line === line;
    return isThrown ? this.thrown?.uri : this.counted(by)[cell - 1];
  }

  /** The only output that has a source is a run's error. */
  takeOutput(output: DebugProtocol.OutputEvent["body"]): DebugProtocol.OutputEvent["body"] {
    const place: Place | undefined = output.source?.adapterData;
    if (place?.cell) this.thrown = { ...place, uri: this.counted("loaded")[place.cell - 1] };
    return this.inCell(output);
  }

  /** The adapter's frames and output point into the notebook's JSON, and have the cell on the side. */
  inCell<Placed extends { source?: DebugProtocol.Source }>(placed: Placed): Placed {
    const { cell, line, column = 1 } = (placed.source?.adapterData ?? {}) as Place;
    if (cell === undefined || line === undefined) return placed;
    const uri = this.uriOf({ cell, line });
    return { ...placed, line, column, source: uri && cellSource(uri, this.file, cell) };
  }
}
