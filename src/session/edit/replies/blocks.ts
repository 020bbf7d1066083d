/** Small changes to a stored message's parts. */
import type { Fields, Value } from "../../../protocol/values";
import { fieldsOf } from "../../../values/forms";
import { withFields } from "../members";

export const partsOf = (value: Value | undefined): Fields => fieldsOf(value) ?? {};

export const listOf = (value: Value | undefined): Value[] => (Array.isArray(value) ? value : []);

export const startsWith = (value: Value | undefined, prefix: string): boolean =>
  typeof value === "string" && value.startsWith(prefix);

export function omitting(value: Value, ...names: string[]): Value {
  const fields = Object.fromEntries(Object.entries(partsOf(value)).filter(([name]) => !names.includes(name)));
  return fieldsOf(value) ? withFields(value, fields) : value;
}

/** Without those members of one of its members. */
export function omittingIn(owner: Fields, member: string, ...names: string[]): Fields {
  return owner[member] === undefined ? owner : { ...owner, [member]: omitting(owner[member], ...names) };
}

export function isThought(block: Value): boolean {
  const { type, thought } = partsOf(block);
  return thought === true || ["thinking", "redacted_thinking", "reasoning"].includes(type as string);
}

/** What a provider checks a thought against. */
export function sealOf(block: Value): Value | undefined {
  const { signature, extras, data, id } = partsOf(block);
  if (!isThought(block)) return undefined;
  return signature ?? partsOf(extras).signature ?? data ?? (startsWith(id, "rs_") ? id : undefined);
}
