/** Gemini refuses a conversation in which a tool call comes before the first human message. */
import type { Fields, Hash } from "../../protocol/values";
import type { Values } from "../../store/values";
import { fieldsOf } from "../../values/forms";
import { messageType, providerOf, toolCallsOf } from "../conversation";

/** It reads no further than it has to. */
export function openingOf(values: Values, items: Hash[]): { by: "human" | "call"; fields: Fields } | undefined {
  for (const item of items) {
    const value = values.read(item);
    const [type, fields = {}] = [messageType(value), fieldsOf(value)];
    if (type === "human") return { by: "human", fields };
    if (type === "ai" && toolCallsOf(fields).length > 0) return { by: "call", fields };
  }
  return undefined;
}

/** A call of OpenAI's or Anthropic's most likely goes back to them, and they take such a start. */
export function hasRefusedOpening(values: Values, items: Hash[]): boolean {
  const opening = openingOf(values, items);
  return opening?.by === "call" && !["openai", "anthropic"].includes(providerOf(opening.fields) ?? "");
}

/** How many messages have to go from the start of those that a trim would keep. */
export function refusedPrefix(messages: { type?: string; fields: Fields }[]): number {
  const human = messages.findIndex(({ type }) => type === "human");
  const head = human < 0 ? messages : messages.slice(0, human);
  const lastCall = head.findLastIndex(({ type, fields }) => type === "ai" && toolCallsOf(fields).length > 0);
  return lastCall >= 0 && human >= 0 ? human : lastCall + 1;
}
