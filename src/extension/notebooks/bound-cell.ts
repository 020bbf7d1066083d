/** The cell of a graph that was launched as `name@N`. It is followed past its session's end, for Run Again. */
import { cellAfterEdit } from "../../project/bindings";
import { errors } from "../errors";
import { codeCells, notebookAt, openNotebook, pythonOf } from "./cells";

export class BoundCell {
  private seenAmong?: string[];

  constructor(
    private readonly file: string,
    private readonly name: string,
    /** As last seen. */
    public cell: number,
  ) {}

  /** False if the cell was there and is gone. */
  follow(): boolean {
    const notebook = notebookAt(this.file);
    if (!notebook) return true;
    const texts = codeCells(notebook).map(pythonOf);
    const moved = cellAfterEdit(this.seenAmong ?? texts, texts, { name: this.name, cell: this.cell });
    if (moved === undefined) return this.seenAmong === undefined;
    this.cell = moved;
    this.seenAmong = texts;
    return true;
  }

  /** Throws if it is gone, since its number may by now be that of another graph. */
  async find(): Promise<number> {
    await openNotebook(this.file);
    if (!this.follow()) throw errors.cellGone(this.name);
    return this.cell;
  }
}
