/** JSON as a person types it. Every front end reads typed text through here. */
import type { Json } from "./values";

/** Throws a `SyntaxError`. */
export function parseTypedJson(text: string): Json {
  return JSON.parse(text) as Json;
}

/** The text that `parseTypedJson` reads back as the same value. */
export function typedJsonText(json: Json, indent?: number): string {
  return JSON.stringify(json, null, indent);
}
