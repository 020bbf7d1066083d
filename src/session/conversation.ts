/** Reads a stored list as messages, whether they are LangChain's or plain objects, and pairs tool calls with results. */
import type { Message } from "../protocol/client/views";
import { grouped } from "../protocol/grouped";
import { MADE_UP_ID, PREVIOUS } from "../protocol/names";
import type { Fields, Hash, Json, JsonObject, Value } from "../protocol/values";
import type { Values } from "../store/values";
import { fieldsOf, isObject, isTagged } from "../values/forms";

const TYPES: Record<string, string> = {
  human: "human",
  user: "human",
  ai: "ai",
  assistant: "ai",
  tool: "tool",
  system: "system",
  developer: "system",
};

/** In `additional_kwargs`: Gemini's signatures, by call id. */
export const GEMINI_SIGNATURES = "__gemini_function_call_thought_signatures__";

export interface Entry {
  hash: Hash;
  id: string;
  /** Nothing for an item that is no message. */
  type?: string;
  fields: Fields;
}

export function typeOfRole(role: Value | undefined): string | undefined {
  return typeof role === "string" && Object.hasOwn(TYPES, role) ? TYPES[role] : undefined;
}

export function isRealMessage(value: Value | undefined): boolean {
  return isTagged(value) && value.$lg === "message";
}

export function messageType(value: Value): string | undefined {
  const fields = fieldsOf(value);
  if (!fields) return undefined;
  if (isRealMessage(value)) return typeOfRole(fields.type) ?? typeOfRole(fields.role) ?? String(fields.type);
  if (!("content" in fields || "tool_calls" in fields)) return undefined;
  return "type" in fields && fields.type !== "message" ? typeOfRole(fields.type) : typeOfRole(fields.role);
}

/** Who made a reply, as LangChain names it. One of Google's clients says so only when it streams. */
export function providerOf({ response_metadata, additional_kwargs }: Fields): string | undefined {
  const provider = fieldsOf(response_metadata)?.model_provider;
  if (typeof provider === "string") return provider;
  return GEMINI_SIGNATURES in (fieldsOf(additional_kwargs) ?? {}) ? "google-genai" : undefined;
}

/** The items, if the value is a list of messages. Its ends decide, so that a long list is not read for it. */
export function conversationItems(values: Values, hash: Hash | undefined): Hash[] | undefined {
  const items = values.items(hash);
  const isMessage = (item: Hash | undefined): boolean => item !== undefined && !!messageType(values.brief.read(item));
  return items && (isMessage(items[0]) || isMessage(items.at(-1))) ? items : undefined;
}

/** What an entrypoint saves is its conversation, whatever it returns. */
export function conversationKeys(values: Values, state: Record<string, Hash>): string[] {
  const keys = Object.keys(state).filter((key) => conversationItems(values, state[key]));
  return keys.includes(PREVIOUS) || values.items(state[PREVIOUS])?.length === 0 ? [PREVIOUS] : keys;
}

/** A made-up id comes from the content, so a message keeps it from one checkpoint to the next. */
export function entriesOf(values: Values, items: Hash[]): Entry[] {
  const used = new Set<string>();
  const repeats = new Map<Hash, number>();
  return items.map((hash) => {
    const value = values.read(hash);
    const fields = fieldsOf(value) ?? {};
    let id = typeof fields.id === "string" || typeof fields.id === "number" ? String(fields.id) : "";
    if (id === "" || used.has(id)) {
      const repeat = (repeats.get(hash) ?? 0) + 1;
      repeats.set(hash, repeat);
      id = `${MADE_UP_ID}${hash.slice(0, 12)}-${repeat}`;
    }
    used.add(id);
    return { hash, id, type: messageType(value), fields };
  });
}

/** As it stands in `values`: a message gains `type` and `id`, and any other item stays as it is. */
export function shownEntry(values: Values, entry: Entry): Json {
  return entry.type === undefined ? values.shown(entry.hash) : messageOf(values, entry);
}

/** Also for LangChain's short forms, a text and a `[role, content]` pair. */
export function messageOf(values: Values, { hash, id, type }: Entry): Message {
  const item = values.shown(hash);
  if (type !== undefined) return { ...(item as JsonObject), type, id } as Message;
  if (Array.isArray(item) && typeOfRole(item[0])) return { type: typeOfRole(item[0])!, id, content: item[1] ?? "" };
  if (isObject(item) && "content" in item) return { ...item, type: "generic", id } as Message;
  return { type: typeof item === "string" ? "human" : "generic", id, content: item };
}

export interface Exchange {
  /** The AI message's index. */
  index: number;
  calls: { id: string; name: string; resultIndex?: number }[];
}

export interface Pairing {
  exchanges: Exchange[];
  /** The indexes of results that answer no call. */
  orphans: number[];
}

/** A result belongs to the nearest AI message before it, by call id and then by order: providers reuse ids. */
export function pair(entries: Entry[]): Pairing {
  const pairing: Pairing = { exchanges: [], orphans: [] };
  let open = new Map<string, Exchange["calls"]>();
  entries.forEach(({ type, fields }, index) => {
    if (type === "ai") {
      const calls: Exchange["calls"] = toolCallsOf(fields).map((call) => ({
        id: textOf(call.id),
        name: textOf(call.name ?? fieldsOf(call.function)?.name),
      }));
      open = grouped(calls, ({ id }) => id);
      if (calls.length > 0) pairing.exchanges.push({ index, calls });
    } else if (type === "tool") {
      const call = open.get(textOf(fields.tool_call_id))?.shift();
      if (call) call.resultIndex = index;
      else pairing.orphans.push(index);
    }
  });
  return pairing;
}

/** Calls whose arguments did not parse are answered like any other. */
export function toolCallsOf({ tool_calls, invalid_tool_calls }: Fields): Fields[] {
  return [tool_calls, invalid_tool_calls].flatMap((calls) =>
    Array.isArray(calls) ? calls.map((call) => fieldsOf(call) ?? {}) : [],
  );
}

/** As LangChain keeps one whose arguments did not parse. */
export function isInvalidCall({ type, args }: Fields): boolean {
  return type === "invalid_tool_call" || typeof args === "string";
}

/** The indexes of the call and of its results. */
export function membersOf({ index, calls }: Exchange): number[] {
  return [index, ...calls.flatMap(({ resultIndex }) => resultIndex ?? [])];
}

/** The indexes of the other messages that stand between a call and its last result. */
export function intrudersIn(exchange: Exchange): number[] {
  const members = new Set(membersOf(exchange));
  const span = Array.from({ length: Math.max(...members) - exchange.index }, (_, offset) => exchange.index + offset);
  return span.filter((index) => !members.has(index));
}

export function isAnswered({ calls }: Exchange): boolean {
  return calls.every(({ resultIndex }) => resultIndex !== undefined);
}

/** Only results follow it, so the missing ones may yet come. */
export function isLatest({ index }: Exchange, entries: Entry[]): boolean {
  return entries.findLastIndex(({ type }) => type !== "tool") === index;
}

function textOf(value: Value | undefined): string {
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}
