/** JSON as a person types it. Every front end reads typed text through here. */
import { createScanner } from "jsonc-parser";
import { isObject } from "./objects";
import type { Json, JsonObject } from "./values";

/** A number whose spelling a JavaScript number would lose, such as `1.0`, `19.90` or `1234567890123456781`. */
export type TypedNumber = { $lgNumber: string };

const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;

/** A `TypedNumber` is none. */
export function isTypedObject(json: unknown): json is JsonObject {
  return isObject(json) && !isTypedNumber(json);
}

export function isTypedNumber(json: unknown): json is TypedNumber {
  const text = (json as Partial<TypedNumber> | null | undefined)?.$lgNumber;
  return typeof text === "string" && NUMBER.test(text) && Object.keys(json as object).length === 1;
}

/** Throws a `SyntaxError`. */
export function parseTypedJson(text: string): Json {
  const plain = JSON.parse(text) as Json;
  const tokens = tokensOf(text);
  return tokens.some(needsSpelling) ? fromTokens(tokens) : plain;
}

/** For a file that is known to be whole, and may have comments and trailing commas. */
export function parseCommentedJson(text: string): Json {
  const tokens = tokensOf(text);
  return fromTokens(tokens.filter((token, at) => token !== "," || !/^[\]}]/.test(tokens[at + 1]!)));
}

/** The text that `parseTypedJson` reads back as the same value. */
export function typedJsonText(json: Json, indent?: number): string {
  // The quotes inside a JSON text are escaped, so this finds no part of one.
  return JSON.stringify(json, null, indent).replace(/\{\s*"\$lgNumber": ?"([^"]*)"\s*\}/g, (whole, text: string) =>
    NUMBER.test(text) ? text : whole,
  );
}

export function mapTypedNumbers(json: Json, map: (text: string) => Json): Json {
  if (isTypedNumber(json)) return map(json.$lgNumber);
  if (typeof json !== "object" || json === null) return json;
  if (Array.isArray(json)) return json.map((item) => mapTypedNumbers(item, map));
  return Object.fromEntries(Object.entries(json).map(([key, member]) => [key, mapTypedNumbers(member, map)]));
}

/** As `JSON.parse` would have read it. */
export function plainJson<Typed extends Json>(json: Typed): Typed {
  return mapTypedNumbers(json, Number) as Typed;
}

export const isIntegerText = (text: string): boolean => /^-?\d+$/.test(text);

/** The nearest double, written in its shortest form or to as many digits, is this number again. */
export function fitsDouble(text: string): boolean {
  const digitsOf = (number: string): string => number.replace(/[eE].*|\D/g, "").replace(/^0+|0+$/g, "");
  const [number, digits] = [Number(text), digitsOf(text)];
  if (!Number.isFinite(number)) return false;
  if (digits === digitsOf(String(number))) return true;
  if (isIntegerText(text)) return BigInt(text) === BigInt(number);
  return digits.length <= 100 && digits === digitsOf(number.toPrecision(digits.length));
}

function needsSpelling(token: string): boolean {
  if (!/^[-\d]/.test(token)) return false;
  return String(Number(token)) !== token || Math.abs(Number(token)) > Number.MAX_SAFE_INTEGER;
}

function fromTokens(tokens: string[]): Json {
  return JSON.parse(
    tokens.map((token) => (needsSpelling(token) ? `{"$lgNumber":"${token}"}` : token)).join(""),
  ) as Json;
}

/** Without spaces and comments. */
function tokensOf(text: string): string[] {
  const scanner = createScanner(text, true);
  const tokens: string[] = [];
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    tokens.push(text.slice(scanner.getTokenOffset(), scanner.getPosition()));
  }
  return tokens;
}
