/** Messages and changes as single lines, for dialogs and quick picks. */
import type { Difference, KeyChange } from "../../protocol/client/history";
import type { Message } from "../../protocol/client/views";
import { isTypedObject, isTypedNumber, typedJsonText } from "../../protocol/typed-json";
import type { Json, JsonObject } from "../../protocol/values";

const LINE_CHARACTERS = 100;
const VALUE_CHARACTERS = 60;
/** Of two long texts that differ late, this much of what they share is shown. */
const LEAD_CHARACTERS = 20;

function cut(text: string, length: number): string {
  return text.slice(0, length).replace(/\s+/g, " ") + (text.length > length ? "…" : "");
}

/** Whole if it is short, and else in words: JSON that is cut off says little. */
function short(value: Json | undefined): string {
  if (typeof value === "string") return `"${cut(value, VALUE_CHARACTERS)}"`;
  const text = typedJsonText(value ?? null);
  if (text.length <= VALUE_CHARACTERS || isTypedNumber(value)) return text;
  if (Array.isArray(value)) return `a list of ${value.length}`;
  return isTypedObject(value) ? `an object with ${cut(Object.keys(value).join(", "), VALUE_CHARACTERS)}` : text;
}

export function describeMessage({ type, content, tool_calls, invalid_tool_calls }: Message): string {
  const textOf = (block: Json): string =>
    typeof block === "string" ? block : isTypedObject(block) && typeof block.text === "string" ? block.text : "";
  const signatureOf = ({ name, args, function: written }: JsonObject): string => {
    const listed = Object.entries(isTypedObject(args) ? args : {}).map(([key, value]) => `${key}: ${short(value)}`);
    return `${String(isTypedObject(written) ? written.name : name)}(${isTypedObject(args) ? listed.join(", ") : "…"})`;
  };
  const calls = [tool_calls, invalid_tool_calls].flat().filter(isTypedObject).map(signatureOf);
  const parts = [...[content].flat().map(textOf), ...calls].filter(Boolean);
  return `${type}: ${cut(parts.join(" "), LINE_CHARACTERS) || "no text"}`;
}

function describeDifference(key: string, { path, before, after }: Difference): string {
  const place = key + path.map((step) => (typeof step === "number" ? `[${step}]` : `.${step}`)).join("");
  if (before === undefined) return `${place}: add ${short(after)}`;
  if (after === undefined) return `${place}: remove ${short(before)}`;
  if (typeof before !== "string" || typeof after !== "string") return `${place}: ${short(before)} → ${short(after)}`;
  let shared = 0;
  while (shared < before.length && before[shared] === after[shared]) shared++;
  const start = shared > VALUE_CHARACTERS - LEAD_CHARACTERS ? shared - LEAD_CHARACTERS : 0;
  return `${place}: ${[before, after].map((text) => short((start > 0 ? "…" : "") + text.slice(start))).join(" → ")}`;
}

export function describeChange(change: KeyChange): string[] {
  const { key, differences = [] } = change;
  if (change.kind === "added") return [`${key}: set to ${short(change.after)}`];
  if (change.kind === "removed") return [`${key}: removed`];
  const lines =
    change.kind === "changed"
      ? differences.flatMap(({ places }) => places.map((place) => describeDifference(key, place)))
      : [
          ...change.removed.map((message) => `${key}: remove ${describeMessage(message)}`),
          ...change.changed.map(({ after }) => `${key}: change to ${describeMessage(after)}`),
          ...change.added.map((message) => `${key}: add ${describeMessage(message)}`),
        ];
  // Only a type may differ, or the messages' order.
  return lines.length > 0 ? lines : [`${key}: changed`];
}
