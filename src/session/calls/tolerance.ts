/** Compares what two runs made, less what differs each time: the run's date and time, and fresh ids. Replay and reuse share it. */
import type { ValuePath } from "../../protocol/client/views";
import type { Fields, Value } from "../../protocol/values";
import { fieldsOf, isAbsent, isTagged, mapValues, shown } from "../../values/forms";
import { mapMembers, withKeys } from "../../values/inline";
import { isPacked } from "../../values/packed";
import { isRealMessage } from "../conversation";
import type { Given } from "./given";
import { inEnglish } from "./date-names";
import { sentPartOf } from "./sent-part";
import { mapWords, wordChangesIn, type WordChange } from "./short-ids";
import { areSameMoment, isClock, isId, isTrace, mapIds, splitAtVarying } from "./varying";

/** The first place at which two values differ. A side is missing where it has nothing. */
export interface Mismatch {
  path: ValuePath;
  expected?: Value;
  actual?: Value;
}

export interface Circumstances {
  /** When the steps on record ran, oldest first. */
  recordedAt(): Date[];
  /** From the load of today's code until now. */
  runsAt(): Date[];
  given(): Given;
  /** For two words that look like random ids, and that nothing else explains. */
  mayBeFresh(change: WordChange): boolean;
  ignoredTexts?: RegExp[];
}

type Ignores = (path: ValuePath) => boolean;

/** Its values have their lists in place. */
export class Tolerance {
  /** For each id on record that was made afresh, the new one. */
  private readonly renames = new Map<string, string>();
  private readonly newIds = new Set<string>();
  private seen: [recorded: string, now: string][] = [];
  /** A state shares most of its objects with the one before. */
  private readonly alike = new WeakMap<object, object>();

  constructor(private readonly circumstances: Circumstances) {}

  /** Where there is none, it learns the new ids. */
  mismatch(expected: Value | undefined, actual: Value | undefined, ignores?: Ignores): Mismatch | undefined {
    this.seen = [];
    const found = this.compare(expected, actual, [], ignores);
    for (const [recorded, now] of found ? [] : this.seen) {
      // A result from the record may have brought the old id back, before the new one was known.
      if (recorded === now) this.renames.delete(recorded);
      else {
        this.renames.set(recorded, now);
        this.newIds.add(now);
      }
    }
    return found;
  }

  /** A value from the record as today's run would have it: a reply may quote an id that its prompt had. */
  renamed(value: Value): Value {
    if (this.renames.size === 0) return value;
    const newId = (id: string): string => this.renames.get(id) ?? id;
    const renamed = (text: string): string => this.renames.get(text) ?? mapWords(mapIds(text, newId), newId);
    const visit = (member: Value): Value =>
      typeof member === "string" ? renamed(member) : withKeys(mapMembers(member, visit), renamed);
    return visit(value);
  }

  isSameText(expected: string, actual: string): boolean {
    if (expected === actual) return true;
    const [old, now] = [expected, actual].map((text) => this.withoutIgnored(text)) as [string, string];
    if (this.hasSameParts(old, now)) return true;
    const [english, nowEnglish] = [inEnglish(old), inEnglish(now)];
    return (english !== old || nowEnglish !== now) && this.hasSameParts(english, nowEnglish);
  }

  private withoutIgnored(text: string): string {
    return (this.circumstances.ignoredTexts ?? []).reduce((rest, pattern) => rest.replace(pattern, ""), text);
  }

  private hasSameParts(expected: string, actual: string): boolean {
    const [old, now] = [splitAtVarying(expected), splitAtVarying(actual)];
    // A random id may look like a year.
    if (old.length !== now.length)
      return wordChangesIn(expected, actual)?.every((change) => this.isShortId(change)) ?? false;
    // What varies is at the odd places.
    const changes = old.map((part, at) => (at % 2 === 0 ? wordChangesIn(part, now[at]!) : []));
    return (
      changes.every((words) => words !== undefined) &&
      old.every((part, at) => at % 2 === 0 || part === now[at] || this.mayVary(part, now[at]!)) &&
      changes.flat().every((change) => this.isShortId(change))
    );
  }

  private isShortId(change: WordChange): boolean {
    const { old, now } = change;
    const given = this.circumstances.given();
    return !given.has(old) && !given.hasSeen(now) && this.mayRename(old, now) && this.circumstances.mayBeFresh(change);
  }

  /** Not if two ids have changed places. */
  private mayRename(old: string, now: string): boolean {
    this.seen.push([old, now]);
    return !this.newIds.has(now) || (this.renames.get(old) ?? now) === now;
  }

  private mayVary(old: string, now: string): boolean {
    if (isTrace(old) || isTrace(now)) return isTrace(old) && isTrace(now);
    const given = this.circumstances.given();
    const fromOutside = [old, now].filter((part) => given.has(part)).length;
    if (isId(old) || isId(now)) return isId(old) && isId(now) && fromOutside === 0 && this.mayRename(old, now);
    const [recordedAt, runsAt] = [this.circumstances.recordedAt(), this.circumstances.runsAt()];
    // The user may have named the day that a prompt tells too. That can only explain it once the day has changed.
    const isOtherDay = recordedAt.at(-1)?.toJSON().slice(0, 10) !== runsAt.at(-1)?.toJSON().slice(0, 10);
    return fromOutside <= (isOtherDay && !isClock(now) ? 1 : 0) && areSameMoment([old, recordedAt], [now, runsAt]);
  }

