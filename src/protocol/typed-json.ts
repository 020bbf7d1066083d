/** JSON as a person types it. Every front end reads typed text through here. */
import { createScanner } from "jsonc-parser";
import type { Json } from "./values";

/** Throws a `SyntaxError`. */
export function parseTypedJson(text: string): Json {
  return JSON.parse(text) as Json;
}

/** The text that `parseTypedJson` reads back as the same value. */
export function typedJsonText(json: Json, indent?: number): string {
  return JSON.stringify(json, null, indent);
}

/** For a file that is known to be whole, and may have comments and trailing commas. */
export function parseCommentedJson(text: string): Json {
  const tokens = tokensOf(text);
  return parseTypedJson(tokens.filter((token, at) => token !== "," || !/^[\]}]/.test(tokens[at + 1]!)).join(""));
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
