/** Lays edited JSON over a stored value, so that whatever was not touched keeps its type and messages stay messages. */
import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { grouped } from "../../protocol/grouped";
import { MADE_UP_ID } from "../../protocol/names";
import { fitsDouble, isIntegerText, isTypedNumber, plainJson, type TypedNumber } from "../../protocol/typed-json";
import type { Fields, Hash, Json, JsonObject, Tagged, Value } from "../../protocol/values";
import { isListed, listItems, writeList } from "../../values/blobs";
import { fieldsOf, isAbsent, isListNode, isObject, isTagged, mapValues, plainObject, shown } from "../../values/forms";
import { literal } from "../../values/literals";
import { entriesOf, isRealMessage, messageType, providerOf, shownEntry, typeOfRole, type Entry } from "../conversation";
import { sessionErrors } from "../errors";
import type { Draft } from "./draft";
import { isEmptied, withCopiesFollowed } from "./replies/copies";

const ROLES: Record<string, string> = { human: "user", ai: "assistant" };

/** For a whole key, where a list is stored by its items unless it is long. */
export function mergeWhole(draft: Draft, old: Value | undefined, next: Json): Value {
  const startsList =
    Array.isArray(next) && !isListNode(old) && !isTagged(old) && !(Array.isArray(old) && !isListed(old));
  return merge(draft, startsList ? writeList([], draft.addBlob) : old, next);
}

/** Each `TypedNumber` becomes a literal, unless the old value decides its type. */
export function merge(draft: Draft, old: Value | undefined, next: Json): Value {
  const { read } = draft.values;
  if (old !== undefined && isDeepStrictEqual(shown(old, read), next)) return old;
  if (isListNode(old) && Array.isArray(next)) return mergeStoredList(draft, listItems(old, read), next);
  if (isRealMessage(old)) checkMessage(next);
  if (typeof next === "number" || isTypedNumber(next)) return mergeNumber(old, next);

  if (isScalarTag(old) && kindOf(shown(old.value, read)) === kindOf(next)) {
    return { ...old, value: merge(draft, old.value, next) };
  }
  if (Array.isArray(next)) {
    const items = Array.isArray(old) ? old : [];
    const matches = match(
      items.map((item) => shown(item, read)),
      next,
    );
    return next.map((item, index) => merge(draft, items[matches[index] ?? -1], item));
  }
  if (!isObject(next)) return next;

  const fields = fieldsOf(old) ?? {};
  const hidden = Object.entries(fields).filter(([key, field]) => isAbsent(field) && !Object.hasOwn(next, key));
  const merged: Fields = {
    ...mapValues(next, (field, key) => merge(draft, Object.hasOwn(fields, key) ? fields[key] : undefined, field)),
    ...Object.fromEntries(hidden),
  };
  const value = isTagged(old) && old.fields ? { ...old, fields: merged } : plainObject(merged);
  return old !== undefined && messageType(old) ? withCopiesFollowed(draft.values, old, value) : value;
}

function isScalarTag(value: Value | undefined): value is Tagged & { value: Value } {
  return isTagged(value) && !value.fields && !value.lossy && value.value !== undefined;
}

function mergeNumber(old: Value | undefined, next: number | TypedNumber): Value {
  const text = typeof next === "number" ? String(next) : next.$lgNumber;
  if (typeof old === "number" && !Number.isSafeInteger(old) && old === Number(text) && fitsDouble(text)) return old;
  const typed = typeof next === "number" && Math.abs(next) <= Number.MAX_SAFE_INTEGER ? next : literal(text);
  if (!isScalarTag(old) || old.$lg === "int") return typed;
  if (old.$lg === "bigint") return isIntegerText(text) ? { ...old, value: text } : typed;
  if (old.$lg === "float") return typeof typed === "number" && Number.isInteger(typed) ? literal(`${text}.0`) : typed;
  // A Decimal is shown as text, and a user may well type one without its quotes.
  if (typeof old.value === "string") return /^-?\d[\d.]*$/.test(old.value) ? { ...old, value: text } : typed;
  return typeof old.value === "number" || isScalarTag(old.value)
    ? { ...old, value: mergeNumber(old.value, next) }
    : typed;
}

