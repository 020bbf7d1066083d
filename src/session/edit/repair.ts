/** Makes a conversation one that providers accept, and takes as little from it as will do. */
import {
  conversationItems,
  entriesOf,
  intrudersIn,
  isAnswered,
  isLatest,
  membersOf,
  pair,
  type Entry,
} from "../conversation";
import { hasRefusedOpening, openingOf } from "../pairing/opening";
import { branchOf } from "../position";
import type { Scene } from "../scene";
import { without, type Choice, type Outcome } from "./removal";
import { namesOf, refusedNodes, withWaitingSettled, type Settlement } from "./repair-waiting";

type Context = Parameters<Choice>[1];

export const repaired =
  (waiting?: Settlement): Choice =>
  (entries, context) =>
    [withoutUnpaired, withWaitingSettled(waiting), withResultsAdjacent, withHumanFirst].reduce<Outcome>(
      (outcome, step) => {
        const { mends = [], ...next } = step(outcome.kept, context);
        const all = [...(outcome.mends ?? []), ...mends];
        return { ...outcome, ...next, ...(all.length > 0 && { mends: all }) };
      },
      { kept: entries },
    );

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
