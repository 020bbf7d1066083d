/** The part of a repair that deals with the calls at a conversation's end, which have no result yet. */
import { randomUUID } from "node:crypto";
import type { RequestArguments } from "../../protocol/client/requests";
import type { Fields, Value } from "../../protocol/values";
import { fieldsOf, isObject } from "../../values/forms";
import {
  entriesOf,
  isAnswered,
  isLatest,
  isRealMessage,
  pair,
  toolCallsOf,
  type Entry,
  type Exchange,
} from "../conversation";
import { areStranded } from "../pairing/waiting-calls";
import { innermost, isFinished, pendingAt, tasksAt } from "../position";
import { checkpointOf, type Scene } from "../scene";
import type { Draft } from "./draft";
import { withMembers } from "./members";
import { without, type Choice, type Outcome } from "./removal";
import { withCopiesFollowed } from "./replies/copies";

export type Settlement = RequestArguments<"langgraph/repairMessages">["waiting"];
type Calls = Exchange["calls"];

const NO_RESULT = "Error: the tool was interrupted, and gave no result.";

export const namesOf = (calls: Calls): string => calls.map(({ name }) => name).join(", ");

/** Unless the user has settled them, they are spared while a pending node may still answer them. */
export const withWaitingSettled =
  (settlement: Settlement): Choice =>
  (entries, { key, scene, draft }) => {
    const exchange = pair(entries).exchanges.at(-1);
    if (!exchange || isAnswered(exchange) || !isLatest(exchange, entries)) return { kept: entries };
    const checkpoint = checkpointOf(scene);
    const pending = [...new Set(pendingAt(innermost(scene.position)).map(({ name }) => name))];
    const finished = answeredInStep(scene, key);
    const waiting = exchange.calls.filter(({ id, resultIndex }) => resultIndex === undefined && !finished.includes(id));
    if (waiting.length === 0) return { kept: entries };
    if (settlement === "fail") return withErrorResults(draft, entries, exchange, waiting);
    if (
      !settlement &&
      pending.length > 0 &&
      !areStranded(scene.thread, scene.shapes, checkpoint, key, refusedNodes(scene))
    ) {
      const who = pending.map((name) => `"${name}"`).join(" or ");
      const areNext = pending.some((name) => scene.shapes.node(checkpoint.graphPath, name)?.runsTools);
      return {
        kept: entries,
        note: `The call of ${namesOf(waiting)} has no result, and ${who} may yet lead to one.`,
        waiting: { tools: waiting.map(({ name }) => name), areNext },
      };
    }
    if (pending.length === 0 || waiting.length === exchange.calls.length)
      return { kept: without(entries, [exchange.index]) };
    // The run goes on from the other results, as after a hand-off.
    return {
      kept: entries.with(exchange.index, withoutCalls(draft, entries[exchange.index]!, exchange, waiting)),
      mends: [`The call of ${namesOf(waiting)}, which has no result, leaves its message.`],
    };
  };

/** The ids of the calls whose own tasks have finished. Their results join the state when the step ends. */
function answeredInStep({ thread, position }: Scene, key: string): unknown[] {
  const writes = tasksAt(innermost(position)).flatMap((task) => (isFinished(task) && task.update) || []);
  const written = writes.flatMap(([channel, hash]) => (channel === key ? thread.values.shown(hash) : []));
  return written.filter(isObject).map(({ tool_call_id }) => tool_call_id);
}

/** The nodes that have failed on a model's error. */
export function refusedNodes({ thread, position }: Scene): string[] {
  const isRefusal = (id: string): boolean => {
    const call = thread.calls.get(id);
    return call?.callKind === "model" && call.error !== undefined;
  };
  return pendingAt(innermost(position))
    .filter(({ status, calls = [] }) => status === "failed" && calls.some(isRefusal))
    .map(({ name }) => name);
}

function withErrorResults(draft: Draft, entries: Entry[], { index }: Exchange, waiting: Calls): Outcome {
  const reply = entries[index]!;
  const results = waiting.map(({ id, name }): Value => {
    const result: Fields = {
      content: NO_RESULT,
      tool_call_id: id,
      ...(reply.fields.id != null && { id: randomUUID() }),
    };
    if (!isRealMessage(draft.values.read(reply.hash))) return { role: "tool", ...result };
    return { $lg: "message", fields: { type: "tool", name, status: "error", ...result } };
  });
  const hashes = results.map((result) => draft.addValue(result));
  return {
    kept: [...entries, ...entriesOf(draft.values, hashes)],
    mends: [`The call of ${namesOf(waiting)} gets the result "${NO_RESULT}"`],
  };
}

function withoutCalls(draft: Draft, entry: Entry, { calls }: Exchange, going: Calls): Entry {
  const staying = toolCallsOf(entry.fields).filter((_, order) => !going.includes(calls[order]!));
  const lists = ["tool_calls", "invalid_tool_calls"].flatMap((name): [string, Value][] => {
    const list = entry.fields[name];
    return Array.isArray(list) ? [[name, list.filter((call) => staying.includes(fieldsOf(call)!))]] : [];
  });
  const old = draft.values.read(entry.hash);
  const message = withCopiesFollowed(draft.values, old, withMembers(old, Object.fromEntries(lists)));
  return { ...entry, hash: draft.addValue(message), fields: fieldsOf(message)! };
}