function mergeStoredList(draft: Draft, items: Hash[], next: Json[]): Value {
  const { values } = draft;
  const entries = entriesOf(values, items);
  const before = entries.map((entry) => shownEntry(values, entry));
  const matches = match(before, next);
  const holdsReal = items.some((item) => isRealMessage(values.read(item)));
  const holdsPlain = !holdsReal && entries.some(({ type }) => type !== undefined);
  const hasIds = entries.every(({ type, fields }) => type === undefined || fields.id != null);

  const provider = entries.map(({ fields }) => providerOf(fields)).findLast(Boolean);

  const hashes = next.flatMap((item, index) => {
    const at = matches[index];
    const entry = at === undefined ? undefined : entries[at];
    if (entry && isDeepStrictEqual(before[at!], item)) return entry.hash;
    if (entry) {
      const old = values.read(entry.hash);
      const edited = merge(draft, old, undecorated(item, entry));
      return isEmptied(edited) && !isEmptied(old) ? [] : draft.addValue(edited);
    }
    if (holdsPlain) return draft.addValue(merge(draft, undefined, asPlainMessage(item)));
    const isTyped = isObject(item) && "type" in item && messageType(item) !== undefined;
    if (!holdsReal && !isTyped) return draft.addValue(merge(draft, undefined, item));
    return draft.addValue(withCopiesFollowed(values, undefined, newMessage(draft, item, hasIds), provider));
  });
  return writeList(hashes, draft.addBlob);
}

/** For each new item, the old one that it is: an equal one, else one with its id, else the one between the same neighbours. */
export function match(before: Json[], typed: Json[]): (number | undefined)[] {
  const next = plainJson(typed);
  const matches = new Array<number | undefined>(next.length).fill(undefined);
  const taken = new Set<number>();
  const idOf = (item: Json): string | undefined =>
    isObject(item) && item.id != null ? JSON.stringify(item.id) : undefined;
  for (const keyOf of [(item: Json): string => JSON.stringify(item), idOf]) {
    // The first is last, so that taking it costs nothing.
    const free = grouped([...before.keys()].filter((index) => !taken.has(index)).reverse(), (index) =>
      keyOf(before[index]!),
    );
    free.delete(undefined);
    next.forEach((item, index) => {
      matches[index] ??= free.get(keyOf(item))?.pop();
      if (matches[index] !== undefined) taken.add(matches[index]);
    });
  }
  next.forEach((item, index) => {
    const candidate = index === 0 ? 0 : (matches[index - 1] ?? NaN) + 1;
    const old = before[candidate];
    if (matches[index] !== undefined || old === undefined || taken.has(candidate)) return;
    // A message with another id, or none, is a new message in the old one's place.
    if (isObject(old) && "type" in old && idOf(old) !== idOf(item) && messageType(old)) return;
    matches[index] = candidate;
    taken.add(candidate);
  });
  return matches;
}

/** Takes away the `type` and `id` that a message was only shown with. */
function undecorated(item: Json, entry: Entry): Json {
  if (!isObject(item) || entry.type === undefined) return item;
  const { id, type, ...rest } = item;
  const { fields } = entry;
  const ownId = id === entry.id ? (fields.id as Json | undefined) : id;
  const ownType = type === entry.type ? (fields.type as Json | undefined) : "type" in fields ? type : undefined;
  if (typeof type === "string" && type !== entry.type && "role" in fields) rest.role = ROLES[type] ?? type;
  if (ownType !== undefined) rest.type = ownType;
  if (ownId !== undefined && !isTagged(ownId)) rest.id = ownId;
  return rest;
}

function withoutMadeUpId({ id, ...rest }: JsonObject): JsonObject {
  return id === undefined || String(id).startsWith(MADE_UP_ID) ? rest : { ...rest, id };
}

function asPlainMessage(item: Json): Json {
  if (!isObject(item) || messageType(item) === undefined) return item;
  const { type, ...rest } = withoutMadeUpId(item);
  return { role: ROLES[String(type)] ?? type ?? null, ...rest };
}

export function newMessage(draft: Draft, item: Json, needsId: boolean): Value {
  const { role, ...given } = isObject(item) ? withoutMadeUpId(item) : { role: "user", content: item };
  const message: JsonObject = { content: "", ...given, type: typeOfRole(given.type ?? role) ?? given.type ?? null };
  if (needsId) message.id ??= randomUUID();
  checkMessage(message);
  return { $lg: "message", fields: mapValues(message, (field) => merge(draft, undefined, field)) };
}

function checkMessage(json: Json): void {
  if (!isObject(json)) throw sessionErrors.notAMessage("must be an object");
  if (!["human", "ai", "tool", "system", "generic", "function"].includes(String(json.type))) {
    throw sessionErrors.notAMessage(`cannot have the type ${JSON.stringify(json.type ?? null)}`);
  }
  if (kindOf(json.content) !== "string" && kindOf(json.content) !== "list") {
    throw sessionErrors.notAMessage("needs a text or a list of blocks as its content");
  }
  if (json.type === "tool" && typeof json.tool_call_id !== "string") {
    throw sessionErrors.notAMessage("of the type tool needs a tool_call_id");
  }
  if (json.tool_calls != null && !(Array.isArray(json.tool_calls) && json.tool_calls.every(isObject))) {
    throw sessionErrors.notAMessage("needs a list of objects as its tool_calls");
  }
}

function kindOf(json: Json | undefined): string {
  if (isTypedNumber(json)) return "number";
  return Array.isArray(json) ? "list" : json === null ? "null" : typeof json;
}
