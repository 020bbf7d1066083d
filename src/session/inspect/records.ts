/** A list of records, such as dicts, models or documents, read as rows with named columns. */
import type { ValuePath } from "../../protocol/client/views";
import type { Fields, Value } from "../../protocol/values";
import type { Values } from "../../store/values";
import { listItems } from "../../values/blobs";
import { contentOf, fieldsOf, isAbsent, isListNode } from "../../values/forms";
import { shapeOf } from "../../values/tables";
import { messageType } from "../conversation";

export interface Records {
  length: number;
  at(row: number): Value;
}

/** So many items at each end decide, so that a long list is not read for it. */
const SAMPLED = 4;

function recordFields(value: Value): Fields | undefined {
  return shapeOf(value) ? undefined : fieldsOf(value);
}

function itemsOf(values: Values, value: Value): Records | undefined {
  const list = contentOf(value);
  if (Array.isArray(list)) return { length: list.length, at: (row) => list[row]! };
  if (!isListNode(list)) return undefined;
  const hashes = listItems(list, values.read);
  return { length: hashes.length, at: (row) => values.read(hashes[row]!) };
}

/** Nothing for messages and their content blocks, which read better as they are. */
export function recordsOf(values: Values, value: Value): Records | undefined {
  const items = itemsOf(values, value);
  if (!items?.length) return undefined;
  const ends = Array.from({ length: Math.min(SAMPLED, items.length) }, (_, at) => [at, items.length - 1 - at]);
  const sample = [...new Set(ends.flat())].map(items.at);
  const isText = (item: Value): boolean => fieldsOf(item)?.type === "text" && "text" in fieldsOf(item)!;
  if (sample.some((item) => messageType(item) !== undefined || isText(item))) return undefined;
  const records = sample.filter((item) => Object.keys(recordFields(item) ?? {}).length > 0);
  return records.length * 2 > sample.length ? items : undefined;
}

/** By the parsed list, so that turning a page reads only that page. */
const known = new WeakMap<object, ValuePath[]>();

/** The path of each column within a record, in the order first met. The empty path is for items that are no record. */
export function columnPaths(list: object, records: Records): ValuePath[] {
  let paths = known.get(list);
  if (!paths) {
    const found = new Map<string, ValuePath>();
    for (let row = 0; row < records.length; row++) {
      for (const path of pathsIn(records.at(row))) found.set(JSON.stringify(path), path);
    }
    known.set(list, (paths = [...found.values()]));
  }
  return paths;
}

/** A document's metadata is what tells it from the others, so each of its keys is a column. */
function pathsIn(item: Value): ValuePath[] {
  const fields = recordFields(item);
  if (!fields) return [[]];
  const isDocument = "page_content" in fields || "pageContent" in fields;
  return Object.entries(fields).flatMap(([key, field]) => {
    if (isAbsent(field) || (isDocument && (field === null || (key === "type" && field === "Document")))) return [];
    const metadata = isDocument && key === "metadata" ? fieldsOf(field) : undefined;
    return metadata ? Object.keys(metadata).map((inner) => [key, inner]) : [[key]];
  });
}

/** Nothing where the record lacks the field. */
export function cellAt(item: Value, path: ValuePath): Value | undefined {
  if (path.length === 0) return recordFields(item) ? undefined : item;
  const cell = path.reduce<Value | undefined>((value, key) => {
    const fields = fieldsOf(value);
    return fields && Object.hasOwn(fields, key) ? fields[key] : undefined;
  }, item);
  return cell !== undefined && isAbsent(cell) ? undefined : cell;
}
