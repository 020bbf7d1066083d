/** A value being written as chat text, as a form or as JSON, and the ways between the three. */
import type { Json, JsonObject } from "../../../src/protocol/values";
import { isObject, parseJson, pretty } from "../../shared/json";
import { fieldsOf, valueOfFields, type Field } from "./form-fields";

export type Draft = { format: "Text" | "JSON"; text: string } | { format: "Form"; fields: Field[] };
export type Format = Draft["format"];

/** What is being written. */
export interface Subject {
  /** Starts a sentence, as in "The input". */
  name: string;
  schema?: JsonObject;
  chatKey?: string;
}

/** The text of an input that is one user message and nothing else. */
export function chatText(value: Json | undefined, chatKey: string | undefined): string | undefined {
  if (!chatKey || !isObject(value) || Object.keys(value).length !== 1) return undefined;
  const [message, ...others] = [value[chatKey]].flat();
  if (!isObject(message) || others.length > 0 || message.name || typeof message.content !== "string") return undefined;
  return message.role === "user" || message.type === "human" ? message.content : undefined;
}

function draftIn(format: Format, value: Json | undefined, { name, schema, chatKey }: Subject): Draft {
  if (format === "Text") return { format, text: chatText(value, chatKey) ?? "" };
  if (format === "JSON") return { format, text: value === undefined ? "" : pretty(value) };
  if (value !== undefined && !isObject(value)) throw new Error(`${name} is not an object, so it has no form.`);
  return { format, fields: fieldsOf(schema, value ?? {}) };
}

/** The simplest format that holds the whole value. */
export function draftOf(value: Json | undefined, subject: Subject): Draft {
  const { chatKey, schema } = subject;
  if (chatKey && (value === undefined || chatText(value, chatKey) !== undefined))
    return draftIn("Text", value, subject);
  const hasForm = (value === undefined || isObject(value)) && fieldsOf(schema, value ?? {}).length > 0;
  return draftIn(hasForm ? "Form" : "JSON", value, subject);
}

/** `undefined` if nothing is written. Throws an error for the user if the draft cannot be read. */
export function valueOf(draft: Draft, { name, chatKey = "messages" }: Subject): Json | undefined {
  if (draft.format === "Form") return valueOfFields(draft.fields);
  if (!draft.text.trim()) return undefined;
  return draft.format === "Text" ? { [chatKey]: [{ role: "user", content: draft.text }] } : parseJson(draft.text, name);
}

export function convert(draft: Draft, format: Format, subject: Subject): Draft {
  return draft.format === format ? draft : draftIn(format, valueOf(draft, subject), subject);
}

/** JSON is always among them. */
export function formatsOf(draft: Draft, { schema, chatKey }: Subject, example: Json | undefined): Format[] {
  const hasForm = draft.format === "Form" || fieldsOf(schema, !chatKey && isObject(example) ? example : {}).length > 0;
  return [...(chatKey ? ["Text" as const] : []), ...(hasForm ? ["Form" as const] : []), "JSON"];
}
