/** Numbers as they were typed, on their way from an edit to a value of the graph's language. */
import { isIntegerText, isTypedNumber } from "../protocol/typed-json";
import type { Json, Tagged, Value } from "../protocol/values";
import { isObject, isTagged, mapValues, plainObject } from "./forms";

export type Literal = Tagged & { $lg: "literal"; value: string };

export const literal = (text: string): Literal => ({ $lg: "literal", value: text });

export function isLiteral(value: Value | undefined): value is Literal {
  return isTagged(value) && value.$lg === "literal";
}

export function valueOfTyped(json: Json): Value {
  if (isTypedNumber(json)) return literal(json.$lgNumber);
  if (Array.isArray(json)) return json.map(valueOfTyped);
  return isObject(json) ? plainObject(mapValues(json, valueOfTyped)) : json;
}

/** What Python reads from the text, in the form that its runner writes. */
export function pythonNumber(text: string): Value {
  const number = Number(text);
  if (isIntegerText(text)) return Number.isSafeInteger(number) ? number + 0 : { $lg: "int", value: text, label: "int" };
  if (Number.isFinite(number) && !Number.isInteger(number)) return number;
  const isExact = Number.isSafeInteger(number) && !Object.is(number, -0);
  return { $lg: "float", value: isExact ? number : text, label: "float" };
}
