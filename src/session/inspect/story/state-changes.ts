/** What a step or an edit did to the state: the messages that came, went and changed, and the other keys. */
import type { Happening } from "../../../protocol/client/story";
import { counted } from "../../../protocol/counted";
import { END, PREVIOUS } from "../../../protocol/names";
import type { Hash, ListNode, Value } from "../../../protocol/values";
import type { Values } from "../../../store/values";
import type { CheckpointRecord, TaskRecord } from "../../../store/records";
import { fieldsOf, isListNode } from "../../../values/forms";
import { grouped } from "../../../protocol/grouped";
import { EMPTY_LIST } from "../../../values/list-ends";
import { messageType } from "../../conversation";
import { keysThatDiffer } from "../../state-keys";
import { itemAuthors, memberAuthor, writesTo } from "./authors";
import { listChange, type Item, type ListChange } from "./list-change";
import { changesIn, storedChanges, storedItemsText } from "./value-changes";
import { asMessage, itemsOf, line, LINE_LENGTH, requestsIn, saidIn, textOf, valueText, type Said } from "./wording";

type State = CheckpointRecord["state"];

/** A happening before its task is named. */
export interface Told extends Omit<Happening, "node" | "sentWith"> {
  task?: TaskRecord;
  /** It is the housekeeping of an agent, such as a count of its calls. */
  isChore?: boolean;
}

export interface NewMessage extends Said, Item {
  list: ListNode;
  task?: TaskRecord;
}

export interface StateChanges {
  messages: NewMessage[];
  others: Told[];
}

const CHANGES_PER_KEY = 6;
const DROPPED_NAMED = 3;
const TIME_STAMP = /^(modified|updated)_?at$/i;
const SUMMARY_KEY = /^_summarization_?event$/i;
const CHORE_KEY = /^_(?!_)|^jump_?to$|^(thread|run)_?(model|tool)_?call_?count$|^hitl_|^pii_input_fingerprints$/i;

export function isChoreKey(key: string): boolean {
  return CHORE_KEY.test(key);
}

export function stateChanges(values: Values, before: State, after: State, tasks: TaskRecord[]): StateChanges {
  const changes: StateChanges = { messages: [], others: [] };
  for (const key of keysThatDiffer(after, before)) {
    const [old, now] = [before[key], after[key]];
    if (key === repeatedKey(values, after)) continue;
    const writers = tasks.filter((task) => writesTo(key, task).length > 0);
    // A channel that holds a value for one step has let go of it.
    if (now === undefined && tasks.length > 0 && writers.length === 0) continue;
    const { messages, others } = keyChanges(values, key, old, now, writers);
    changes.messages.push(...messages);
    changes.others.push(...others.map((told) => ({ isChore: isChoreKey(key), ...told })));
  }
  return changes;
}

/** An entrypoint saves what it returns, unless it says otherwise. Only a conversation is told as saved. */
function repeatedKey(values: Values, state: State): string | undefined {
  const saved = state[PREVIOUS];
  if (saved === undefined || saved !== state[END]) return undefined;
  const [last = null] = itemsOf(values, values.read(saved), -1, 1) ?? [];
  return messageType(last) ? END : PREVIOUS;
}

function keyChanges(
  values: Values,
  key: string,
  before: Hash | undefined,
  after: Hash | undefined,
  writers: TaskRecord[],
): StateChanges {
  const [old, now] = [before, after].map((hash) => (hash === undefined ? EMPTY_LIST : values.outline(hash))) as [
    Value,
    Value,
  ];
  const whole = (): Value => (after === undefined ? EMPTY_LIST : values.read(after));
  const only = (...others: Told[]): StateChanges => ({ messages: [], others });
  if (key === END) {
    return after === undefined
      ? only()
      : only({ kind: "value", task: writers[0], text: line(`returned ${valueText(values, whole(), LINE_LENGTH)}`) });
  }
  const { cutoff_index, cutoffIndex = cutoff_index } = (SUMMARY_KEY.test(key) && fieldsOf(whole())) || {};
  if (typeof cutoffIndex === "number") {
    const text = `the model gets a summary in place of ${counted(cutoffIndex, "message")}`;
    return only({ kind: "dropped", task: writers[0], text, isChore: false });
  }
  const name = key === PREVIOUS ? "saved" : key;
  if (isListNode(old) && isListNode(now)) {
    const change = listChange(values, old, now);
    const authorOf = itemAuthors(values, key, writers, old);
    const ends = [change.added, change.removed].flatMap((items) => [...items.slice(0, 1), ...items.slice(-1)]);
    const isConversation = key === "messages" || ends.some(({ hash }) => messageType(values.read(hash)));
    if (isConversation) return conversationChanges(values, name, now, change, authorOf, writers);
    if (writers.length > 1 && change.removed.length === 0) {
      const byAuthor = grouped(change.added, ({ hash }) => authorOf(hash));
      const told = ([task, items]: [TaskRecord | undefined, Item[]]): Told => ({
        kind: "value",
        task,
        text: storedItemsText(values, "+", [name], items),
      });
      return only(...[...byAuthor].map(told));
    }
  }
  const others: Told[] = [];
  for (const { path, text } of storedChanges(values, [name], before, after)) {
    if (others.length > 0 && TIME_STAMP.test(String(path.at(-1)))) continue;
    if (others.length === CHANGES_PER_KEY)
      return only(...others, { kind: "value", text: line(`more of ${name} changed`) });
    others.push({ kind: "value", task: memberAuthor(values, path, writers, after), text });
  }
  return only(...others);
}

function conversationChanges(
  values: Values,
  key: string,
  list: ListNode,
  { added, removed }: ListChange,
  authorOf: (item: Hash) => TaskRecord | undefined,
  writers: TaskRecord[],
): StateChanges {
  const changes: StateChanges = { messages: [], others: [] };
  const read = (item: Item): Said & Item => {
    const value = values.read(item.hash);
    return { ...item, ...(asMessage(value) ?? { type: "generic", fields: { content: value } }) };
  };
  const gone = new Set(removed.map(read));
  const byId = new Map([...gone].map((message) => [message.fields.id ?? message.index, message]));
  for (const message of added.map(read)) {
    const task = authorOf(message.hash);
    // One that had no id may have been given one.
    const earlier = byId.get(message.fields.id ?? message.index) ?? byId.get(message.index);
    const isSameOne = earlier?.type === message.type && (earlier.fields.id != null || added.length === removed.length);
    if (!earlier || !isSameOne || !gone.delete(earlier)) changes.messages.push({ ...message, list, task });
    else
      changes.others.push(
        ...rewording(values, key, earlier, message).map((text): Told => ({ kind: "value", task, text })),
      );
  }
  if (gone.size > 0) {
    const named = [...gone]
      .slice(0, DROPPED_NAMED)
      .map(({ type, fields }) => `${type} ${line(saidIn(values, fields), 50)}`);
    const from = key === "messages" ? "" : ` of ${key}`;
    const text = line(`dropped ${counted(gone.size, "message")}${from}: ${named.join(" · ")}`);
    changes.others.push({ kind: "dropped", task: writers.length === 1 ? writers[0] : undefined, text });
  }
  return changes;
}

/** Nothing, where only its id or its metadata changed. */
function rewording(values: Values, key: string, before: Said, after: Said & Item): string[] {
  const told = ({ fields }: Said): Value => ({
    content: textOf(values, fields),
    tool_calls: requestsIn(fields).map(({ name, args }) => ({ name, args })),
  });
  const changes = [...changesIn(values, [key, after.index], told(before), told(after))];
  return changes.slice(0, CHANGES_PER_KEY).map(({ text }) => text);
}
