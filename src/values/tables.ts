/** The sizes and cells of arrays and tables, whether their cells are packed or listed. */
import type { Value } from "../protocol/values";
import { contentOf, fieldsOf, isTagged } from "./forms";
import { isPacked, packedItem } from "./packed";

/** 0 for what is no inline list. */
export function lengthOf(value: Value): number {
  const content = contentOf(value);
  return isPacked(content) ? content.shape[0]! : Array.isArray(content) ? content.length : 0;
}

export function memberAt(value: Value, index: number): Value {
  if (index >= lengthOf(value)) return null;
  const content = contentOf(value);
  return isPacked(content) ? packedItem(content, index) : (content as Value[])[index]!;
}

/** Its length in each dimension. Nothing for a value that is no array or table. */
export function shapeOf(value: Value): number[] | undefined {
  if (!isTagged(value)) return undefined;
  const { $lg, fields = {} } = value;
  if ($lg === "series") return [lengthOf(fields.values ?? null)];
  if ($lg === "dataframe") {
    const columns = Object.values(fieldsOf(fields.columns) ?? {});
    return [lengthOf(columns[0] ?? fields.index ?? null), columns.length];
  }
  return ["ndarray", "packed", "numbers"].includes($lg) ? dimensionsOf(contentOf(value)) : undefined;
}

function dimensionsOf(content: Value): number[] {
  if (isPacked(content)) return content.shape;
  return Array.isArray(content) ? [content.length, ...dimensionsOf(content[0] ?? null)] : [];
}

/** An array of more than two dimensions is a list of tables. */
export function tableShape(value: Value): number[] | undefined {
  const shape = shapeOf(value);
  return shape && [1, 2].includes(shape.length) && !shape.includes(0) ? shape : undefined;
}
