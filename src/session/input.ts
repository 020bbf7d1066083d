/** Checks a turn's input before anything is written. */
import { messageOf } from "../protocol/errors";
import type { GraphDescription, GraphShape } from "../protocol/graph";
import { MAX_VALUE_DEPTH } from "../protocol/limits";
import { isTypedNumber, parseTypedJson, typedJsonText } from "../protocol/typed-json";
import type { Json } from "../protocol/values";
import { isObject } from "../values/forms";
import { sessionErrors } from "./errors";

const PREVIEW_LENGTH = 80;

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

/** What names a thread in a list: the input's first text, if it has one. */
export function previewOfInput(input: Json): string {
  const firstText = (value: Json | undefined): string | undefined => {
    if (typeof value !== "object" || value === null) return typeof value === "string" ? value : undefined;
    if (isTypedNumber(value)) return undefined;
    if (isObject(value) && "content" in value) return firstText(value.content);
    if (isObject(value) && typeof value.text === "string") return value.text;
    return Object.values(value).map(firstText).find(Boolean);
  };
  return (firstText(input) ?? typedJsonText(input)).slice(0, PREVIEW_LENGTH).replace(/\s+/g, " ");
}
