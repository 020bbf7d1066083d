/** Gives typed values the types that JSON lacks, where their schemas declare one. */
import type { Changed } from "../../../protocol/runner/conform";
import { isIntegerText, isTypedNumber } from "../../../protocol/typed-json";
import type { Json, Value } from "../../../protocol/values";
import { fieldsOf, isObject, isTagged, mapValues, plainObject } from "../../../values/forms";
import { mapMembers } from "../../../values/inline";
import { isLiteral } from "../../../values/literals";
import { encodeInline } from "./encode";
import { schemaOfKey } from "./state-schemas";
import { memberSchemas, missingDefaults, typesOf, type Declared } from "./zod-types";

const has = (types: Declared[], ...kinds: string[]): boolean => types.some(({ kind }) => kinds.includes(kind));

/** Where a number would do as well, only one that it cannot hold becomes a BigInt. */
function isBigInt(types: Declared[], text: string): boolean {
  return has(types, "bigint") && isIntegerText(text) && !(has(types, "number") && Number.isSafeInteger(Number(text)));
}

export function withDeclaredTypes(value: Value, schemas: unknown[], { members }: Changed): Value {
  const types = typesOf(schemas);
  if (types.length === 0 || has(types, "any", "unknown")) return value;
  const inside = (member: Value, key?: string | number): Value => {
    if (key === undefined) return Array.isArray(member) ? mapMembers(member, inside) : member;
    const changed = members ? Object.hasOwn(members, key) && members[key] : {};
    return changed ? withDeclaredTypes(member, memberSchemas(types, key), changed) : member;
  };
  const typed = mapMembers(value, inside);
  return members ? typed : converted(typed, types);
}

function converted(value: Value, types: Declared[]): Value {
  if (Array.isArray(value)) {
    if (has(types, "array", "tuple")) return value;
    if (has(types, "set")) return { $lg: "set", label: "Set", value };
    return has(types, "map") ? { $lg: "map", label: "Map", value } : value;
  }
  const fields = isTagged(value) ? undefined : fieldsOf(value);
  if (fields) {
    const [object, another] = types.filter(({ kind }) => kind === "object");
    const defaults = object && !another ? Object.fromEntries(missingDefaults(object, fields)) : {};
    return plainObject({ ...fields, ...mapValues(defaults, encodeInline) });
  }
  const isText = typeof value === "string";
  if (isText ? has(types, "string") : typeof value !== "number" && !isLiteral(value)) return value;
  const text = isLiteral(value) ? value.value : String(value);
  if (isBigInt(types, text)) return encodeInline(BigInt(text));
  if (isText && has(types, "date") && /^\d{4}-\d\d/.test(text) && !Number.isNaN(Date.parse(text))) {
    return encodeInline(new Date(text));
  }
  const coercesNumber = types.some(({ kind, definition }) => kind === "number" && definition.coerce);
  return isText && coercesNumber && String(Number(text)) === text ? Number(text) : value;
}

/** A turn's input as the graph gets it. Only its numbers change: the rest is for the graph's own validation. */
export function withTypedNumbers(graph: { builder?: unknown }, input: Json): unknown {
  function revived(json: Json, schemas: unknown[]): unknown {
    const types = typesOf(schemas);
    const text = isTypedNumber(json) ? json.$lgNumber : typeof json === "number" ? String(json) : undefined;
    if (text !== undefined) return isBigInt(types, text) ? BigInt(text) : Number(text);
    if (Array.isArray(json)) return json.map((item, index) => revived(item, memberSchemas(types, index)));
    return isObject(json) ? mapValues(json, (member, key) => revived(member, memberSchemas(types, key))) : json;
  }
  if (!isObject(input) || isTypedNumber(input)) return revived(input, []);
  return mapValues(input, (member, key) => revived(member, [schemaOfKey(graph, "input", "", key)]));
}
