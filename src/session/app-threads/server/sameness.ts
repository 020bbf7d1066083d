/** Whether a server would have, or has, a value that the cursor has. Only what its JSON can carry counts. */
import type { Hash, Json, JsonObject, Value } from "../../../protocol/values";
import type { Values } from "../../../store/values";
import { fieldsOf, isObject, isTagged, shown, spellingOf } from "../../../values/forms";
import { inlined } from "../../../values/inline";
import { isRealMessage } from "../../conversation";

const MESSAGE_FIELDS = [
  ...["type", "content", "name", "tool_calls", "invalid_tool_calls", "tool_call_id", "status", "artifact"],
  ...["additional_kwargs", "response_metadata"],
];

export function opened({ read }: Values, hash: Hash | undefined): Value | undefined {
  return hash === undefined ? undefined : inlined(read(hash), read);
}

/** Of a value that is `opened`. */
export function jsonOf(value: Value): Json {
  return shown(value, () => null);
}

/** As `jsonOf`, for an update: Python's `1.0` and long integers keep their spelling. */
export function updateJsonOf(value: Value): Json {
  return shown(value, () => null, true);
}

/** JSON has no key for JavaScript's `undefined`. */
export function isUnset(value: Value | undefined): boolean {
  return value === undefined || (isTagged(value) && value.$lg === "undefined");
}

export function isEmpty(value: Value | undefined): boolean {
  const json = value === undefined ? null : jsonOf(value);
  return isUnset(value) || (typeof json === "object" && Object.keys(json ?? {}).length === 0);
}

/** Both are `opened`. A message is not the same as a plain object with its fields, since a node could tell. */
export function isSame(wanted: Value | undefined, found: Value | undefined): boolean {
  if (wanted === undefined || found === undefined) return wanted === found;
  if (isRealMessage(wanted) !== isRealMessage(found)) return false;
  if (isRealMessage(wanted)) return isSameMessage(jsonOf(wanted) as JsonObject, jsonOf(found) as JsonObject);
  const [first, second] = [wanted, found].map(plainTop);
  if (Array.isArray(first) || Array.isArray(second)) {
    if (!Array.isArray(first) || !Array.isArray(second) || first.length !== second.length) return false;
    return first.every((item, index) => isSame(item, second[index]));
  }
  const [own, other] = [fieldsOf(first), fieldsOf(second)];
  if (!own || !other) return first === second;
  return Object.keys({ ...own, ...other }).every((key) => isSame(own[key] ?? null, other[key] ?? null));
}

/** Python and its server spell a large float differently. */
function plainTop(value: Value): Value {
  if (!isTagged(value) || value.fields) return value;
  return value.$lg === "float" && spellingOf(value) ? Number(value.value) : jsonOf(value);
}

/** A reducer gives an id to one that has none, and a constructor fills in empty fields. */
function isSameMessage(wanted: JsonObject, found: JsonObject): boolean {
  const filled = (message: JsonObject, key: string): Json => {
    const value = message[key] ?? null;
    const isEmpty = value === "" || (typeof value === "object" && Object.keys(value ?? {}).length === 0);
    if (isEmpty || (key === "status" && value === "success")) return null;
    const isCalls = key.endsWith("tool_calls") && Array.isArray(value);
    return isCalls ? value.map((call) => (isObject(call) ? { ...call, type: null } : call)) : value;
  };
  const hasId = wanted.id == null || wanted.id === found.id;
  return hasId && MESSAGE_FIELDS.every((key) => isSame(filled(wanted, key), filled(found, key)));
}

/** It is something besides JSON and messages, such as a date or an instance. */
export function isOfOwnType(value: Value | undefined): boolean {
  if (value === undefined || isRealMessage(value) || spellingOf(value)) return false;
  return isTagged(value) && !["object", "undefined", "packed"].includes(value.$lg);
}

/** As `isOfOwnType`, at any depth. */
export function hasOwnTypes(value: Value): boolean {
  if (isOfOwnType(value)) return true;
  if (isRealMessage(value)) return false;
  return (Array.isArray(value) ? value : Object.values(fieldsOf(value) ?? {})).some(hasOwnTypes);
}
