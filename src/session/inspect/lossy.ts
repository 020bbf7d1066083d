/** Finds the values that a checkpoint cannot restore. */
import type { ValuePath } from "../../protocol/client/views";
import type { Hash, Value } from "../../protocol/values";
import type { Values } from "../../store/values";
import { listItems } from "../../values/blobs";
import { fieldsOf, isListNode, isTagged } from "../../values/forms";

export function lossyKeys(values: Values, state: Record<string, Hash>): string[] {
  return Object.keys(state).filter((key) => firstLossy(values, values.read(state[key]!)));
}

interface Lossy {
  path: ValuePath;
  label: string;
}

/** By the parsed blob, so that the unchanged part of a long list is searched once. */
const searched = new WeakMap<object, Lossy | undefined>();

export function firstLossy(values: Values, value: Value): Lossy | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  if (!searched.has(value)) searched.set(value, search(values, value));
  return searched.get(value);
}

function search(values: Values, value: Value & object): Lossy | undefined {
  if (isTagged(value) && value.lossy) return { path: [], label: value.label ?? value.$lg };
  if (isTagged(value) && !value.fields) return firstLossy(values, value.value ?? null);
  if (isListNode(value) && !value.refs.some((ref) => firstLossy(values, values.read(ref)))) return undefined;
  const list = isListNode(value) ? listItems(value, values.read).map(values.read) : value;
  for (const [key, member] of Array.isArray(list) ? list.entries() : Object.entries(fieldsOf(list) ?? {})) {
    const inside = firstLossy(values, member);
    if (inside) return { ...inside, path: [key, ...inside.path] };
  }
  return undefined;
}
