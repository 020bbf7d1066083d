/** Tells the forms of a `Value` apart, and turns one into the plain JSON that people see. */
import type { Fields, Hash, Json, JsonObject, ListNode, Tagged, Value } from "../protocol/values";
import { listItems } from "./blobs";

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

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

export function plainObject(fields: Fields): Value {
  return Object.hasOwn(fields, "$lg") ? { $lg: "object", fields } : fields;
}

export function isAbsent(value: Value): boolean {
  return isTagged(value) && value.$lg === "undefined";
}

export function mapValues<From, To>(
  record: Record<string, From>,
  map: (value: From, key: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value, key)]));
}

export function shown(value: Value, read: (hash: Hash) => Value): Json {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => shown(item, read));
  if (isListNode(value)) return listItems(value, read).map((item) => shown(read(item), read));
  const fields = fieldsOf(value);
  if (!fields) return shown((value as Tagged).value ?? null, read);
  const present = Object.entries(fields).filter(([, field]) => !isAbsent(field));
  return Object.fromEntries(present.map(([key, field]) => [key, shown(field, read)]));
}
