/** An approval shows Python's `1.0` as `1` and a long integer as a text. Editing another argument must not make it so. */
import type { Json, JsonObject, Value } from "../../protocol/values";
import { fieldsOf, isObject, isTagged, mapValues } from "../../values/forms";
import { inlined } from "../../values/inline";
import type { Scene } from "../scene";

/** `answers` are by interrupt id. */
export function withUntouchedArguments({ thread: { values }, position }: Scene, answers: JsonObject): JsonObject {
  const interrupts = position
    .flatMap(({ execution }) => execution?.tasks ?? [])
    .flatMap(({ interrupts: hash }) => (hash === undefined ? [] : itemsIn(inlined(values.read(hash), values.read))));
  const questions = new Map(interrupts.map((each) => [fieldsOf(each)?.id, fieldsOf(each)?.value]));
  return mapValues(answers, (answer, id) => {
    const question = questions.get(id);
    const requests = fieldsOf(question)?.action_requests;
    if (Array.isArray(answer)) return answer.map((response, at) => responded(response, itemsIn(question ?? null)[at]));
    if (!isObject(answer) || !Array.isArray(answer.decisions)) return decided(answer, question);
    const decisions = answer.decisions.map((decision, at) =>
      decided(decision, Array.isArray(requests) ? requests[at] : null),
    );
    return { ...answer, decisions };
  });
}

function itemsIn(value: Value): Value[] {
  const content = isTagged(value) && !value.fields ? value.value : value;
  return Array.isArray(content) ? content.flatMap(itemsIn) : [value];
}

function decided(decision: Json, request: Value | undefined): Json {
  if (!isObject(decision) || !isObject(decision.edited_action) || !isObject(decision.edited_action.args))
    return decision;
  const args = restored(decision.edited_action.args, fieldsOf(request)?.args);
  return { ...decision, edited_action: { ...decision.edited_action, args } };
}

/** Agent Inbox's response has the action again, edited or not. */
function responded(response: Json, request: Value | undefined): Json {
  if (!isObject(response) || !isObject(response.args)) return response;
  return { ...response, args: restored(response.args, fieldsOf(request)?.action_request) };
}

function restored(given: Json, asked: Value | undefined): Json {
  if (Array.isArray(given)) return given.map((item, at) => restored(item, Array.isArray(asked) ? asked[at] : null));
  if (isObject(given)) return mapValues(given, (member, key) => restored(member, fieldsOf(asked)?.[key]));
  const isNumber = isTagged(asked) && ["int", "float"].includes(asked.$lg) && /\d/.test(String(given));
  return isNumber && asked.value === given
    ? { $lgNumber: typeof given === "number" ? `${given}.0` : String(given) }
    : given;
}
