/** The places at which two values differ, however deep they lie and however long the lists and texts around them. */
import { diffArrays, diffLines } from "diff";
import type { Difference, Differences, KeyChange } from "../../protocol/client/history";
import type { ValuePath } from "../../protocol/client/views";
import { SHOWN_TEXT_LENGTH } from "../../protocol/embedded";
import { isTypedNumber } from "../../protocol/typed-json";
import type { Hash, Json, JsonObject } from "../../protocol/values";
import type { Values } from "../../store/values";
import { isObject, shown } from "../../values/forms";
import { entriesOf, messageOf } from "../conversation";
import { abbreviated } from "./abbreviation";
import { withReferences } from "./embedded";
import { unshared } from "./unshared";

const MOST_PLACES = 200;
const LIMITS = { timeout: 200 };
/** Of a text that is too long to send, so many characters stay on each side of what differs. */
const CONTEXT = 80;
/** How far among the added items a removed record's new version is looked for. */
const REACH = 20;

type State = Record<string, Hash>;

export function withDifferences(values: Values, changes: KeyChange[], before: State, after: State): KeyChange[] {
  return changes.map((change) => {
    const sides = [before[change.key], after[change.key]];
    if (change.kind === "changed") {
      const [old, now] = unshared(values, values.read(sides[0]!), values.read(sides[1]!));
      return { ...change, differences: [differencesOf(shown(old, values.read, true), shown(now, values.read, true))] };
    }
    if (change.kind !== "messages" || change.changed.length === 0) return change;
    const [old, now] = sides.map((hash) => {
      const entries = new Map(entriesOf(values, values.items(hash) ?? []).map((entry) => [entry.id, entry]));
      return (id: string): Json => ({ ...messageOf(values, entries.get(id)!), id: null });
    });
    return {
      ...change,
      differences: change.changed.map((pair) => differencesOf(old!(pair.before.id), now!(pair.after.id))),
    };
  });
}

/** What was lost or altered comes first, so that many additions do not hide it. */
export function differencesOf(before: Json, after: Json): Differences {
  const all = [...between(before, after, [])];
  const sorted = [...all.filter((place) => "before" in place), ...all.filter((place) => !("before" in place))];
  const places = sorted.slice(0, MOST_PLACES).map(({ path, ...sides }) => ({ path, ...abbreviated(sides).value }));
  return { places, total: all.length };
}

const isRecord = (value: Json | undefined): value is JsonObject => isObject(value) && !isTypedNumber(value);
const textOf = (value: Json | undefined): string => JSON.stringify(value);

function* between(before: Json, after: Json, path: ValuePath): Generator<Difference> {
  if (before === after) return;
  if (Array.isArray(before) && Array.isArray(after)) yield* betweenLists(before, after, path);
  else if (typeof before === "string" && typeof after === "string") yield* betweenTexts(before, after, path);
  else if (isRecord(before) && isRecord(after)) {
    for (const key of Object.keys({ ...before, ...after })) {
      if (!Object.hasOwn(after, key)) yield { path: [...path, key], before: before[key] };
      else if (!Object.hasOwn(before, key)) yield { path: [...path, key], after: after[key] };
      else yield* between(before[key]!, after[key]!, [...path, key]);
    }
  } else if (textOf(before) !== textOf(after)) yield { path, before, after };
}

/** How many members both have at the start, and how many of the rest at the end. */
function sharedEnds(first: ArrayLike<string>, second: ArrayLike<string>): [number, number] {
  const most = Math.min(first.length, second.length);
  let [start, end] = [0, 0];
  while (start < most && first[start] === second[start]) start++;
  while (start + end < most && first[first.length - 1 - end] === second[second.length - 1 - end]) end++;
  return [start, end];
}

interface Run {
  added: boolean;
  removed: boolean;
  count: number;
}

/** The stretches that differ, each as its ranges in the first and in the second sequence. */
function* stretches(runs: Run[], start: number): Generator<{ from: [number, number]; to: [number, number] }> {
  let [from, to, fromEnd, toEnd] = [start, start, start, start];
  for (const { added, removed, count } of [...runs, { added: false, removed: false, count: 0 }]) {
    if (removed) fromEnd += count;
    else if (added) toEnd += count;
    else {
      if (fromEnd > from || toEnd > to) yield { from: [from, fromEnd], to: [to, toEnd] };
      [from, to] = [(fromEnd += count), (toEnd += count)];
    }
  }
}

function* betweenLists(before: Json[], after: Json[], path: ValuePath): Generator<Difference> {
  const [first, second] = [before.map(textOf), after.map(textOf)];
  const [start, end] = sharedEnds(first, second);
  const [old, now] = [first.slice(start, first.length - end), second.slice(start, second.length - end)];
  const replaced = [
    { added: false, removed: true, count: old.length },
    { added: true, removed: false, count: now.length },
  ];
  const runs = old.length > 0 && now.length > 0 ? diffArrays(old, now, LIMITS) : undefined;
  for (const { from, to } of stretches(runs ?? replaced, start)) {
    const isInPlace = from[1] - from[0] === to[1] - to[0];
    let next = to[0];
    function* addedUpTo(last: number): Generator<Difference> {
      for (; next < last; next++) yield { path: [...path, next], after: after[next] };
    }
    for (let index = from[0]; index < from[1]; index++) {
      const item = before[index]!;
      const candidates = after.slice(next, Math.min(to[1], next + REACH));
      const offset = isRecord(item) ? closestTo(item, candidates) : isInPlace && candidates.length > 0 ? 0 : -1;
      if (offset < 0) {
        yield { path: [...path, index], before: item };
        continue;
      }
      yield* addedUpTo(next + offset);
      yield* between(item, after[next]!, [...path, next]);
      next++;
    }
    yield* addedUpTo(to[1]);
  }
}

/** The record with its id, else the one that has most of its values, if that is at least half. Else -1. */
function closestTo(record: JsonObject, candidates: Json[]): number {
  const keys = Object.keys(record);
  const scores = candidates.map((other) => {
    if (!isRecord(other)) return 0;
    if (record.id != null && other.id != null) return textOf(record.id) === textOf(other.id) ? Infinity : 0;
    return keys.filter((key) => textOf(record[key]) === textOf(other[key])).length;
  });
  const best = Math.max(0, ...scores);
  return best > 0 && best * 2 >= keys.length ? scores.indexOf(best) : -1;
}

function* betweenTexts(first: string, second: string, path: ValuePath): Generator<Difference> {
  const [before, after] = [withReferences(first), withReferences(second)];
  if (Math.max(before.length, after.length) <= SHOWN_TEXT_LENGTH) return yield { path, before, after };
  const [old, now] = [before.split(/(?<=\n)/), after.split(/(?<=\n)/)];
  const runs = diffLines(before, after, LIMITS);
  if (!runs) return yield { path, ...narrowed(before, after) };
  for (const { from, to } of stretches(runs, 0)) {
    yield { path, ...narrowed(old.slice(...from).join(""), now.slice(...to).join("")) };
  }
}

function narrowed(before: string, after: string): { before: string; after: string } {
  const [start = 0, end = 0] = sharedEnds(before, after).map((shared) => Math.max(0, shared - CONTEXT));
  const middle = (text: string): string =>
    `${start ? "…" : ""}${text.slice(start, text.length - end)}${end ? "…" : ""}`;
  return { before: middle(before), after: middle(after) };
}
