/** The updates that may turn a key's value into another. Which of them does depends on its reducer. */
import type { Json, JsonObject, Value } from "../../../protocol/values";
import { fieldsOf } from "../../../values/forms";
import { isRealMessage } from "../../conversation";
import { isSame, updateJsonOf } from "./sameness";

export interface KeyUpdate {
  json: Json;
  /** It writes messages again that have token counts, which Python's server does not take. */
  losesUsage?: boolean;
  /** It goes past the reducer, which will get it as it is with the next write. */
  overwrites?: boolean;
}

/** The smallest first. */
export function updatesBetween(before: Value | undefined, after: Value, isPython: boolean): KeyUpdate[] {
  const whole = updateJsonOf(after);
  const usual = [{ json: whole }, { json: { __overwrite__: whole }, overwrites: true }];
  if (!Array.isArray(after)) return usual;
  const old = Array.isArray(before) ? before : [];
  const isLonger = after.length > old.length && isSame(old, after.slice(0, old.length));
  const appended = isLonger ? [{ json: updateJsonOf(after.slice(old.length)) }] : [];
  if (![...old, ...after].some(isRealMessage)) return [...appended, ...usual];

  const idOf = (message: Value): Value | undefined => fieldsOf(message)?.id;
  const [oldById, kept] = [new Map(old.map((message) => [idOf(message), message])), new Set(after.map(idOf))];
  const update = (removed: Json[], written: Value[]): KeyUpdate => ({
    json: [
      ...removed.map((id) => ({ type: "remove", id, content: "" })),
      ...written.map((message) => messageJson(message, isPython)),
    ],
    losesUsage: isPython && written.some((message) => fieldsOf(message)?.usage_metadata),
  });
  const gone = [...oldById.keys()].filter((id) => typeof id === "string" && !kept.has(id)) as string[];
  const changed = after.filter((message) => !isSame(message, oldById.get(idOf(message))));
  // A reducer adds only at the end, so for a message in the middle all are written anew.
  return [update(gone, changed), update(["__remove_all__"], after), ...usual];
}

/** Python would put a field that it does not expect among `additional_kwargs`, and so send it to the provider. */
function messageJson(message: Value, isPython: boolean): Json {
  const json = updateJsonOf(message);
  if (!isPython || !isRealMessage(message)) return json;
  const { usage_metadata, invalid_tool_calls, ...taken } = json as JsonObject;
  return taken;
}
