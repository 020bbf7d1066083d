/** Makes a conversation one that providers accept, and takes as little from it as will do. */
import type { Value } from "../../protocol/values";
import { fieldsOf } from "../../values/forms";
import {
  conversationItems,
  entriesOf,
  intrudersIn,
  isAnswered,
  isLatest,
  membersOf,
  pair,
  toolCallsOf,
  type Entry,
  type Exchange,
} from "../conversation";
import { hasRefusedOpening, openingOf } from "../pairing/opening";
import { areStranded } from "../pairing/waiting-calls";
import { branchOf, innermost, pendingAt } from "../position";
import { checkpointOf, type Scene } from "../scene";
import type { Draft } from "./draft";
import { withMembers } from "./members";
import { without, type Choice, type Outcome } from "./removal";
import { withCopiesFollowed } from "./replies/copies";

type Context = Parameters<Choice>[1];

export const repaired: Choice = (entries, context) =>
  [withoutUnpaired, withWaitingSettled, withResultsAdjacent, withHumanFirst].reduce<Outcome>(
    (outcome, step) => {
      const { mends = [], ...next } = step(outcome.kept, context);
      const all = [...(outcome.mends ?? []), ...mends];
      return { ...outcome, ...next, ...(all.length > 0 && { mends: all }) };
    },
    { kept: entries },
  );

const namesOf = (calls: Exchange["calls"]): string => calls.map(({ name }) => name).join(", ");

/** The latest calls are spared while a pending node may still answer them. */
function withWaitingSettled(entries: Entry[], { key, scene, draft }: Context): Outcome {
  const exchange = pair(entries).exchanges.at(-1);
  if (!exchange || isAnswered(exchange) || !isLatest(exchange, entries)) return { kept: entries };
  const pending = [...new Set(pendingAt(innermost(scene.position)).map(({ name }) => `"${name}"`))];
  const waiting = exchange.calls.filter(({ resultIndex }) => resultIndex === undefined);
  if (pending.length > 0 && !areStranded(scene.thread, scene.shapes, checkpointOf(scene), key, refusedNodes(scene))) {
    const who = pending.join(" or ");
    return { kept: entries, note: `The call of ${namesOf(waiting)} stays, as ${who} may yet lead to its result.` };
  }
  if (pending.length === 0 || waiting.length === exchange.calls.length) {
    return { kept: without(entries, [exchange.index]) };
  }
  // The run goes on from the other results, as after a hand-off.
  return {
    kept: entries.with(exchange.index, withAnsweredCalls(draft, entries[exchange.index]!, exchange)),
    mends: [`The call of ${namesOf(waiting)}, which has no result, leaves its message.`],
  };
}

/** The nodes that have failed on a model's error. */
function refusedNodes({ thread, position }: Scene): string[] {
  const isRefusal = (id: string): boolean => {
    const call = thread.calls.get(id);
    return call?.callKind === "model" && call.error !== undefined;
  };
  return pendingAt(innermost(position))
    .filter(({ status, calls = [] }) => status === "failed" && calls.some(isRefusal))
    .map(({ name }) => name);
}

function withAnsweredCalls(draft: Draft, entry: Entry, { calls }: Exchange): Entry {
  const answered = toolCallsOf(entry.fields).filter((_, order) => calls[order]!.resultIndex !== undefined);
  const lists = ["tool_calls", "invalid_tool_calls"].flatMap((name): [string, Value][] => {
    const list = entry.fields[name];
    return Array.isArray(list) ? [[name, list.filter((call) => answered.includes(fieldsOf(call)!))]] : [];
  });
  const old = draft.values.read(entry.hash);
  const message = withCopiesFollowed(draft.values, old, withMembers(old, Object.fromEntries(lists)));
  return { ...entry, hash: draft.addValue(message), fields: fieldsOf(message)! };
}

function withoutUnpaired(entries: Entry[]): Outcome {
  const { exchanges, orphans } = pair(entries);
  const broken = exchanges.filter((exchange) => !isAnswered(exchange) && !isLatest(exchange, entries));
  return { kept: without(entries, [...orphans, ...broken.map(({ index }) => index)]) };
}

function withResultsAdjacent(entries: Entry[]): Outcome {
  const kept = [...entries];
  const mends: string[] = [];
  for (const exchange of pair(entries).exchanges) {
    const intruders = intrudersIn(exchange);
    if (intruders.length === 0) continue;
    const order = [...membersOf(exchange).sort((a, b) => a - b), ...intruders];
    kept.splice(exchange.index, order.length, ...order.map((index) => entries[index]!));
    mends.push(`What stands between the call of ${namesOf(exchange.calls)} and its result moves to after the result.`);
  }
  return { kept, mends };
}

/** A conversation that never began with a human is most likely sent after a prompt of the node's own, unless a model refused it. */
function withHumanFirst(entries: Entry[], { key, scene, draft }: Context): Outcome {
  const hashes = entries.map(({ hash }) => hash);
  if (!hasRefusedOpening(draft.values, hashes)) return { kept: entries };
  const first = entries.findIndex(({ type }) => type !== "system");
  const human = entries.findIndex(({ type }) => type === "human");
  const lost = lastWithHumanFirst(scene, key).findLast(({ type }) => type === "human");
  if (human >= 0 && (lost || refusedNodes(scene).length > 0)) {
    return { kept: without(entries, [...entries.keys()].slice(first, human)) };
  }
  if (!lost) return { kept: entries };
  return {
    kept: entries.toSpliced(first, 0, lost),
    mends: ["The last human message comes back, as Gemini refuses a tool call with none before it."],
  };
}

function lastWithHumanFirst({ thread, position }: Scene, key: string): Entry[] {
  for (const { state } of position.toReversed().flatMap(({ checkpoint }) => [...branchOf(thread, checkpoint)])) {
    const items = conversationItems(thread.values, state[key]) ?? [];
    if (openingOf(thread.values, items)?.by === "human") return entriesOf(thread.values, items);
  }
  return [];
}
