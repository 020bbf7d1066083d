/** Tells a JSON object from a list and from `null`. */
import type { JsonObject } from "./values";

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
