/** A value being written as chat text, as a form or as JSON, and the ways between the three. */
import type { Json, JsonObject } from "../../../src/protocol/values";
import { mediaOf } from "../../shared/attachments/blocks";
import { isTypedObject, parseJson, pretty } from "../../shared/json";
import { fieldsOf, filledFields, holdsWords, valueOfField, valueOfFields, type Field } from "./form-fields";

/** What a chat input has besides its text: other fields of the message, such as a name, and other keys. */
export interface Extras {
  message: JsonObject;
  keys: JsonObject;
}

export type Draft =
  | { format: "Text"; text: string; extras?: Extras; attachments?: Json[] }
  | { format: "JSON"; text: string }
  | { format: "Form"; fields: Field[] };
export type Format = Draft["format"];

/** What is being written. */
export interface Subject {
  /** Starts a sentence, as in "The input". */
  name: string;
  schema?: JsonObject;
  chatKey?: string;
}

const NO_TEXT: Extract<Draft, { format: "Text" }> = { format: "Text", text: "" };

/** LangGraph's reducer for messages also takes a text, or a role and a text. Any other gets them as they are. */
function spelledOut(message: Json | undefined, { schema, chatKey }: Subject): Json | undefined {
  const field = chatKey && isTypedObject(schema?.properties) ? schema.properties[chatKey] : undefined;
  if (!isTypedObject(field) || field.langgraph_type !== "messages") return message;
  if (typeof message === "string") return { role: "user", content: message };
  return Array.isArray(message) && message.length === 2 ? { role: message[0]!, content: message[1]! } : message;
}

/** The one form that the clients of OpenAI, Anthropic and Gemini all take, in both languages. */
export function imageBlock(url: string): Json {
  return { type: "image_url", image_url: { url } };
}

/** Nothing for content that is more than a text and then attachments. */
function partsOf(content: Json | undefined): { text: string; attachments?: Json[] } | undefined {
  if (typeof content === "string") return { text: content };
  if (!Array.isArray(content)) return undefined;
  const { type, text, ...rest } = isTypedObject(content[0]) ? content[0] : ({} as JsonObject);
  const hasText = type === "text" && typeof text === "string" && Object.keys(rest).length === 0;
  const attachments = content.slice(Number(hasText));
  if (attachments.length === 0 || !attachments.every((block) => mediaOf(block, true))) return undefined;
  return { text: hasText ? text : "", attachments };
}

/** Throws an error for the user if the draft is no message that could take them. */
export function withAttached(draft: Draft, blocks: Json[], subject: Subject): Draft {
  if (!subject.chatKey)
    throw new Error("An image goes with a message, and this graph's input has no list of messages.");
  const value = draft.format === "Text" ? undefined : lenientValueOf(draft, subject);
  const isEmpty = value === undefined || JSON.stringify(value) === "{}";
  const chat = draft.format === "Text" ? draft : isEmpty ? NO_TEXT : chatDraft(value, subject);
  if (!chat) throw new Error("An image goes with one message of yours. Choose Text, and attach it there.");
  return { ...chat, attachments: [...(chat.attachments ?? []), ...blocks] };
}

/** An input with one user message as Text. Nothing for any other input. */
export function chatDraft(value: Json | undefined, subject: Subject): Extract<Draft, { format: "Text" }> | undefined {
  const { chatKey } = subject;
  if (!chatKey || !isTypedObject(value)) return undefined;
  const { [chatKey]: messages, ...keys } = value;
  const [only, ...others] = [messages].flat().map((message) => spelledOut(message, subject));
  if (!isTypedObject(only) || others.length > 0) return undefined;
  // With its id, the new text would replace the message that was sent before.
  const { role, type, content, id, ...message } = only;
  const parts = partsOf(content);
  if (!parts || (role !== "user" && role !== "human" && type !== "human")) return undefined;
  const hasExtras = Object.keys({ ...message, ...keys }).length > 0;
  return { format: "Text", ...parts, ...(hasExtras && { extras: { message, keys } }) };
}

/** The simplest format that holds the whole value. */
export function draftOf(value: Json | undefined, subject: Subject): Draft {
  const { chatKey, schema } = subject;
  const chat = chatKey && (value === undefined ? NO_TEXT : chatDraft(value, subject));
  if (chat) return chat;
  const fields = value === undefined || isTypedObject(value) ? fieldsOf(schema, value ?? {}) : [];
  return fields.length > 0
    ? { format: "Form", fields }
    : { format: "JSON", text: value === undefined ? "" : pretty(value) };
}

