/** The text of a notebook, as Jupyter writes it. */

/** A text is a code cell. */
export function notebookOf(cells: (string | object)[], metadata: object = {}): string {
  const cellOf = (cell: string | object): object =>
    typeof cell === "string"
      ? { cell_type: "code", execution_count: null, metadata: {}, outputs: [], source: cell.split(/(?<=\n)/) }
      : cell;
  return JSON.stringify({ cells: cells.map(cellOf), metadata, nbformat: 4, nbformat_minor: 4 }, null, 1);
}

export const MARKDOWN = { cell_type: "markdown", metadata: {}, source: ["# A title"] };
