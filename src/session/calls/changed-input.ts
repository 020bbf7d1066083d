/** Lays the input that the user typed over a held call's own. What they have not touched stays the runner's. */
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import type { CallGate, CallVerdict } from "../../protocol/runner/call-gate";
import { isTypedObject, plainJson } from "../../protocol/typed-json";
import type { Json, JsonObject, Value } from "../../protocol/values";
import { fieldsOf, mapValues, plainObject, shown } from "../../values/forms";
import { typeOfRole } from "../conversation";
import { markIn } from "../credentials/marks";
import type { Draft } from "../edit/draft";
import { match, merge, newMessage } from "../edit/merge";
import type { Target } from "../targets/target";
import { settled } from "../typed/numbers";
import { callErrors } from "./errors";

type Kept = Record<string, string>;

/** Nothing if it is the same. */
export function changedInput(draft: Draft, target: Target, gate: CallGate, typed: Json): CallVerdict["input"] {
  const { values } = draft;
  const before = values.read(gate.input);
  if (isSame(draft, before, typed)) return undefined;
  const kept: Kept = {};
  const changed =
    gate.callKind === "model"
      ? messagesOf(draft, target, gate, typed, kept)
      : argumentsOf(draft, target, gate, typed, kept);
  return { value: draft.addValue(settled(target, changed, [])), kept };
}

export function problemsOf(issues: z.core.$ZodIssue[]): string[] {
  return issues.map(({ path, message }) => (path.length > 0 ? `"${path.join(".")}" (${message})` : `this: ${message}`));
}

function isSame({ values }: Draft, old: Value | undefined, typed: Json): boolean {
  return (
    old !== undefined && [false, true].some((spelled) => isDeepStrictEqual(shown(old, values.read, spelled), typed))
  );
}

function edited(draft: Draft, target: Target, old: Value | undefined, typed: Json): Value {
  const markOf = (json: Json): string | undefined => markIn(JSON.stringify(json), target.secrets);
  const mark = markOf(typed);
  if (old !== undefined && mark && markOf(shown(old, draft.values.read))) throw callErrors.hiddenPart(mark);
  return merge(draft, old, typed);
}

function messagesOf(draft: Draft, target: Target, { input }: CallGate, typed: Json, kept: Kept): Value {
  if (!Array.isArray(typed) || typed.length === 0 || !typed.every(isTypedObject)) throw callErrors.notMessages();
  const { values } = draft;
  const old = (values.items(input) ?? []).map((hash) => values.read(hash));
  const messages = typed.map(withType);
  const matches = match(
    old.map((message) => shown(message, values.read)),
    messages,
  );
  return messages.map((message, index) => {
    const was = old[matches[index] ?? -1];
    if (was === undefined || fieldsOf(was)?.type !== message.type) return newMessage(draft, message, false);
    if (!isSame(draft, was, message)) return edited(draft, target, was, message);
    kept[index] = String(matches[index]);
    return null;
  });
}

function withType(message: JsonObject): JsonObject {
  if (!("content" in message || "tool_calls" in message)) throw callErrors.notMessages();
  const { role, ...rest } = message;
  const type = typeOfRole(message.type ?? role);
  return type ? { content: "", ...rest, type } : message;
}

function argumentsOf(draft: Draft, target: Target, gate: CallGate, typed: Json, kept: Kept): Value {
  const old = draft.values.read(gate.input);
  if (typeof old === "string" && typeof typed === "string") return edited(draft, target, old, typed);
  if (!isTypedObject(typed))
    throw callErrors.notArguments(gate.name, typeof old === "string" ? "a text" : "an object of its arguments");
  checkSchema(gate, shown(old, draft.values.read), plainJson(typed));
  const fields = fieldsOf(old) ?? {};
  return plainObject(
    mapValues(typed, (argument, key) => {
      const was = Object.hasOwn(fields, key) ? fields[key] : undefined;
      if (!isSame(draft, was, argument)) return edited(draft, target, was, argument);
      kept[key] = key;
      return null;
    }),
  );
}

/** Only what the user has changed is judged: the tool itself may take more than its JSON Schema says. */
function checkSchema({ name, schema }: CallGate, before: Json, after: JsonObject): void {
  const was = isTypedObject(before) ? before : {};
  const isChanged = (key: PropertyKey): boolean => !isDeepStrictEqual(was[String(key)], after[String(key)]);
  // Pydantic would drop a misspelt argument without a word.
  const isClosed = isTypedObject(schema?.properties) && Object.keys(schema.properties).length > 0;
  const issues = validatorOf({ ...(isClosed && { additionalProperties: false }), ...schema })?.safeParse(after).error
    ?.issues;
  const own = (issues ?? []).filter((issue) =>
    issue.path.length > 0
      ? isChanged(issue.path[0]!)
      : issue.code === "unrecognized_keys" && issue.keys.some(isChanged),
  );
  if (own.length > 0) throw callErrors.againstSchema(name, problemsOf(own));
}

function validatorOf(schema: JsonObject): z.ZodType | undefined {
  try {
    // Pydantic's dates and times are less strict than JSON Schema's formats.
    const withoutFormats = JSON.stringify(schema, (key, member: Json) =>
      key === "format" && typeof member === "string" ? undefined : member,
    );
    return z.fromJSONSchema(JSON.parse(withoutFormats));
  } catch {
    // It has a keyword that zod lacks. The tool still checks its arguments.
    return undefined;
  }
}
