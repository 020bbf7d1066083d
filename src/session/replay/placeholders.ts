/** A replay sends no key anywhere, but a client may refuse to be built without one. These are the variables to fill in. */
import type { TurnSettings } from "../../protocol/client/turns";
import { HIDDEN } from "../../protocol/names";
import { fieldsOf } from "../../values/forms";
import { providerOf } from "../conversation";
import { hiddenNamesIn, leavesIn, revealed } from "../credentials/hide";
import { kindOf } from "../credentials/rules";
import { sessionErrors } from "../errors";
import { tasksOf, type Transcript } from "./transcript";

/** For a credential among a turn's settings. */
export const PLACEHOLDER = "replay-placeholder-0";

export const placeholderFor = (variable: string): string => `replay-placeholder-1-${variable}`;

/** With the marks that the record has for the real ones. */
export function withoutPlaceholders(text: string): string {
  return text.replaceAll(PLACEHOLDER, HIDDEN).replace(/replay-placeholder-1-([A-Z\d_]+)/g, "$${$1}");
}

/** Also as a field of a settings class. */
const VARIABLE = /\b(?!api_key\b)[a-z][a-z\d]*(?:_[a-z\d]+)*_(?:key|token|secret|password)\b/gi;

/** Those of the providers that gave its replies. Code may choose its model by whether one is set. */
export function keysUsedBy(transcript: Transcript): string[] {
  const replies = tasksOf(transcript).flatMap(({ calls = [] }) => calls.map(({ output }) => fieldsOf(output) ?? {}));
  const providers = new Set(replies.flatMap((reply) => /^[a-z]+/.exec(providerOf(reply) ?? "")?.[0] ?? []));
  return [...providers].map((name) => `${name.replace("mistralai", "mistral").toUpperCase()}_API_KEY`);
}

export function keysNamedIn(error: string): string[] {
  return (error.match(VARIABLE) ?? [])
    .map((name) => name.toUpperCase())
    .filter((name) => kindOf(name) === "credential");
}

/** The launch may have the credentials that the record lacks. Only real calls need them. */
export function withCredentials(
  recorded: TurnSettings,
  launch: TurnSettings,
  takesPlaceholders: boolean,
): TurnSettings {
  const standIns = takesPlaceholders ? hiddenNamesIn(recorded).map((name) => [name, PLACEHOLDER] as const) : [];
  const { settings, missing } = revealed(recorded, new Map([...standIns, ...leavesIn(launch)]));
  if (missing.length > 0) throw sessionErrors.needsCredentials(missing);
  return settings;
}
