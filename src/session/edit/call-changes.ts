/** What an edit does to the tool calls that are waiting to run: those of a conversation's last AI message. */
import { isDeepStrictEqual } from "node:util";
import type { Fields, Hash, Json } from "../../protocol/values";
import type { Values } from "../../store/values";
import { shown } from "../../values/forms";
import { conversationItems, entriesOf, isAnswered, pair, toolCallsOf, type Entry } from "../conversation";

export interface CallChanges {
  /** Each call as it was, and as it is unless it was removed. */
  kept: { before: Fields; after?: Fields }[];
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

export function agreeIn(values: Values, keys: string[], first: Fields, second: Fields): boolean {
  const shownOf = (call: Fields): Json[] => keys.map((key) => shown(call[key] ?? null, values.read));
  return isDeepStrictEqual(shownOf(first), shownOf(second));
}

function changesIn(values: Values, beforeHash: Hash | undefined, afterHash: Hash | undefined): CallChanges {
  const [before, after] = [beforeHash, afterHash].map((hash) =>
    entriesOf(values, conversationItems(values, hash) ?? []),
  ) as [Entry[], Entry[]];
  const [was, is] = [before, after].map((entries) => entries.findLast(({ type }) => type === "ai"));
  if (!was || !isOpen(before)) return { kept: [], added: [], isReplyGone: false };
  // With the last one gone, an earlier message is the last, and its calls are history.
  const isEarlier = is?.id !== was.id && before.some(({ id }) => id === is?.id) && !isOpen(after);
  const left = is && !isEarlier ? toolCallsOf(is.fields) : [];
  const kept: CallChanges["kept"] = toolCallsOf(was.fields).map((call) => ({ before: call }));
  // Providers repeat ids, and a user may change one.
  for (const keys of [["id", "name", "args"], ["id"], ["name"]]) {
    for (const call of kept.filter(({ after }) => !after)) {
      const index = left.findIndex((candidate) => agreeIn(values, keys, call.before, candidate));
      if (index >= 0) call.after = left.splice(index, 1)[0];
    }
  }
  return { kept, added: left, isReplyGone: !is || isEarlier };
}

/** The last AI message has a call that no result answers. */
function isOpen(entries: Entry[]): boolean {
  const exchange = pair(entries).exchanges.at(-1);
  return !!exchange && exchange.index === entries.findLastIndex(({ type }) => type === "ai") && !isAnswered(exchange);
}
