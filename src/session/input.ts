/** Checks a turn's input before anything is written. */
import { replaceBase64 } from "../protocol/embedded";
import { messageOf } from "../protocol/errors";
import type { GraphDescription, GraphShape } from "../protocol/graph";
import { MAX_VALUE_DEPTH } from "../protocol/limits";
import { isTypedNumber, parseTypedJson, typedJsonText } from "../protocol/typed-json";
import type { Json } from "../protocol/values";
import { isObject } from "../values/forms";
import { typeOfRole } from "./conversation";
import { sessionErrors } from "./errors";
import { line } from "./inspect/story/wording";

const PREVIEW_LENGTH = 80;
const SEARCHED_LENGTH = 2000;

export function parseInput(text: string, subject = "The input"): Json {
  try {
    // Trimming drops the BOM of a file that the shell has pasted in.
    return parseTypedJson(text.trim());
  } catch (error) {
    throw sessionErrors.inputNotJson(subject, messageOf(error));
  }
}

/** For whatever a user gives, before anything walks it by recursion. */
export function checkDepth<Given extends Json>(given: Given): Given {
  let level: Json[] = [given];
  for (let depth = 0; level.length > 0; depth++) {
    if (depth >= MAX_VALUE_DEPTH) throw sessionErrors.tooDeep(MAX_VALUE_DEPTH);
    level = level.flatMap((value) => (typeof value === "object" && value !== null ? Object.values(value) : []));
  }
  return given;
}

/** A graph with keys takes an object, or its JSON as a text, which is what a prompt in launch.json gives. */
export function checkedInput({ bareState, stateKeys }: GraphShape, input: Json): Json {
  checkDepth(input);
  if (bareState && input !== null) return input;
  const parsed = typeof input === "string" ? checkDepth(parseInput(input)) : input;
  if (!isObject(parsed) || isTypedNumber(parsed)) throw sessionErrors.inputNotObject(stateKeys);
  return parsed;
}

/** LangGraph drops these without a word. */
export function ignoredKeys({ shape, inputSchema }: GraphDescription, input: Json): string[] {
  const known = [...shape.stateKeys, ...Object.keys(inputSchema?.properties ?? {})];
  return shape.bareState || !isObject(input) ? [] : Object.keys(input).filter((key) => !known.includes(key));
}

/** What names a thread: the input's first human message, or else its first text. */
export function previewOfInput(input: Json): string {
  const members = (value: Json): Json[] =>
    typeof value === "object" && value !== null && !isTypedNumber(value) ? Object.values(value) : [];
  const firstText = (value: Json): string | undefined => {
    if (typeof value === "string") return replaceBase64(value.slice(0, SEARCHED_LENGTH), () => "…").trim();
    if (isObject(value) && "content" in value) return firstText(value.content);
    if (isObject(value) && typeof value.text === "string") return firstText(value.text);
    if (isObject(value) && /^(input_)?(image|audio|video|file)/.test(String(value.type))) return undefined;
    return members(value).map(firstText).find(Boolean);
  };
  const firstSaid = (value: Json): string | undefined => {
    const [role, content] = isObject(value) ? [value.role ?? value.type, value.content] : members(value);
    if (typeOfRole(role) === "human" && content !== undefined) return firstText(content) || "(attachment)";
    return members(value).map(firstSaid).find(Boolean);
  };
  const messages = isObject(input) ? (input.messages ?? null) : null;
  const rest = isObject(input) && members(input).length === 0 ? "" : typedJsonText(input);
  return line(firstSaid(input) || firstText(messages) || firstText(input) || rest, PREVIEW_LENGTH);
}
