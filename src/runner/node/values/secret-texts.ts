/** Applies the host's list of what must not be written down: a client that is kept in the state holds its API key. */
import type { SecretTexts } from "../../../protocol/runner/methods";

const inherited = { ...process.env };
let told: SecretTexts | undefined;
let wholeTexts: Set<string> | undefined;

export function setSecretTexts(secrets: SecretTexts): void {
  told = secrets;
  wholeTexts = undefined;
}

export function isSecret(text: string): boolean {
  if (!told) return false;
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
