/** An array, a series or a data frame as rows and columns. Only the cells in view are read. */
import type { TableView, ValuePath } from "../../protocol/client/views";
import { UserError } from "../../protocol/errors";
import type { Tagged, Value } from "../../protocol/values";
import type { Values } from "../../store/values";
import { fieldsOf, isTagged } from "../../values/forms";
import { memberAt, tableShape } from "../../values/tables";
import { numbersIn, paged, pathText, previewOf, type Page } from "./tree";

const CELL_LENGTH = 80;

interface Column {
  name: string;
  type?: string;
  cell(row: number): Value;
  /** From the table's own value. */
  path(row: number): ValuePath;
}

export interface TablePage {
  path: ValuePath;
  rows: Page;
  columns: Page;
}

export function tableOf(values: Values, value: Value, asked: TablePage): TableView {
  const shape = tableShape(value);
  if (!shape) throw new UserError("not-a-table", `${pathText(asked.path)} is no array or table. Ask for its children.`);
  const [totalRows = 0, totalColumns = 1] = shape;
  const columns = columnsOf(value as Tagged, shape, asked.columns);
  const text = (cell: Value): string => previewOf(values, cell, CELL_LENGTH);
  const index = fieldsOf(value)?.index;
  const levels = isTagged(index) && index.$lg === "multi-index" ? (index.value as Value[]) : index ? [index] : [];
  const labelOf = (row: number): string =>
    levels
      .map((level) => memberAt(level, row))
      .map((label) => (typeof label === "string" ? label.slice(0, CELL_LENGTH) : text(label)))
      .join(", ") || String(row);
  return {
    totalRows,
    totalColumns,
    columns: columns.map(({ name, type }) => ({ name, type })),
    rows: numbersIn(totalRows, asked.rows).map((row) => ({
      label: labelOf(row),
      cells: columns.map(({ cell, path }) => ({ text: text(cell(row)), path: [...asked.path, ...path(row)] })),
    })),
  };
}

function columnsOf(table: Tagged, [, width]: number[], page: Page): Column[] {
  const flat = (name: string, cells: Value, ...above: ValuePath): Column => ({
    name,
    type: isTagged(cells) ? cells.cells : undefined,
    cell: (row) => memberAt(cells, row),
    path: (row) => [...above, row],
  });
  if (table.$lg === "series") return [flat("values", table.fields!.values!, "values")];
  if (table.$lg === "dataframe") {
    const named = Object.entries(fieldsOf(table.fields!.columns) ?? {});
    return paged(named, page).map(([name, cells]) => flat(name, cells, "columns", name));
  }
  if (width === undefined) return [flat("value", table)];
  return numbersIn(width, page).map((column) => ({
    name: String(column),
    cell: (row) => memberAt(memberAt(table, row), column),
    path: (row) => [row, column],
  }));
}
