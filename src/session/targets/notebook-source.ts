/** A notebook's code as it is now: an editor's unsaved cells, else the file's. */
import { existsSync, realpathSync } from "node:fs";
import { bindingOf, cellAfterEdit, mayBind } from "../../project/bindings";
import { graphsInNotebook } from "../../project/discovery";
import { absolute, untilChanged } from "../../project/files";
import { cellText, readNotebook } from "../../project/notebook";
import type { Project } from "../../project/resolve";
import { UserError } from "../../protocol/errors";
import type { RunnerParams } from "../../protocol/runner/methods";
import { targetErrors } from "./errors";

export type LoadSource = Pick<RunnerParams<"load">, "exportName" | "notebook">;

export class NotebookSource {
  private readonly unsaved = new Map<string, string[]>();
  /** Outputs make a file large, and it is looked at before every step. */
  private readonly saved = untilChanged(readNotebook);
  /** Where the binding that `spec` named at the launch was last seen. */
  private followed?: { spec: string; cells: string[]; cell: number };

  /** Without `cells`, the file counts again. */
  setUnsaved(path: string, cells: string[] | undefined): void {
    if (cells) this.unsaved.set(keyOf(path), cells.map(cellText));
    else this.unsaved.delete(keyOf(path));
  }

  /** What a runner is to load. Throws a `UserError` for a damaged file, or a binding that is not there. */
  forLoad({ file, exportName }: Project, movedTo?: number): LoadSource {
    const cells = this.unsaved.get(keyOf(file)) ?? this.saved(file);
    const { name, cell: launched } = bindingOf(exportName ?? "");
    if (launched === undefined) return { exportName, notebook: { cells } };
    const named = movedTo ?? launched;

    const spec = `${file}:${exportName}`;
    const last = this.followed?.spec === spec ? this.followed : undefined;
    const graphs = (): string[] => graphsInNotebook(file, cells).map((graph) => graph.exportName!);
    if (!last && !mayBind(cells[named - 1] ?? "", name)) {
      throw targetErrors.noBinding(file, { name, cell: named }, cells.length, graphs());
    }
    const cell = last ? cellAfterEdit(last.cells, cells, { name, cell: last.cell }) : named;
    if (cell === undefined) throw targetErrors.bindingGone(file, { name, cell: last!.cell }, graphs());
    this.followed = { spec, cells, cell };
    return { exportName: name, notebook: { cells, cell } };
  }

  /** Nothing where `forLoad` would refuse. */
  current(project: Project): LoadSource["notebook"] {
    try {
      return this.forLoad(project).notebook;
    } catch (error) {
      if (error instanceof UserError) return undefined;
      throw error;
    }
  }
}

/** The same through a link, and in another letter case where the disk ignores that. */
function keyOf(path: string): string {
  const file = absolute(".", path);
  return existsSync(file) ? realpathSync.native(file) : file;
}
