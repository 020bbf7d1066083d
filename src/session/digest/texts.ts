/** Values, messages, errors and findings at the length that a digest has room for. */
import type { Finding } from "../../protocol/client/findings";
import type { GraphError, SourceLocation } from "../../protocol/graph";
import type { Json, Value } from "../../protocol/values";
import type { Values } from "../../store/values";
import { longTextIn } from "../../values/long-texts";
import { isBinary } from "../../values/sizes";
import { messageType } from "../conversation";
import { withReferences } from "../inspect/embedded";
import { asMessage, requestsIn, textOf, valueText } from "../inspect/story/wording";

export const DIGEST_LENGTH = 20_000;
const LONGEST_VALUE = 16_000;
const LONGEST_STACK = 1500;

/** `values` are the brief ones. A text has no quotes, and a message is what it says and asks for. */
export function wholeText(values: Values, value: Value, room = LONGEST_VALUE): string {
  const message = messageType(value) === undefined ? undefined : asMessage(value);
  if (!message) {
    const isText = typeof value === "string" && value !== "" && !isBinary(value);
    return withReferences(isText ? startOf(value) : valueText(values, value, room));
  }
  const { type, fields } = message;
  const calls = requestsIn(fields).map(({ name, args }) => `calls ${name}(${valueText(values, args, room)})`);
  const role = `${type}${type === "tool" && fields.name ? ` ${String(fields.name)}` : ""}`;
  const said = [withReferences(startOf(textOf(values, fields))), ...calls].filter(Boolean).join("\n");
  return `${role}${fields.status === "error" ? " (error)" : ""}: ${said || "(empty)"}`;
}

function startOf(text: string): string {
  return (longTextIn(text)?.start ?? text).slice(0, DIGEST_LENGTH);
}

export function jsonText(value: Json | undefined): string {
  return JSON.stringify(value ?? null).slice(0, DIGEST_LENGTH);
}

export function durationText(milliseconds: number): string {
  return milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}

export function placeText(source: SourceLocation | undefined): string {
  return source ? ` (${source.path}${source.cell === undefined ? "" : `:cell ${source.cell}`}:${source.line})` : "";
}

export function errorLine({ name, message, source }: GraphError, room = DIGEST_LENGTH): string {
  return `${name}: ${message.length > room ? `${message.slice(0, room)}…` : message}${placeText(source)}`;
}

/** Its frames. Python has the innermost last, and JavaScript first. */
export function framesOf({ stack = "" }: GraphError): string {
  const isPython = stack.includes("Traceback (most recent call last)");
  const lines = stack.split("\n").filter((line) => (isPython ? /^ {2,}\S/ : /^\s+at /).test(line));
  const text = lines.map((line) => line.trim()).join("\n");
  if (text.length <= LONGEST_STACK) return text;
  return isPython ? `…${text.slice(-LONGEST_STACK)}` : `${text.slice(0, LONGEST_STACK)}…`;
}

export function findingText({ kind, message, source }: Omit<Finding, "checkpointId">): string {
  return `[${kind}] ${message}${placeText(source)}`;
}
