/** Reading and writing the JSON that users type. */
import { messageOf } from "../../src/protocol/errors";
import { isTypedObject, parseTypedJson, typedJsonText } from "../../src/protocol/typed-json";
import type { Json, JsonObject } from "../../src/protocol/values";

export { isTypedObject };

export function pretty(value: Json): string {
  return typedJsonText(value, 2);
}

/** `what` starts the error's sentence, as in "The input". */
export function parseJson(text: string, what: string): Json {
  try {
    return parseTypedJson(text.trim());
  } catch (error) {
    const advice = "Correct it and try again; text goes in double quotes.";
    throw new Error(`${what} is not valid JSON: ${messageOf(error)}. ${advice}`, { cause: error });
  }
}

export function parseObject(text: string, what: string): JsonObject {
  const value = parseJson(text, what);
  if (!isTypedObject(value)) throw new Error(`${what} must be a JSON object, such as {"name": "value"}.`);
  return value;
}
