/** Knows the marks that stand for credentials in what is on record. */
import { HIDDEN } from "../../protocol/names";
import { kindOfVariable } from "./rules";
import type { Secrets } from "./secrets";

/** The record may be from a session that had other variables, so a name that is a credential's counts too. */
export function markIn(text: string, secrets?: Secrets): string | undefined {
  if (text.includes(HIDDEN)) return HIDDEN;
  for (const [mark, name] of text.matchAll(/\$\{([^\s${}]+)\}/g)) {
    const isCredential = name === name!.toUpperCase() && kindOfVariable(name, mark) === "credential";
    if (isCredential || secrets?.certain.hasLabel(mark)) return mark;
  }
  return undefined;
}
