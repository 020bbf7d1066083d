/** Which of a model's settings may be kept, and which bear on its reply. */
import { isDeepStrictEqual } from "node:util";
import type { Json, JsonObject } from "../../protocol/values";
import { isObject } from "../../values/forms";
import { kindOf, snakeCase } from "../credentials/rules";
import type { Secrets } from "../credentials/secrets";

/** How a call is carried and traced. */
const TRANSPORT =
  /^(l[cs]_.*|stream.*|disable_streaming|.*timeout|.*retries|callbacks|tags|metadata|verbose|cache|prompt_index|structured_output_format)$/;

/** They are left out and not masked, so that a call is the same with a key as without. */
export function withoutCredentials(settings: JsonObject, secrets: Secrets): JsonObject {
  return filtered(settings, (name, value) => kindOf(name, value) !== "credential", secrets.hide) as JsonObject;
}

export function hasCredentials(settings: JsonObject, secrets: Secrets): boolean {
  const whole = filtered(
    settings,
    () => true,
    (text) => text,
  );
  return !isDeepStrictEqual(withoutCredentials(settings, secrets), whole);
}

export function withoutTransport(settings: Json): Json {
  return filtered(
    settings,
    (name) => !TRANSPORT.test(snakeCase(name)),
    (text) => text,
  );
}

function filtered(json: Json, keeps: (name: string, value: Json) => boolean, text: (text: string) => string): Json {
  const visit = (value: Json, isInSchema: boolean): Json => {
    if (typeof value === "string") return text(value);
    if (Array.isArray(value)) return value.map((item) => visit(item, isInSchema));
    if (!isObject(value)) return value;
    // A schema is kept whole: a tool may have an argument named `password`.
    const isWhole = isInSchema || "properties" in value;
    const kept = Object.entries(value).filter(([name, member]) => isWhole || (member !== null && keeps(name, member)));
    return Object.fromEntries(kept.map(([name, member]) => [name, visit(member, isWhole)]));
  };
  return visit(json, false);
}
