/** Finds the values that a checkpoint cannot restore. */
import type { ValuePath } from "../../protocol/client/views";
import { MAX_VALUE_DEPTH, MAX_VALUE_SIZE, TOO_DEEP, TOO_LARGE } from "../../protocol/limits";
import type { Fields, Hash, Tagged, Value } from "../../protocol/values";
import { factsBelow, factsOf } from "../../store/value-facts";
import type { Values } from "../../store/values";
import { listItems } from "../../values/blobs";
import { fieldsOf, isListNode, isTagged } from "../../values/forms";
import { piecesAt } from "../../values/pieces";
import { megabytes } from "./oversize";

export function lossyKeys(values: Values, state: Record<string, Hash>): string[] {
  return Object.keys(state).filter((key) => firstLossyIn(values, state[key]!));
}

interface Lossy {
  path: ValuePath;
  tag: Tagged;
}

export function firstLossyIn(values: Values, hash: Hash): Lossy | undefined {
  return factsOf(values, hash).mayBeLossy ? firstLossy(values, values.read(hash)) : undefined;
}

export function firstLossy(values: Values, value: Value): Lossy | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  if (isTagged(value) && value.lossy) return { path: [], tag: value };
  const inMember = (holder: object, key: string | number): Lossy | undefined => {
    const pieces = piecesAt(holder, key);
    return pieces && !factsBelow(values, pieces).mayBeLossy
      ? undefined
      : firstLossy(values, (holder as Fields)[key] ?? null);
  };
  if (isTagged(value) && !value.fields) return inMember(value, "value");
  if (isListNode(value) && !factsBelow(values, value).mayBeLossy) return undefined;
  const items = isListNode(value) ? listItems(value, values.read) : undefined;
  const members = items ?? (Array.isArray(value) ? value : (fieldsOf(value) ?? {}));
  for (const key of Array.isArray(members) ? members.keys() : Object.keys(members)) {
    const inside = items ? firstLossyIn(values, items[key as number]!) : inMember(members, key);
    if (inside) return { ...inside, path: [key, ...inside.path] };
  }
  return undefined;
}

/** `place` is its path, as people read it. */
export function lossMessage(place: string, { $lg, label = $lg, size }: Tagged): string {
  const lost = "so it is lost after a restart";
  if (label === TOO_LARGE) {
    const has = size === undefined ? "is larger than" : `has ${megabytes(size)}, more than`;
    return `${place} ${has} the ${megabytes(MAX_VALUE_SIZE)} that one value may have, ${lost}. Keep it in a file or a store, and its name in the state.`;
  }
  if (label === TOO_DEEP) return `${place} is nested more than ${MAX_VALUE_DEPTH} levels deep, ${lost}. Flatten it.`;
  return `A checkpoint cannot restore ${place} (${label}), ${lost}. Keep plain data in the state.`;
}
