/** Values, messages, calls and errors as short texts of one line. */
import type { GraphError } from "../../../protocol/graph";
import type { Fields, Value } from "../../../protocol/values";
import type { Values } from "../../../store/values";
import { contentOf, fieldsOf, isAbsent, isListNode, presentKeys } from "../../../values/forms";
import { itemsBetween } from "../../../values/list-ends";
import { longTextIn } from "../../../values/long-texts";
import { isBinary } from "../../../values/sizes";
import { messageType, toolCallsOf, typeOfRole } from "../../conversation";
import { previewOf } from "../tree";

export const LINE_LENGTH = 160;
export const VALUE_LENGTH = 60;

export function line(text: string, room = LINE_LENGTH): string {
  const start = (longTextIn(text)?.start ?? text)
    .trimStart()
    .slice(0, room * 4)
    .replace(/\s+/g, " ")
    .trimEnd();
  return start.length > room ? `${start.slice(0, room).replace(/\p{Cs}$/u, "")}…` : start;
}

export function errorText({ name, message }: GraphError): string {
  return line(message ? `${name}: ${message}` : name);
}

/** Of a stored list too, without reading the rest. A negative `start` counts from the end. */
export function itemsOf(values: Values, value: Value, start: number, count: number): Value[] | undefined {
  const list = contentOf(value);
  if (!Array.isArray(list) && !isListNode(list)) return undefined;
  const from = start < 0 ? Math.max(0, list.length + start) : start;
  if (Array.isArray(list)) return list.slice(from, from + count);
  return itemsBetween(list, values.read, from, from + count).map(values.read);
}

export function isEmpty(value: Value): boolean {
  const content = contentOf(value);
  if (content === null || content === "" || isAbsent(content)) return true;
  if (Array.isArray(content) || isListNode(content)) return content.length === 0;
  const fields = fieldsOf(content);
  return fields !== undefined && Object.keys(fields).length === 0;
}

export function valueText(values: Values, value: Value, room = VALUE_LENGTH): string {
  const few = isListNode(value) ? itemsOf(values, value, 0, room / 2)! : value;
  return previewOf(values, few, room, true);
}

/** A text without its quotes, and a message as what it says. */
export function plainText(values: Values, value: Value): string {
  const message = messageType(value) ? asMessage(value) : undefined;
  if (message) return saidIn(values, message.fields);
  const content = contentOf(value);
  return typeof content === "string" && !isBinary(value) ? line(content) : valueText(values, value, LINE_LENGTH);
}

export interface Said {
  type: string;
  fields: Fields;
}

/** Also LangChain's short form, a `[role, content]` pair. */
export function asMessage(value: Value): Said | undefined {
  const type = messageType(value);
  if (type !== undefined) return { type, fields: fieldsOf(value)! };
  const pair = contentOf(value);
  const role = Array.isArray(pair) && pair.length === 2 ? typeOfRole(pair[0]) : undefined;
  return role === undefined ? undefined : { type: role, fields: { content: (pair as Value[])[1]! } };
}

/** Its text, with a word for each image or file. Thinking and the copies of its calls are left out. */
export function textOf(values: Values, { content = null }: Fields): string {
  const whole = contentOf(content);
  if (typeof whole === "string") return whole;
  if (!Array.isArray(whole)) return isEmpty(whole) ? "" : valueText(values, whole, LINE_LENGTH);
  const parts = whole.map((block) => {
    if (typeof block === "string") return block;
    const { type, text } = fieldsOf(block) ?? {};
    if (typeof text === "string" && type !== "reasoning") return text;
    if (typeof type !== "string") return valueText(values, block);
    const medium = /image|audio|video|file|document/.exec(type)?.[0];
    return medium && !type.includes("call") ? `[${medium}]` : "";
  });
  return parts.filter(Boolean).join(" ");
}

/** Its text, or else the calls that it asks for. */
export function saidIn(values: Values, fields: Fields): string {
  const calls = (): string[] => requestsIn(fields).map(({ name, args }) => callText(values, name, args));
  return line(textOf(values, fields)) || line(calls().join(", "));
}

export interface Request {
  id?: Value;
  name: string;
  args: Value;
}

export function requestsIn(message: Fields): Request[] {
  return toolCallsOf(message).map(({ id, name, args, function: asOpenAi }) => {
    const written = fieldsOf(asOpenAi);
    return { id, name: String(name ?? written?.name ?? "tool"), args: args ?? parsed(written?.arguments) };
  });
}

function parsed(text: Value | undefined): Value {
  try {
    return typeof text === "string" ? (JSON.parse(text) as Value) : (text ?? {});
  } catch {
    return text!;
  }
}

/** A lone text needs no name. */
export function callText(values: Values, name: string, args: Value): string {
  const named = fieldsOf(args);
  const given = named ? Object.values(named) : [args];
  const text =
    named && (given.length > 1 || typeof given[0] !== "string")
      ? fieldsText(values, named)
      : given.map((arg) => valueText(values, arg, 100));
  return line(`${name}(${String(text)})`);
}

export function fieldsText(values: Values, fields: Fields): string {
  return presentKeys(fields)
    .slice(0, LINE_LENGTH / 4)
    .map((key) => `${key}: ${valueText(values, fields[key]!)}`)
    .join(", ");
}
