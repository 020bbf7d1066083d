/** The texts and numbers of a value that a server sent as plain JSON, and the dates that may be among them. */
import type { ValuePath } from "../../../protocol/client/views";
import { grouped } from "../../../protocol/grouped";
import type { Changed } from "../../../protocol/runner/conform";
import type { Value } from "../../../protocol/values";
import { fieldsOf, isTagged } from "../../../values/forms";
import { mapMembers } from "../../../values/inline";
import { isRealMessage } from "../../conversation";

export interface Leaf {
  path: ValuePath;
  value: Value;
}

const DATE = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[\d.:+Z-]*$/;
/** The members of one name nearly always have one type, so a few stand for the rest. */
const SAMPLED = { ofOneName: 3, ofAll: 30 };
const ANY_TIME = "2000-01-01T00:00:00Z";

/** `value` is inline. Messages and what has got its type are left out. */
export function leavesOf(value: Value, path: ValuePath = []): Leaf[] {
  if (typeof value !== "object") return [{ path, value }];
  if (isRealMessage(value) || (isTagged(value) && !value.fields)) return [];
  const members: [string | number, Value][] = Array.isArray(value)
    ? [...value.entries()]
    : Object.entries(fieldsOf(value) ?? {});
  return members.flatMap(([key, member]) => leavesOf(member, [...path, key]));
}

/** It has the form in which a server sends a date. */
export function isDateText({ value }: Leaf): boolean {
  return typeof value === "string" && DATE.test(value);
}

/** A sample of them. */
export function dateTextsIn(whole: Value): Leaf[] {
  const texts = leavesOf(whole).filter(isDateText);
  const byName = grouped(texts, ({ path }) => path.findLast((key) => typeof key === "string"));
  return [...byName.values()].flatMap((named) => named.slice(0, SAMPLED.ofOneName)).slice(0, SAMPLED.ofAll);
}

/** The edit that puts one of the language's own dates in a leaf's place. */
export function withDateAt(whole: Value, leaf: Leaf, isPython: boolean): { value: Value; changed: Changed } {
  const date: Value = isPython
    ? { $lg: "moment", value: ANY_TIME, meta: { class: "datetime:datetime" } }
    : { $lg: "date", value: ANY_TIME };
  const put = (value: Value, [first, ...rest]: ValuePath): Value =>
    first === undefined ? date : mapMembers(value, (member, key) => (key === first ? put(member, rest) : member));
  const changed = leaf.path.reduceRight<Changed>((inner, key) => ({ members: { [key]: inner } }), {
    before: leaf.value,
  });
  return { value: put(whole, leaf.path), changed };
}
