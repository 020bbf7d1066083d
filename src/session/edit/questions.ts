/** Keeps an open question true to an edit: a tool approval follows it, and any other question goes out of date. */
import { isDeepStrictEqual } from "node:util";
import type { KeyChange } from "../../protocol/client/history";
import type { Message } from "../../protocol/client/views";
import type { Fields, Hash, Json, Value } from "../../protocol/values";
import type { CheckpointRecord, TaskRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import type { Values } from "../../store/values";
import { writeList } from "../../values/blobs";
import { fieldsOf, isListNode, isObject, isTagged, mapValues, plainObject, shown } from "../../values/forms";
import { changesBetween } from "../inspect/changes";
import { childrenOf } from "../inspect/tree";
import { interruptsOf } from "../position";
import { agreeIn, areAllRemoved, callChanges, type CallChanges } from "./call-changes";
import type { Draft, Progress } from "./draft";
import { withMembers } from "./members";

type State = CheckpointRecord["state"];

/** LangChain's approval lists its calls under one of these. */
const REQUESTS = ["actionRequests", "action_requests"];

/**
 * The task's record after an edit to `now`, or nothing if all that it asked about is gone. It is always worked out from
 * the question as it was asked, so an undo brings that back.
 */
export function askingAfter(
  thread: Thread,
  draft: Draft,
  was: Progress,
  now: { state: State; input?: Hash },
): TaskRecord | undefined {
  const { values } = draft;
  const { task, execution } = was;
  if (task.status !== "interrupted" || task.interrupts === undefined) return task;
  const { asked = { checkpointId: execution.checkpointId, interrupts: task.interrupts, input: task.input } } = task;
  const asAsked = { ...task, asked, interrupts: asked.interrupts, outdated: undefined };
  // A Send has its own input, and reads no state.
  const [before, after] =
    asked.input === undefined || now.input === undefined
      ? [thread.checkpoint(asked.checkpointId).state, now.state]
      : [{ input: asked.input }, { input: now.input }];
  const changes = changesBetween(values, before, after);
  if (changes.length === 0) return asAsked;

  const calls = callChanges(values, before, after);
  const approval = followApprovals(values, values.read(asked.interrupts), calls);
  if (approval.requests > 0) {
    if (areAllRemoved(calls)) return undefined;
    const isSameList =
      calls.added.length === 0 &&
      calls.kept.every(({ before, after }) => after && agreeIn(values, ["name"], before, after));
    return isSameList
      ? { ...asAsked, interrupts: storedLike(draft, asked.interrupts, approval.value) }
      : { ...asAsked, outdated: "wrong" };
  }
  const question = leavesOf(interruptsOf(thread, asAsked).map(({ value }) => value));
  return {
    ...asAsked,
    outdated: changes.flatMap(lostLeaves).some((leaf) => quotes(question, leaf)) ? "wrong" : "unsure",
  };
}

/** `requests` counts the approvals in it that are of these calls. */
function followApprovals(values: Values, interrupts: Value, { kept }: CallChanges): { value: Value; requests: number } {
  const unasked = [...kept];
  let requests = 0;
  function follow(request: Value): Value {
    const fields = fieldsOf(request) ?? {};
    const index = unasked.findIndex(({ before }) => agreeIn(values, ["name", "args"], before, fields));
    if (index < 0) return request;
    requests++;
    const { before, after } = unasked.splice(index, 1)[0]!;
    if (!after || agreeIn(values, ["args"], before, after)) return request;
    const { description, ...rest } = fields;
    const args = after.args ?? {};
    const [was, is] = [before.args ?? {}, args].map((each) => shown(each, values.read)) as [Json, Json];
    return plainObject({ ...rest, args, ...(typeof description === "string" && described(description, was, is)) });
  }
  function visit(value: Value): Value {
    if (isListNode(value) || Array.isArray(value)) return childrenOf(values, value).map(({ read }) => visit(read()));
    const fields = fieldsOf(value);
    if (!fields) return isTagged(value) && value.value !== undefined ? { ...value, value: visit(value.value) } : value;
    const member = (field: Value, key: string): Value =>
      REQUESTS.includes(key) && Array.isArray(field) ? field.map(follow) : visit(field);
    return withMembers(value, mapValues(fields, member));
  }
  const value = visit(interrupts);
  return { value, requests };
}

/** Only the graph could reword a description that quotes a replaced value, so that one is set apart. */
function described(description: string, before: Json, after: Json): Fields {
  const [, own = description, tool] = /^(.*?)(\n\nTool: [^\n]*\nArgs: ).*$/s.exec(description) ?? [];
  const lost = lostLeaves({ key: "args", kind: "changed", before, after });
  if (lost.some((leaf) => quotes(leavesOf(own), leaf))) return { descriptionBeforeEdit: own };
  // LangChain's own wording ends with the call.
  return { description: tool === undefined ? own : own + tool + JSON.stringify(after, null, 2) };
}

function storedLike(draft: Draft, old: Hash, value: Value): Hash {
  if (isDeepStrictEqual(draft.values.shown(old), shown(value, draft.values.read))) return old;
  const isSplit = isListNode(draft.values.read(old)) && Array.isArray(value);
  return draft.addValue(
    isSplit
      ? writeList(
          value.map((item) => draft.addValue(item)),
          draft.addBlob,
        )
      : value,
  );
}

/** So that `Bob` is `bob`, and `1,200.00` is `1200`. */
function plainText(text: string): string {
  return text
    .toLowerCase()
    .replace(/(?<=\d)[,_'\u00a0\u202f](?=\d{3}(?!\d))/g, "")
    .replace(/(?<=\d)(\.\d*?[1-9])0+(?!\d)|(?<=\d)\.0+(?!\d)/g, "$1");
}

function leavesOf(json: Json | undefined): string[] {
  if (typeof json === "string" || typeof json === "number") return [plainText(String(json))];
  return typeof json === "object" && json !== null ? Object.values(json).flatMap(leavesOf) : [];
}

/** The texts and numbers that a change took away. */
function lostLeaves(change: KeyChange): string[] {
  const said = (messages: Message[]): Json[] =>
    messages.map(({ content, tool_calls }) => [
      content,
      [tool_calls].flat().map((call) => (isObject(call) ? (call.args ?? null) : null)),
    ]);
  const [before, after] =
    change.kind === "messages"
      ? [
          said([...change.removed, ...change.changed.map(({ before }) => before)]),
          said([...change.added, ...change.changed.map(({ after }) => after)]),
        ]
      : ["before" in change ? change.before : null, "after" in change ? change.after : null];
  const left = leavesOf(after);
  return leavesOf(before).filter((leaf) => {
    const index = left.indexOf(leaf);
    if (index >= 0) left.splice(index, 1);
    return index < 0 && leaf.trim() !== "";
  });
}

/** As a whole word, so that `1` is not found in `q1`. */
function quotes(texts: string[], leaf: string): boolean {
  const isWordAt = (text: string, index: number): boolean => /[\p{L}\p{N}]/u.test(text[index] ?? "");
  return texts.some((text) => {
    for (let at = text.indexOf(leaf); at >= 0; at = text.indexOf(leaf, at + 1)) {
      if (!isWordAt(text, at - 1) && !isWordAt(text, at + leaf.length)) return true;
    }
    return false;
  });
}
