/** Values with their lists in place, which is how an edit works on them, and the way back to blobs. */
import type { Hash, Value } from "../protocol/values";
import { isListed, listItems, writeBlob, writeList, type BlobSink } from "./blobs";
import { fieldsOf, isListNode, isTagged, mapValues } from "./forms";

/** One level down. `key` is missing for the `value` of a tag, which is shown in the tag's own place. */
export function mapMembers(value: Value, map: (member: Value, key?: string | number) => Value): Value {
  if (Array.isArray(value)) return value.map(map);
  const fields = fieldsOf(value);
  if (fields) return isTagged(value) ? { ...value, fields: mapValues(fields, map) } : mapValues(fields, map);
  return isTagged(value) && value.value !== undefined ? { ...value, value: map(value.value) } : value;
}

/** The hashes of stored list items, by the JSON of their inline form. A runner may spell the same item otherwise. */
export type KnownItems = Map<string, Hash>;

export function inlined(value: Value, read: (hash: Hash) => Value, known?: KnownItems): Value {
  if (!isListNode(value)) return mapMembers(value, (member) => inlined(member, read, known));
  return listItems(value, read).map((hash) => {
    const item = inlined(read(hash), read, known);
    known?.set(JSON.stringify(item), hash);
    return item;
  });
}

/** Lists are split where a runner would split them. `isWhole`: the value is all that a channel holds. */
export function split(value: Value, sink: BlobSink, known: KnownItems, isWhole = false): Value {
  const inside = (member: Value, key?: string | number): Value =>
    key === undefined ? mapMembers(member, inside) : split(member, sink, known);
  const first = Array.isArray(value) ? value[0] : undefined;
  if (!Array.isArray(value) || !((isWhole && isListed(value)) || (isTagged(first) && first.$lg === "message"))) {
    return mapMembers(value, inside);
  }
  return writeList(
    value.map((item) => known.get(JSON.stringify(item)) ?? writeBlob(split(item, sink, known), sink)),
    sink,
  );
}

/** One level down, of a plain object. */
export function withKeys(value: Value, map: (key: string) => string): Value {
  const fields = isTagged(value) ? undefined : fieldsOf(value);
  return fields ? Object.fromEntries(Object.entries(fields).map(([key, member]) => [map(key), member])) : value;
}
