/** Tells the forms of a `Value` apart, and turns one into the plain JSON that people see. */
import { isObject } from "../protocol/objects";
import type { Fields, Hash, Json, ListNode, Tagged, Value } from "../protocol/values";
import { listItems } from "./blobs";
import { isPacked, unpacked } from "./packed";
import { piecesAt } from "./pieces";

export { isObject };

export function isListNode(value: Value | undefined): value is ListNode {
  return isObject(value) && value.$lg === "list";
}

export function isTagged(value: Value | undefined): value is Tagged {
  return isObject(value) && typeof value.$lg === "string" && value.$lg !== "list";
}

/** The members of a plain object, or of a tagged value that has some. */
export function fieldsOf(value: Value | undefined): Fields | undefined {
  if (isTagged(value)) return value.fields;
  return isObject(value) && !isListNode(value) ? (value as Fields) : undefined;
}

/** What a value is shown as, under the tags that have no fields. */
export function contentOf(value: Value): Value {
  return isTagged(value) && value.value !== undefined && !value.fields ? contentOf(value.value) : value;
}

export function plainObject(fields: Fields): Value {
  return Object.hasOwn(fields, "$lg") ? { $lg: "object", fields } : fields;
}

/** Plain JSON, of which `shown` gives the same back. */
export function asValue(json: Json): Value {
  if (Array.isArray(json)) return json.map(asValue);
  return isObject(json) ? plainObject(mapValues(json, asValue)) : json;
}

export function isAbsent(value: Value): boolean {
  return isTagged(value) && value.$lg === "undefined";
}

/** The keys of the members that are not `undefined`. This reads none that is stored apart. */
export function presentKeys(fields: Fields): string[] {
  return Object.keys(fields).filter((key) => piecesAt(fields, key) ?? !isAbsent(fields[key]!));
}

export function mapValues<From, To>(
  record: Record<string, From>,
  map: (value: From, key: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value, key)]));
}

/** How Python writes a number that JSON would change. Nothing for another value, or for `nan` and `inf`. */
export function spellingOf(value: Value): string | undefined {
  if (!isTagged(value) || (value.$lg !== "int" && value.$lg !== "float")) return undefined;
  const text = String(value.value);
  if (!/^-?\d[\d.e+-]*$/.test(text)) return undefined;
  return value.$lg === "float" && /^-?\d+$/.test(text) ? `${text}.0` : text;
}

/** With `spelled`, such a number is a `TypedNumber`, as in an edit. */
export function shown(value: Value, read: (hash: Hash) => Value, spelled = false): Json {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => shown(item, read, spelled));
  if (isListNode(value)) return listItems(value, read).map((item) => shown(read(item), read, spelled));
  if (isPacked(value)) return unpacked(value) as Json;
  const spelling = spelled ? spellingOf(value) : undefined;
  if (spelling) return { $lgNumber: spelling };
  const fields = fieldsOf(value);
  if (!fields) return shown((value as Tagged).value ?? null, read, spelled);
  const present = Object.entries(fields).filter(([, field]) => !isAbsent(field));
  return Object.fromEntries(present.map(([key, field]) => [key, shown(field, read, spelled)]));
}
