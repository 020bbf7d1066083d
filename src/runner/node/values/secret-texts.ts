/** Applies the host's list of what must not be written down: a client that is kept in the state holds its API key. */
import { SHORTEST_SECRET } from "../../../protocol/limits";
import type { SecretTexts } from "../../../protocol/runner/methods";

const inherited = { ...process.env };
const ofCalls = new Set<string[]>();
let told: SecretTexts | undefined;
let wholeTexts: Set<string> | undefined;

export function setSecretTexts(secrets: SecretTexts): void {
  told = secrets;
  wholeTexts = undefined;
}

/** For an application, until the host has judged its environment. */
export function hideAllVariables(): void {
  setSecretTexts({
    values: [],
    prefixes: ["Bearer "],
    parts: [],
    uncut: [],
    variables: [],
    shortestVariable: SHORTEST_SECRET,
  });
}

/** For an application's call, which may also have added to the environment. Returns what ends it. */
export function hideWhile(texts: string[]): () => void {
  const own = texts.filter((text) => text.length >= SHORTEST_SECRET);
  wholeTexts = undefined;
  if (own.length > 0) ofCalls.add(own);
  return () => void ofCalls.delete(own);
}

export function isSecret(text: string): boolean {
  if (!told) return false;
  for (const own of ofCalls) if (own.some((secret) => text.includes(secret))) return true;
  wholeTexts ??= wholeTextsOf(told);
  return wholeTexts.has(text) || told.parts.some((part) => text.includes(part));
}

function wholeTextsOf({ values, prefixes, variables, shortestVariable }: SecretTexts): Set<string> {
  const judged = new Set(variables.map((name) => inherited[name]));
  const others = Object.values(process.env).filter(
    (value = "") => value.length >= shortestVariable && !judged.has(value),
  );
  return new Set([...values, ...others].flatMap((value) => ["", ...prefixes].map((prefix) => prefix + value)));
}

export function uncutTexts(): readonly string[] {
  return told?.uncut ?? [];
}
