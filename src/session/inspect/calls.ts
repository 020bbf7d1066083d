/** Model and tool calls, and what they cost. */
import type { Call, UsageReport } from "../../protocol/client/calls";
import type { Usage } from "../../protocol/runner/events";
import type { Hash, Json, Value } from "../../protocol/values";
import type { CallRecord, CheckpointRecord, Execution } from "../../store/records";
import type { Thread } from "../../store/thread";
import type { Values } from "../../store/values";
import { fieldsOf, isListNode } from "../../values/forms";
import { fullLength, longTextIn } from "../../values/long-texts";
import { conversationKeys } from "../conversation";
import { branchOf, wayInside } from "../position";
import { pathOf } from "../shapes";
import { abbreviatedValue } from "./abbreviation";

const CHARACTERS_PER_TOKEN = 4;

/** Those of a step's subgraphs too, oldest step first. */
export function callsOf(thread: Thread, execution: Execution): CallRecord[] {
  const inner = [...wayInside(thread, execution)].reverse().flatMap((level) => level.execution ?? []);
  const ids = [execution, ...inner].flatMap(({ tasks }) => tasks.flatMap(({ calls = [] }) => calls));
  return ids.flatMap((id) => thread.calls.get(id) ?? []);
}

export function callView({ values }: Thread, call: CallRecord, show = (hash: Hash): Json => values.shown(hash)): Call {
  const { id, callKind, path, agent, name, input, output, parameters, usage, error, durationMs, reused } = call;
  return {
    id,
    kind: callKind,
    node: path.at(-1)!,
    path: pathOf(path),
    agent,
    name,
    input: show(input),
    output: output === undefined ? null : show(output),
    parameters: parameters === undefined ? undefined : values.shown(parameters),
    usage,
    error,
    durationMs,
    reused,
    byHand: call.byHand,
    originalInput: call.originalInput && show(call.originalInput),
  };
}

/** Without a model's prompt and parameters. */
export function briefCallView(thread: Thread, call: CallRecord): Call {
  const isModel = call.callKind === "model";
  return callView(thread, isModel ? { ...call, parameters: undefined } : call, (hash) =>
    isModel && [call.input, call.originalInput].includes(hash) && hash !== call.output
      ? null
      : abbreviatedValue(thread.values, hash),
  );
}

export function usageReport(thread: Thread, root: CheckpointRecord | undefined): UsageReport {
  const replies = [...thread.calls.values()].filter(
    ({ callKind, error, byHand }) => callKind === "model" && !error && byHand !== "answered",
  );
  const paid = replies.filter(({ reused }) => !reused);
  const byNode = [...new Set(paid.map(({ path }) => pathOf(path)))].map((path) => {
    const calls = paid.filter((call) => pathOf(call.path) === path);
    return { path, calls: calls.length, usage: totalOf(calls) };
  });
  return {
    total: totalOf(paid),
    byNode,
    unreportedCalls: paid.filter(({ usage }) => !usage).length,
    savedTokens: totalOf(replies.filter(({ reused }) => reused)).total_tokens,
    history: root ? historySizes(thread, root) : [],
  };
}

function totalOf(calls: CallRecord[]): Usage {
  const sum = (count: keyof Usage): number => calls.reduce((total, { usage }) => total + (usage?.[count] ?? 0), 0);
  return { input_tokens: sum("input_tokens"), output_tokens: sum("output_tokens"), total_tokens: sum("total_tokens") };
}

function historySizes(thread: Thread, newest: CheckpointRecord): UsageReport["history"] {
  const values = thread.values.brief;
  const branch = [...branchOf(thread, newest)];
  const latest = branch.find(({ state }) => conversationKeys(values, state).length > 0);
  if (!latest) return [];
  const keys = conversationKeys(values, latest.state);
  const key = keys.includes("messages") ? "messages" : keys[0]!;
  return branch.reverse().map(({ id, step, state }) => {
    const list = state[key] === undefined ? null : values.read(state[key]);
    const [messages, characters] = isListNode(list) ? [list.length, charactersOf(values, list)] : [0, 0];
    return { checkpointId: id, step, messages, estimatedTokens: Math.ceil(characters / CHARACTERS_PER_TOKEN) };
  });
}

/** By the parsed blob, so that the part of a list that checkpoints share is counted once. */
const counted = new WeakMap<object, number>();

function charactersOf(values: Values, value: Value | undefined): number {
  if (typeof value !== "object" || value === null) return fullLength(String(value ?? ""));
  let count = counted.get(value);
  if (count === undefined) {
    const { content = "", tool_calls = [] } = fieldsOf(value) ?? {};
    count = isListNode(value)
      ? value.refs.reduce((sum, ref) => sum + charactersOf(values, values.read(ref)), 0)
      : [content, tool_calls].flat().reduce<number>((sum, part) => sum + lengthOf(part), 0);
    counted.set(value, count);
  }
  return count;
}

function lengthOf(part: Value): number {
  const text = typeof part === "string" ? part : fieldsOf(part)?.text;
  return typeof text === "string" && longTextIn(text)
    ? fullLength(text)
    : (typeof part === "string" ? part : JSON.stringify(part)).length;
}
