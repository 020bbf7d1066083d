/** An array, a series, a data frame or a list of records as rows and columns. Only the cells in view are read. */
import type { TableView, ValuePath } from "../../protocol/client/views";
import { UserError } from "../../protocol/errors";
import type { Tagged, Value } from "../../protocol/values";
import type { Values } from "../../store/values";
import { fieldsOf, isTagged } from "../../values/forms";
import { memberAt, tableShape } from "../../values/tables";
import { cellAt, columnPaths, recordsOf, type Records } from "./records";
import { numbersIn, paged, pathText, previewOf, type Page } from "./tree";

const CELL_LENGTH = 80;
const FIELD_LENGTH = 300;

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
  const records = shape ? undefined : recordsOf(values, value);
  if (records) return recordTable(values, records, columnPaths(value as object, records), asked);
  if (!shape) {
    const message = `${pathText(asked.path)} is no array, table or list of records. Ask for its children.`;
    throw new UserError("not-a-table", message);
  }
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

function recordTable(values: Values, records: Records, paths: ValuePath[], asked: TablePage): TableView {
  const columns = paged(paths, asked.columns);
  return {
    totalRows: records.length,
    totalColumns: paths.length,
    columns: columns.map((path) => ({ name: path.join(".") || "(item)" })),
    rows: numbersIn(records.length, asked.rows).map((row) => ({
      label: String(row),
      cells: columns.map((below) => {
        const cell = cellAt(records.at(row), below);
        const path = [...asked.path, row, ...below];
        return cell === undefined
          ? { text: "", path, missing: true }
          : { text: previewOf(values, cell, FIELD_LENGTH), path };
      }),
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
