/** What an edit does to the tool calls that are waiting to run: those of a conversation's last AI message. */
import { isDeepStrictEqual } from "node:util";
import type { Fields, Hash, Json } from "../../protocol/values";
import type { Values } from "../../store/values";
import { shown } from "../../values/forms";
import { conversationItems, entriesOf, isInvalidCall, pair, toolCallsOf, type Entry } from "../conversation";

export interface CallChanges {
  /** Each call as it was, and as it is unless it was removed. `isDone`: it has a result. `isSettled`: the edit gave it that. */
  kept: { before: Fields; after?: Fields; isDone?: boolean; isSettled?: boolean }[];
  added: Fields[];
  /** The message itself was removed. */
  isReplyGone: boolean;
}

type State = Record<string, Hash | undefined>;

export function callChanges(values: Values, before: State, after: State): CallChanges {
  const all = Object.keys(before).map((key) => changesIn(values, before[key], after[key]));
  return {
    kept: all.flatMap(({ kept }) => kept),
    added: all.flatMap(({ added }) => added),
    isReplyGone: all.some(({ isReplyGone }) => isReplyGone),
  };
}

export function areAllRemoved({ kept, added }: CallChanges): boolean {
  return kept.length > 0 && added.length === 0 && kept.every(({ after }) => !after);
}

/** Every call is removed or has its result. */
export function isNoneLeft({ kept, added }: CallChanges): boolean {
  return kept.length > 0 && added.length === 0 && kept.every(({ after, isDone }) => !after || isDone);
}

/** A conversation ends with calls that have yet to run. */
export function awaitsTools(values: Values, state: State): boolean {
  return Object.values(state).some((hash) => {
    const entries = entriesOf(values, conversationItems(values, hash) ?? []);
    return entries.findLast(({ type }) => type !== "tool")?.type === "ai" && lastCalls(entries).includes(false);
  });
}

/** The conversation now ends with a call that can run, and that it did not have. */
export function hasNewCall(values: Values, before: Hash | undefined, after: Hash | undefined): boolean {
  return changesIn(values, before, after).added.some((call) => !isInvalidCall(call));
}

export function agreeIn(values: Values, keys: string[], first: Fields, second: Fields): boolean {
  const shownOf = (call: Fields): Json[] => keys.map((key) => shown(call[key] ?? null, values.read));
  return isDeepStrictEqual(shownOf(first), shownOf(second));
}

function changesIn(values: Values, beforeHash: Hash | undefined, afterHash: Hash | undefined): CallChanges {
  const [before, after] = [beforeHash, afterHash].map((hash) =>
    entriesOf(values, conversationItems(values, hash) ?? []),
  ) as [Entry[], Entry[]];
  const [was, is] = [before, after].map((entries) => entries.findLast(({ type }) => type === "ai"));
  if (!was || !lastCalls(before).includes(false)) return { kept: [], added: [], isReplyGone: false };
  // With the last one gone, an earlier message is the last, and its calls are history.
  const isTwinGone = countOf(was, after) < countOf(was, before) && after.findLast(({ type }) => type !== "tool") !== is;
  const isEarlier = is?.hash === was.hash ? isTwinGone : is?.id !== was.id && before.some(({ id }) => id === is?.id);
  const now = is && !isEarlier ? toolCallsOf(is.fields) : [];
  const left = [...now];
  const kept: CallChanges["kept"] = toolCallsOf(was.fields).map((call) => ({ before: call }));
  // Providers repeat ids, and a user may change one.
  for (const keys of [["id", "name", "args", "function"], ["id"], ["name"]]) {
    for (const call of kept.filter(({ after }) => !after)) {
      const index = left.findIndex(
        (candidate) => isAsReadable(call.before, candidate) && agreeIn(values, keys, call.before, candidate),
      );
      if (index >= 0) call.after = left.splice(index, 1)[0];
    }
  }
  const [hadResult, hasResult] = [lastCalls(before), lastCalls(after)];
  const isDone = (call: Fields): boolean => hasResult[now.indexOf(call)] ?? false;
  kept.forEach((call, index) => {
    call.isDone = call.after && isDone(call.after);
    call.isSettled = call.isDone && !hadResult[index];
  });
  return { kept, added: left.filter((call) => !isDone(call)), isReplyGone: !is || isEarlier };
}

/** Nothing was sent for a call whose arguments did not parse, so once it is mended it is a new one. */
function isAsReadable(first: Fields, second: Fields): boolean {
  return isInvalidCall(first) === isInvalidCall(second);
}

/** Messages without ids can be equal. */
function countOf({ hash }: Entry, entries: Entry[]): number {
  return entries.filter((entry) => entry.hash === hash).length;
}

/** For each call of the last AI message, whether a result answers it. */
function lastCalls(entries: Entry[]): boolean[] {
  const exchange = pair(entries).exchanges.at(-1);
  const isLast = exchange?.index === entries.findLastIndex(({ type }) => type === "ai");
  return isLast ? exchange.calls.map(({ resultIndex }) => resultIndex !== undefined) : [];
}
