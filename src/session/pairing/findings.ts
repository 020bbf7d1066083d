/** Finds what a step or an edit has newly done to a conversation that providers refuse. */
import type { Hash } from "../../protocol/values";
import type { Thread } from "../../store/thread";
import type { Values } from "../../store/values";
import { conversationItems, entriesOf, intrudersIn, isLatest, messageType, pair } from "../conversation";
import { sharedPrefix } from "../inspect/changes";
import type { Shapes } from "../shapes";
import { hasRefusedOpening, openingOf } from "./opening";
import { areStranded, type Moment } from "./waiting-calls";

const REMEDY = "repair the conversation.";

/** A sentence for each problem. */
export function newProblems(thread: Thread, shapes: Shapes, moment: Moment, key: string): string[] {
  const { values } = thread;
  const parent = moment.parentId === null ? undefined : thread.checkpoint(moment.parentId);
  const [before, after] = [parent?.state[key], moment.state[key]];
  const items = conversationItems(values, after);
  if (!items) return [];
  const earlier = values.items(before) ?? [];
  const shared = sharedPrefix(earlier, items);
  // Pairing starts afresh at each AI message, so all before the last unchanged one is as it was.
  let start = Math.max(0, shared - 1);
  while (start > 0 && messageType(values.read(items[start]!)) !== "ai") start--;
  const known = unpaired(values, key, earlier.slice(start), !!parent && areStranded(thread, shapes, parent, key));
  const problems = [...unpaired(values, key, items.slice(start), areStranded(thread, shapes, moment, key))]
    .filter(([identity]) => !known.has(identity))
    .map(([, problem]) => `${problem} Providers refuse this: ${REMEDY}`);
  // A list that never began with a human is most likely sent after a prompt of the node's own.
  const hasLostAny = shared < earlier.length && moment.restores === undefined;
  if (hasLostAny && hasRefusedOpening(values, items) && openingOf(values, earlier)?.by === "human") {
    problems.push(`In "${key}" a tool call now comes before any human message. Gemini refuses this: ${REMEDY}`);
  }
  return problems;
}

function unpaired(values: Values, key: string, items: Hash[], isLatestStranded: boolean): Map<string, string> {
  const entries = entriesOf(values, items);
  const { exchanges, orphans } = pair(entries);
  const problems = new Map<string, string>();
  for (const exchange of exchanges) {
    const replyId = entries[exchange.index]!.id;
    const isLast = isLatest(exchange, entries);
    const [intruder = Infinity] = intrudersIn(exchange).filter((index) => entries[index]!.type !== "tool");
    for (const { id, name, resultIndex } of exchange.calls) {
      const call = `tool call ${name} (${id})`;
      if (resultIndex === undefined && (!isLast || isLatestStranded)) {
        const why = isLast ? ", and no pending node can give it one" : "";
        problems.set(`${replyId} ${id}`, `The ${call} in "${key}" has no result${why}.`);
      } else if (resultIndex !== undefined && resultIndex > intruder) {
        problems.set(`${replyId} ${id} apart`, `In "${key}" a message stands between the ${call} and its result.`);
      }
    }
  }
  for (const index of orphans) {
    const { id, fields } = entries[index]!;
    problems.set(id, `The tool result for ${JSON.stringify(fields.tool_call_id)} in "${key}" follows no such call.`);
  }
  return problems;
}
