/** The recorded values of a saved test: what the node is given, and what it should return. */
import type { Fields, Tagged, Value } from "../../protocol/values";
import { fieldsOf, isAbsent, isObject, isTagged } from "../../values/forms";
import { mapMembers } from "../../values/inline";
import { VARYING } from "../calls/varying";

/** A mark in one of their cells would not fit the column's type. */
const TABLES = new Set(["ndarray", "numbers", "series", "dataframe"]);
/** A smaller number is no time of day, though it may look like a year. */
const EARLIEST_TIMESTAMP = 1e9;

/** Messages lose what is empty, and the copies of their tool calls that providers keep. */
export function given(value: Value): Value {
  if (!isMessage(value)) return mapMembers(value, given);
  const { content = "", tool_call_chunks, additional_kwargs, ...rest } = value.fields;
  const { tool_calls, ...extras } = fieldsOf(additional_kwargs) ?? {};
  return mapMembers({ ...value, fields: { content, ...filled({ ...rest, additional_kwargs: extras }) } }, given);
}

/** As the test's own `comparable` has it. A key that the node wrote twice has the items of both writes. */
export function expected(writes: [string, Value][], marked: (text: string) => string): Fields {
  const varies = (scalar: string | number): boolean => marked(String(scalar)) === VARYING.mark;
  const of = (value: Value): Value => {
    if (typeof value === "string") return marked(value);
    if (typeof value === "number") return value > EARLIEST_TIMESTAMP && varies(value) ? VARYING.mark : value;
    if (isMessage(value)) return of(compared(value.fields));
    if (!isTagged(value)) return mapMembers(value, of);
    if (value.$lg === "opaque") return VARYING.mark;
    // A date or a UUID is made from its text, which can have no mark in it.
    if (typeof value.value === "string") return varies(value.value) ? VARYING.mark : value;
    return TABLES.has(value.$lg) || typeof value.value === "number" ? value : mapMembers(value, of);
  };
  const update = new Map<string, Value>();
  for (const [key, value] of writes) update.set(key, update.has(key) ? [update.get(key)!, value].flat() : value);
  return Object.fromEntries([...update].map(([key, value]) => [key, of(value)]));
}

function compared({ type = "", id = null, content = "", ...rest }: Fields): Fields {
  if (type === "remove") return { type, id };
  const { name = null, tool_call_id = null, artifact = null } = rest;
  const tool_calls = [rest.tool_calls ?? []].flat().flatMap((call) => {
    const { name, args = {} } = fieldsOf(call) ?? {};
    return name === undefined ? [] : { name, args };
  });
  const status = rest.status === "error" ? "error" : null;
  const optional = filled({ name, tool_calls, tool_call_id, status });
  return { type, content, ...optional, ...(artifact !== null && !isAbsent(artifact) && { artifact }) };
}

function isMessage(value: Value): value is Tagged & { fields: Fields } {
  return isTagged(value) && value.$lg === "message";
}

function filled(fields: Fields): Fields {
  const isEmpty = (field: Value): boolean =>
    (Array.isArray(field) || isObject(field)) && Object.values(field).every((member) => isAbsent(member as Value));
  return Object.fromEntries(
    Object.entries(fields).filter(([, field]) => field !== null && !isAbsent(field) && !isEmpty(field)),
  );
}
