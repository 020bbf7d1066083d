/** One step in detail: what its tasks returned, how the state changed, its calls, store operations and events. */
import type { Difference, KeyChange } from "../../protocol/client/history";
import { counted } from "../../protocol/counted";
import type { GraphError } from "../../protocol/graph";
import { START } from "../../protocol/names";
import type { Hash, Json, Value } from "../../protocol/values";
import type { CallRecord, TaskRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import type { Values } from "../../store/values";
import { changesBetween } from "../inspect/changes";
import { withDifferences } from "../inspect/differences";
import { promptOf } from "../inspect/model-calls/prompt";
import { callsBy } from "../inspect/story/task-calls";
import { pathText } from "../inspect/tree";
import { interruptsOf } from "../position";
import { eventLines, storeLines } from "./activity-rows";
import { indented, type Row } from "./fit";
import type { Step } from "./steps";
import { settingsOf } from "./story-rows";
import { DIGEST_LENGTH, durationText, errorLine, findingText, framesOf, jsonText, wholeText } from "./texts";

/** No more of them could be shown. */
const MOST_ITEMS = 300;

const row = (depth: number, text: string, isNotable = false): Row => ({ text: indented(text, depth), isNotable });

export function section(title: string, rows: Row[]): Row[] {
  return rows.length > 0 ? [{ text: `\n${title}`, isNotable: true }, ...rows] : [];
}

export function changesOf(thread: Thread, { checkpoint: { parentId, state }, isOpen }: Step): KeyChange[] {
  if (isOpen) return [];
  const before = parentId === null ? {} : thread.checkpoint(parentId).state;
  return withDifferences(thread.values, changesBetween(thread.values, before, state), before, state);
}

export function stepRows(thread: Thread, step: Step): Row[] {
  const { checkpoint, execution, isOpen } = step;
  const values = thread.values.brief;
  const tasks = (execution?.tasks ?? []).filter(({ name }) => name !== START);
  const findings = isOpen ? (execution?.findings ?? []) : checkpoint.findings;
  const calls = tasks.flatMap((task) => callsBy(thread, execution!, task));
  const ownError = tasks.some(({ error }) => error) ? undefined : execution?.error;
  // The more there are, the less of each is read.
  const room = Math.ceil(DIGEST_LENGTH / Math.min(Math.max(tasks.length, calls.length, 1), 50));
  const read = (hash: Hash): string => wholeText(values, values.read(hash), room);
  const input = checkpoint.source === "input" && !isOpen ? thread.channelsOf(checkpoint)[START] : undefined;
  const given = input === undefined ? [] : [read(input), ...settingsOf(thread, checkpoint.id, room)];
  return Object.entries({
    Input: given.map((text) => row(1, text, true)),
    Error: errorRows(ownError, 1),
    Findings: findings.map((finding) => row(1, findingText(finding), true)),
    Nodes: tasks.flatMap((task) => taskRows(thread, task, read)),
    Changes: changesOf(thread, step).flatMap((change) => changeRows(values, change)),
    Calls: calls.flatMap((call) => callRows(values, call, read)),
    "Long-term store": tasks.flatMap((task) => storeLines(task, read)).map((text) => row(1, text)),
    Events: tasks.flatMap((task) => eventLines(task, read)).map((text) => row(1, text)),
  }).flatMap(([title, rows]) => section(title, rows));
}

function errorRows(error: GraphError | undefined, depth: number): Row[] {
  return error ? [row(depth, `threw ${errorLine(error)}\n${framesOf(error)}`, true)] : [];
}

function taskRows(thread: Thread, task: TaskRecord, read: (hash: Hash) => string): Row[] {
  const { name, status, durationMs, cached, input, update = [], goto, routerAnswers, earlierErrors = [] } = task;
  const facts = [
    status,
    ...(cached ? ["cached"] : []),
    ...(durationMs === undefined ? [] : [durationText(durationMs)]),
  ];
  const asked = status === "interrupted" ? interruptsOf(thread, task) : [];
  const texts = [
    ...(input === undefined ? [] : [`input: ${read(input)}`]),
    ...earlierErrors.map((error, at) => `attempt ${at + 1} threw ${errorLine(error)}`),
    ...asked.map(({ value }) => `asks: ${jsonText(value)}`),
    ...(task.answered ?? []).map((answer) => `was answered: ${jsonText(answer)}`),
    ...update.map(([key, hash]) => `${key.startsWith("__") ? "returned" : `wrote ${key}`}: ${read(hash)}`),
    ...(goto?.length ? [`goto: ${goto.join(", ")}`] : []),
    ...(routerAnswers?.length ? [`its router answered: ${routerAnswers.join(", ")}`] : []),
  ];
  return [
    row(1, `${name} (${facts.join(", ")})`, task.error !== undefined),
    ...texts.map((text) => row(2, text)),
    ...errorRows(task.error, 2),
  ];
}

export function changeRows(values: Values, change: KeyChange): Row[] {
  const { key, differences = [] } = change;
  const said = (message: Json): string => wholeText(values, message as Value);
  const differing = (at: number, name: string): string[] => {
    const { places = [], total = 0 } = differences[at] ?? {};
    const rest = total > places.length ? [`${name}: ${counted(total - places.length, "more difference")}`] : [];
    return [...places.map((place) => differenceText(name, place)), ...rest];
  };
  const textsOf = (): string[] => {
    if (change.kind === "added") return [`${key} = ${jsonText(change.after)}`];
    if (change.kind === "removed") return [`${key} removed, was ${jsonText(change.before)}`];
    if (change.kind === "changed") return differing(0, key);
    return [
      ...change.removed.map((message) => `${key} − ${said(message)}`),
      ...change.changed.flatMap(({ after }, at) => differing(at, `${key}[id ${after.id}]`)),
      ...change.added.map((message) => `${key} + ${said(message)}`),
    ];
  };
  return textsOf().map((text) => row(1, text, true));
}

function differenceText(name: string, place: Difference): string {
  const path = pathText([name, ...place.path]);
  if (!("before" in place)) return `${path} + ${jsonText(place.after)}`;
  if (!("after" in place)) return `${path} − ${jsonText(place.before)}`;
  return `${path}: ${jsonText(place.before)} → ${jsonText(place.after)}`;
}

function callRows(values: Values, call: CallRecord, read: (hash: Hash) => string): Row[] {
  const { callKind, name, path, input, output, usage, durationMs, reused, byHand, error } = call;
  const facts = [
    `in ${path.join("/")}`,
    ...(usage ? [`${usage.input_tokens} tokens in, ${usage.output_tokens} out`] : []),
    reused ? "from the record" : durationText(durationMs),
    ...(byHand ? [`${byHand} by hand`] : []),
  ];
  return [
    row(1, `${callKind} ${name} (${facts.join(", ")})`, true),
    ...(callKind === "model" ? promptRows(values, call, read) : [row(2, `arguments: ${read(input)}`)]),
    ...(output === undefined ? [] : [row(2, `${callKind === "model" ? "reply" : "result"}: ${read(output)}`, true)]),
    ...errorRows(error, 2),
  ];
}

function promptRows(values: Values, call: CallRecord, read: (hash: Hash) => string): Row[] {
  const { system, tools, settings, items, leading } = promptOf(values, call);
  const { model, ...others } = settings;
  const start = Math.max(leading, items.length - MOST_ITEMS);
  return [
    ...(Object.keys(others).length > 0 ? [row(2, `settings: ${jsonText(others)}`)] : []),
    ...(tools.length > 0 ? [row(2, `tools: ${tools.map(({ name }) => name).join(", ")}`)] : []),
    ...(system ? [row(2, `system: ${wholeText(values, system)}`, true)] : []),
    ...(start > leading ? [row(2, `… ${counted(start - leading, "earlier message")} left out`, true)] : []),
    ...items.slice(start).map((item) => row(2, read(item))),
  ];
}
