/** Finds what an edit has touched in a value. Messages have rules of their own, and never count. */
import { isDeepStrictEqual } from "node:util";
import type { Changed } from "../../protocol/runner/conform";
import type { Fields, Json, Value } from "../../protocol/values";
import type { Values } from "../../store/values";
import { fieldsOf, isTagged, shown } from "../../values/forms";
import { isRealMessage } from "../conversation";
import { match } from "./merge";

/** Both are inline. */
export function changedKeys(values: Values, before: Fields, after: Fields): Record<string, Changed> {
  const own = (fields: Fields, key: string): Value | undefined =>
    Object.hasOwn(fields, key) ? fields[key] : undefined;
  return named(
    Object.keys({ ...before, ...after }).map((key) => [key, changeOf(values, own(before, key), own(after, key))]),
  );
}

function changeOf(values: Values, before: Value | undefined, after: Value | undefined): Changed | undefined {
  if (isDeepStrictEqual(before, after) || isRealMessage(after)) return undefined;
  const [oldFields, newFields] = [fieldsOf(before), fieldsOf(after)];
  if (oldFields && newFields) return { members: changedKeys(values, oldFields, newFields) };
  const [oldItems, newItems] = [itemsOf(before), itemsOf(after)];
  if (!oldItems || !newItems) return { before };
  const look = (items: Value[]): Json[] => items.map((item) => shown(item, values.read));
  const matches = match(look(oldItems), look(newItems));
  return { members: named(newItems.map((item, at) => [at, changeOf(values, oldItems[matches[at] ?? -1], item)])) };
}

function itemsOf(value: Value | undefined): Value[] | undefined {
  const content = isTagged(value) ? value.value : value;
  return Array.isArray(content) ? content : undefined;
}

function named(changes: [string | number, Changed | undefined][]): Record<string, Changed> {
  return Object.fromEntries(changes.flatMap(([key, change]) => (change ? [[key, change]] : [])));
}