  private compare(
    expected: Value | undefined,
    actual: Value | undefined,
    path: ValuePath,
    ignores?: Ignores,
  ): Mismatch | undefined {
    if (expected === actual) return void this.noteOwnIds(expected);
    if (ignores?.(path)) return undefined;
    const here = { path, expected, actual };
    if (expected === undefined || actual === undefined) return here;
    if (isRealMessage(expected) && isRealMessage(actual)) this.noteIds(expected, actual);
    const areObjects = expected instanceof Object && actual instanceof Object;
    if (areObjects && this.alike.get(expected) === actual) return undefined;
    const [old, now] = [comparable(expected), comparable(actual)];
    const [oldFields, fields] = [fieldsOf(old), fieldsOf(now)];
    let found: Mismatch | undefined;
    if (Array.isArray(old) && Array.isArray(now)) {
      found = this.compareLists(old, isSet(actual) ? this.inOrderOf(old, now) : now, path, ignores);
    } else if (oldFields && fields) {
      found = this.compareFields(oldFields, fields, path, ignores);
    } else {
      const areAlike = typeof old === typeof now && (typeof old === "string" || typeof old === "number");
      found = old === now || (areAlike && this.isSameScalar(old, now)) ? undefined : here;
    }
    if (!found && areObjects) this.alike.set(expected, actual);
    return found;
  }

  /** Of numbers, only a time since 1970 may vary, and a whole one that is long enough for an id. */
  private isSameScalar(old: string | number, now: Value): boolean {
    const mayVary =
      typeof old === "string" ||
      old >= (Number.isInteger(old) ? 1e5 : 1e9) ||
      Boolean(this.circumstances.ignoredTexts?.length);
    return mayVary && this.isSameText(String(old), String(now));
  }

  private noteIds(expected: Value, actual: Value): void {
    const [old, now] = [fieldsOf(expected)!.id, fieldsOf(actual)!.id];
    if (typeof old === "string" && typeof now === "string") this.seen.push([old, now]);
  }

  /** Both sides have this message, or this list of them. */
  private noteOwnIds(value: Value | undefined): void {
    if (this.renames.size === 0 || !(value instanceof Object)) return;
    for (const item of Array.isArray(value) ? value : [value]) if (isRealMessage(item)) this.noteIds(item, item);
  }

  private compareLists(old: Value[], now: Value[], path: ValuePath, ignores?: Ignores): Mismatch | undefined {
    for (let at = 0; at < Math.max(old.length, now.length); at++) {
      const found = this.compare(old[at], now[at], [...path, at], ignores);
      if (!found) continue;
      if (old.length === now.length) return found;
      let sameAtEnd = 0;
      const shorter = Math.min(old.length, now.length);
      while (at + sameAtEnd < shorter && !this.compare(old.at(-1 - sameAtEnd), now.at(-1 - sameAtEnd), [])) sameAtEnd++;
      const [expected, actual] = [old, now].map((list) => list.slice(at, list.length - sameAtEnd));
      const orNothing = (items: Value[]): Value | undefined => (items.length > 1 ? items : items[0]);
      return { path: [...path, at], expected: orNothing(expected!), actual: orNothing(actual!) };
    }
    return undefined;
  }

  private inOrderOf(old: Value[], now: Value[]): Value[] {
    const left = [...now];
    const taken = old.flatMap((item) => {
      const at = left.findIndex((other) => !this.compare(item, other, []));
      return at < 0 ? [] : left.splice(at, 1);
    });
    return [...taken, ...left];
  }

  /** A key may be a fresh id too. */
  private compareFields(old: Fields, now: Fields, path: ValuePath, ignores?: Ignores): Mismatch | undefined {
    const member = (fields: Fields, key: string): Value | undefined =>
      Object.hasOwn(fields, key) && !isAbsent(fields[key]!) ? fields[key] : undefined;
    const added = Object.keys(now).filter((key) => !Object.hasOwn(old, key));
    for (const key of Object.keys(old)) {
      const at = Object.hasOwn(now, key) ? -1 : added.findIndex((other) => this.isSameText(key, other));
      const nowKey = at < 0 ? key : added.splice(at, 1)[0]!;
      const found = this.compare(member(old, key), member(now, nowKey), [...path, key], ignores);
      if (found) return found;
    }
    return added.map((key) => this.compare(undefined, member(now, key), [...path, key], ignores)).find(Boolean);
  }
}

function isSet(value: Value): boolean {
  return isTagged(value) && /^(frozen)?set$/i.test(value.label ?? "");
}

const plainMessages = new WeakMap<object, Value>();

/** One level of a value, without its class. A message has no id and no metadata here. */
export function comparable(value: Value): Value {
  if (!isTagged(value)) return value;
  if (isPacked(value)) return shown(value, () => null);
  if (isRealMessage(value)) {
    if (!plainMessages.has(value)) {
      const { artifact = null, ...fields } = mapValues(value.fields!, (field) => shown(field, () => null));
      plainMessages.set(value, { ...(sentPartOf(fields) as Fields), ...(artifact !== null && { artifact }) });
    }
    return plainMessages.get(value)!;
  }
  if (value.fields) return { $lg: "object", fields: value.fields };
  return value.lossy ? (value.label ?? null) : comparable(value.value ?? null);
}
