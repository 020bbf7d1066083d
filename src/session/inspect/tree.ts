/** A stored value as a tree of rows, read no further than what is shown. */
import type { ValuePath, ValueRow } from "../../protocol/client/views";
import type { Fields, Hash, Json, Value } from "../../protocol/values";
import type { Values } from "../../store/values";
import { listItems } from "../../values/blobs";
import {
  contentOf,
  fieldsOf,
  isAbsent,
  isListNode,
  isTagged,
  presentKeys,
  shown,
  spellingOf,
} from "../../values/forms";
import { isPacked } from "../../values/packed";
import { isBinary, sizeText } from "../../values/sizes";
import { lengthOf, memberAt, shapeOf, tableShape } from "../../values/tables";
import { conversationKeys, isRealMessage } from "../conversation";
import { sessionErrors } from "../errors";
import { firstLossy } from "./lossy";
import { recordsOf } from "./records";

export interface Page {
  start?: number;
  count?: number;
}

export interface Child {
  key: string | number;
  read(): Value;
}

const PREVIEW_LENGTH = 200;
const SKETCHED_CELLS = 1000;

export function paged<Item>(items: Item[], { start = 0, count }: Page): Item[] {
  return items.slice(start, count === undefined ? undefined : start + count);
}

export function numbersIn(length: number, { start = 0, count = length }: Page): number[] {
  return Array.from({ length: Math.max(0, Math.min(count, length - start)) }, (_, at) => start + at);
}

/** With brackets throughout, it is an expression in JavaScript and in Python alike. */
export function pathText(path: ValuePath, style?: "brackets"): string {
  return path
    .map((key, index) => {
      if (index === 0) return key;
      return !style && /^[\p{L}_$][\p{L}\p{N}_$]*$/u.test(String(key)) ? `.${key}` : `[${JSON.stringify(key)}]`;
    })
    .join("");
}

export function stateChildren(values: Values, state: Record<string, Hash>): Child[] {
  return Object.entries(state)
    .filter(([, hash]) => !isAbsent(values.outline(hash)))
    .map(([key, hash]) => ({ key, read: () => values.read(hash) }));
}

export function childrenOf(values: Values, value: Value, page: Page = {}): Child[] {
  const content = contentOf(value);
  if (!isList(content)) {
    const fields = fieldsOf(content) ?? {};
    return paged(presentKeys(fields), page).map((key) => ({ key, read: () => fields[key]! }));
  }
  const stored = isListNode(content) ? listItems(content, values.read) : undefined;
  const read = (key: number): Value => (stored ? values.read(stored[key]!) : memberAt(content, key));
  return numbersIn(childCount(values, content), page).map((key) => ({ key, read: () => read(key) }));
}

export function childCount(values: Values, value: Value): number {
  const content = contentOf(value);
  if (isListNode(content)) return content.length;
  return isList(content) ? lengthOf(content) : childrenOf(values, content).length;
}

/** `unsaved` are the values that are shown beside the state. */
export function valueAt(values: Values, state: Record<string, Hash>, path: ValuePath, unsaved: Fields = {}): Value {
  const asked = Object.entries(state).filter(([key]) => path.length === 0 || key === String(path[0]));
  let value: Value = { ...unsaved, ...Object.fromEntries(asked.map(([key, hash]) => [key, values.read(hash)])) };
  for (const key of path) {
    const child: Child | undefined = childrenOf(
      values,
      value,
      isList(value) ? { start: Math.max(0, Math.trunc(Number(key))), count: 1 } : {},
    ).find((candidate) => String(candidate.key) === String(key));
    if (!child) throw sessionErrors.unknownPath(pathText(path));
    value = child.read();
  }
  return value;
}

export function rowOf(values: Values, { key, read }: Child, previewLength = PREVIEW_LENGTH): ValueRow {
  const value = read();
  return {
    key,
    preview: previewOf(values, value, typeof value === "string" ? previewLength : PREVIEW_LENGTH),
    type: typeOf(value),
    childCount: childCount(values, value),
    table: tableShape(value) || (recordsOf(values, value)?.length ?? 0) > 1 ? true : undefined,
    lossy: firstLossy(values, value) ? true : undefined,
  };
}

export function stateRows({ brief: values }: Values, state: Record<string, Hash>): ValueRow[] {
  const conversations = conversationKeys(values, state);
  // An empty list has only its name to go by.
  const isConversation = (key: string | number): boolean =>
    conversations.includes(String(key)) || (key === "messages" && values.items(state[key])?.length === 0);
  return stateChildren(values, state).map((child) => ({
    ...rowOf(values, child),
    conversation: isConversation(child.key) || undefined,
  }));
}

/** All of it, with its numbers spelled as an edit takes them. */
export function asTyped(values: Values, value: Value): Json {
  return shown(value, values.read, true);
}

export function isList(value: Value): boolean {
  const content = contentOf(value);
  return Array.isArray(content) || isListNode(content) || isPacked(content);
}

function typeOf(value: Value): string {
  if (isTagged(value) && !isPacked(value)) return value.label ?? value.$lg;
  if (value === null) return "null";
  return isList(value) ? "list" : typeof value;
}

/** Plain data that fits is valid JSON, so that it can be edited where it stands. With `sizesBytes`, binary data and large arrays are told by their size. */
export function previewOf(values: Values, value: Value, room: number, sizesBytes = false): string {
  const text = sketch(values, value, room, sizesBytes);
  return text.length > room ? `${text.slice(0, room)}…` : text;
}

function sketch(values: Values, value: Value, room: number, sizesBytes: boolean): string {
  const inner = (part: Value, left: number): string => sketch(values, part, left, sizesBytes);
  if (typeof value === "string") return JSON.stringify(value.slice(0, Math.max(room, 0) + 1));
  if (typeof value !== "object" || value === null) return String(value);
  if (isAbsent(value)) return "undefined";
  if (isRealMessage(value)) {
    const { type, content = "", tool_calls } = fieldsOf(value)!;
    const calls = Array.isArray(tool_calls) ? tool_calls.map((call) => ` ${String(fieldsOf(call)?.name)}()`) : [];
    return `${String(type)}: ${inner(content, room)}${calls.join("")}`;
  }
  const spelling = spellingOf(value);
  if (spelling) return spelling;
  if (sizesBytes && isBinary(value)) return sizeText(value) ?? "bytes";
  const size = shapeOf(value) && sizeText(value);
  if (size && isTagged(value)) {
    const isLarge = sizesBytes && shapeOf(value)!.reduce((cells, length) => cells * length, 1) > SKETCHED_CELLS;
    return value.fields || isLarge ? size : `${size} ${inner(contentOf(value), room - size.length)}`;
  }
  if (isTagged(value) && !value.fields && !isPacked(value)) return inner(value.value ?? null, room);
  const list = isList(value);
  let text = "";
  for (const { key, read } of childrenOf(values, value, { count: Math.max(room, 0) + 1 })) {
    if (text.length > room) break;
    text += `${text && ", "}${list ? "" : `${JSON.stringify(key)}: `}`;
    text += inner(read(), room - text.length - 1);
  }
  return list ? `[${text}]` : `{${text}}`;
}
