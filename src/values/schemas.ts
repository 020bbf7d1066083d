/** Reads the JSON Schemas of a graph's input and context. */
import type { JsonObject } from "../protocol/values";
import { isObject } from "./forms";

export function defaultsOf({ properties }: JsonObject): JsonObject {
  const fields = Object.entries(isObject(properties) ? properties : {});
  return Object.fromEntries(
    fields.flatMap(([key, field]) => (isObject(field) && field.default !== undefined ? [[key, field.default]] : [])),
  );
}

/** Zod lists a key that has a default as required too. */
export function neededKeys(schema: JsonObject): string[] {
  const defaults = defaultsOf(schema);
  return Array.isArray(schema.required) ? schema.required.map(String).filter((key) => !(key in defaults)) : [];
}