/** A chat opens in Text, ready for a question, also where the example needs another format. */
export function firstDraft(example: Json | undefined, subject: Subject): Draft {
  if (!subject.chatKey) return draftOf(example, subject);
  const chat = chatDraft(example, subject);
  // Typing replaces the offered text, and the old image would go with the new question.
  return chat && !chat.attachments ? chat : NO_TEXT;
}

/** `undefined` if nothing is written. Throws an error for the user if the draft cannot be read. */
export function valueOf(draft: Draft, { name, chatKey = "messages" }: Subject): Json | undefined {
  if (draft.format === "Form") return valueOfFields(draft.fields);
  const hasText = draft.text.trim() !== "";
  if (draft.format === "JSON") return hasText ? parseJson(draft.text, name) : undefined;
  const { text, attachments = [] } = draft;
  if (!hasText && attachments.length === 0) return undefined;
  // Anthropic refuses an empty text block.
  const content = attachments.length > 0 ? [...(hasText ? [{ type: "text", text }] : []), ...attachments] : text;
  return { [chatKey]: [{ role: "user", ...draft.extras?.message, content }], ...draft.extras?.keys };
}

function readOrKeep(read: () => Json | undefined, text: string): Json | undefined {
  try {
    return read();
  } catch {
    return text;
  }
}

/** What cannot be read stays as the text that was typed. Sending says what is wrong with it. */
function lenientValueOf(draft: Draft, subject: Subject): Json | undefined {
  if (draft.format !== "Form") return readOrKeep(() => valueOf(draft, subject), draft.text);
  const entries = filledFields(draft.fields).map((field) => [
    field.name,
    readOrKeep(() => valueOfField(field), field.text),
  ]);
  return Object.fromEntries(entries);
}

/** It never refuses. Plain words go to where the other format takes words. */
export function convert(draft: Draft, format: Format, subject: Subject): Draft {
  if (draft.format === format) return draft;
  const { chatKey, schema } = subject;
  const value = lenientValueOf(draft, subject);
  if (format === "JSON") return { format, text: value === undefined ? "" : pretty(value) };
  if (format === "Text") {
    const words = chatKey && isTypedObject(value) ? value[chatKey] : value;
    return chatDraft(value, subject) ?? { format, text: typeof words === "string" ? words : "" };
  }
  const fields = fieldsOf(schema, isTypedObject(value) ? value : {});
  if (typeof value !== "string") return { format, fields };
  const target = fields.find(holdsWords) ?? fields[0];
  return { format, fields: fields.map((field) => (field === target ? { ...field, text: value } : field)) };
}

/** The text of a draft that is one question and nothing else, and the draft with other text in its place. */
function questionOf(draft: Draft): { text: string; replace(text: string): Draft } | undefined {
  if (draft.format !== "Form")
    return draft.format === "Text" ? { text: draft.text, replace: (text) => ({ format: "Text", text }) } : undefined;
  const [only, ...others] = draft.fields.filter(({ text }) => text !== "");
  if (!only || !holdsWords(only) || others.length > 0) return undefined;
  const replace = (text: string): Draft => ({
    ...draft,
    fields: draft.fields.map((field) => (field === only ? { ...field, text } : field)),
  });
  return { text: only.text, replace };
}

/** A question leaves its box, and what was typed after it stays. Several values stay, for the next try. */
export function afterSending(now: Draft, sent: Draft): Draft {
  const [question, sentText] = [questionOf(now), questionOf(sent)?.text];
  if (!question || sentText === undefined || !question.text.startsWith(sentText)) return now;
  return question.replace(question.text.slice(sentText.length));
}

/** JSON is always among them. */
export function formatsOf(draft: Draft, { schema, chatKey }: Subject, example: Json | undefined): Format[] {
  const hasForm =
    draft.format === "Form" || fieldsOf(schema, !chatKey && isTypedObject(example) ? example : {}).length > 0;
  return [...(chatKey ? ["Text" as const] : []), ...(hasForm ? ["Form" as const] : []), "JSON"];
}
