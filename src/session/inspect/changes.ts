/** What differs between two states, by key and by message, and which step wrote it. */
import { isDeepStrictEqual } from "node:util";
import type { ResponseBodies } from "../../protocol/client/requests";
import type { KeyChange } from "../../protocol/client/views";
import { START } from "../../protocol/names";
import type { Hash } from "../../protocol/values";
import type { CheckpointRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import type { Values } from "../../store/values";
import { areAlike } from "../../values/alike";
import { conversationItems, entriesOf, messageOf, type Entry } from "../conversation";
import { sessionErrors } from "../errors";
import { branchOf } from "../position";
import { abbreviated } from "./tree";

type State = CheckpointRecord["state"];

/** Hashes can differ for one value: the host and a runner do not spell JSON alike. */
export function sameValue(values: Values, first: Hash | undefined, second: Hash | undefined): boolean {
  if (first === second) return true;
  if (first === undefined || second === undefined) return false;
  const [a, b] = [values.items(first), values.items(second)];
  if (a && b) return a.length === b.length && a.every((item, index) => sameValue(values, item, b[index]));
  return areAlike(values.read, values.read(first), values.read(second));
}

export function changedKeys(values: Values, before: State, after: State): string[] {
  return Object.keys({ ...before, ...after }).filter((key) => !sameValue(values, before[key], after[key]));
}

export function sharedPrefix(first: Hash[], second: Hash[]): number {
  let length = 0;
  while (length < first.length && first[length] === second[length]) length++;
  return length;
}

/** Both sides, if one is a conversation and the other is one too, or empty. */
function conversationsOf(values: Values, before?: Hash, after?: Hash): [Hash[], Hash[]] | undefined {
  const [a, b] = [before, after].map((hash) => {
    const items = hash === undefined ? [] : values.items(hash);
    return items?.length === 0 ? items : conversationItems(values, hash);
  });
  return a && b && a.length + b.length > 0 ? [a, b] : undefined;
}

function messageChanges(
  values: Values,
  [beforeItems, afterItems]: [Hash[], Hash[]],
): { added: Entry[]; removed: Entry[]; changed: [Entry, Entry][] } {
  const before = new Map(entriesOf(values, beforeItems).map((entry) => [entry.id, entry]));
  const added: Entry[] = [];
  const changed: [Entry, Entry][] = [];
  for (const entry of entriesOf(values, afterItems)) {
    const old = before.get(entry.id);
    before.delete(entry.id);
    if (!old) added.push(entry);
    else if (!sameValue(values, old.hash, entry.hash)) changed.push([old, entry]);
  }
  return { added, removed: [...before.values()], changed };
}

export function summaryOf(values: Values, before: State, after: State): string {
  const parts = changedKeys(values, before, after).map((key) => {
    const lists = conversationsOf(values, before[key], after[key]);
    if (!lists) return key;
    const shared = sharedPrefix(...lists);
    const { added, removed, changed } = messageChanges(values, [lists[0].slice(shared), lists[1].slice(shared)]);
    const counts = Object.entries({ "+": added.length, "−": removed.length, "~": changed.length }).filter(([, n]) => n);
    const noun = added.length + removed.length + changed.length === 1 ? "message" : "messages";
    return counts.length === 0 ? key : `${counts.map(([sign, count]) => sign + count).join(" ")} ${noun}`;
  });
  return parts.join(", ") || "no change";
}

export function changesBetween(values: Values, before: State, after: State): KeyChange[] {
  return changedKeys(values, before, after).map((key) => {
    const [old, now] = [before[key], after[key]];
    const lists = conversationsOf(values, old, now);
    let change: KeyChange;
    if (lists) {
      const { added, removed, changed } = messageChanges(values, lists);
      const show = (entry: Entry): ReturnType<typeof messageOf> => messageOf(values, entry);
      const pairs = changed.map(([from, to]) => ({ before: show(from), after: show(to) }));
      change = { key, kind: "messages", added: added.map(show), removed: removed.map(show), changed: pairs };
    } else if (old === undefined) change = { key, kind: "added", after: values.shown(now!) };
    else if (now === undefined) change = { key, kind: "removed", before: values.shown(old) };
    else change = { key, kind: "changed", before: values.shown(old), after: values.shown(now) };
    const cut = abbreviated(change);
    return { ...cut.value, abbreviated: cut.abbreviated };
  });
}

export function originOf(
  thread: Thread,
  checkpoint: CheckpointRecord,
  key: string,
  messageId?: string,
): ResponseBodies["langgraph/origin"] {
  const { values } = thread;
  const current = checkpoint.state[key];
  if (current === undefined) throw sessionErrors.unknownKey(key, Object.keys(checkpoint.state));
  const find = (list: Hash[] = []): Entry | undefined => entriesOf(values, list).find(({ id }) => id === messageId);
  const message = messageId === undefined ? undefined : find(values.items(current));
  if (messageId !== undefined && !message) throw sessionErrors.unknownMessage(messageId, key);
  const holdsMessage = (list: Hash[] = []): boolean => sameValue(values, find(list)?.hash, message?.hash);
  const holds = (hash?: Hash): boolean => {
    if (!message) return sameValue(values, hash, current);
    const items = values.items(hash) ?? [];
    // A made-up id tells equal messages apart by their order, so there the hash alone is not enough.
    return (message.id === message.fields.id && items.includes(message.hash)) || holdsMessage(items);
  };

  let origin = checkpoint;
  for (const earlier of branchOf(thread, checkpoint)) {
    if (!holds(earlier.state[key])) break;
    origin = earlier;
  }
  const tasks = origin.via === undefined ? [] : thread.execution(origin.via).tasks;
  const written = (task: (typeof tasks)[number]): Hash[] =>
    (task.update ?? []).flatMap(([to, hash]) => (to === key ? hash : []));
  const writers = tasks.filter((task) => written(task).length > 0);
  const authors = writers.filter((task) =>
    written(task).some(
      (hash) => message && (values.items(hash) ?? [hash]).some((item) => saysTheSame(values, item, message)),
    ),
  );
  // With no writer, a node changed it in place.
  const names = [authors, writers, tasks].find((candidates) => candidates.length > 0)?.map(({ name }) => name) ?? [];
  const source = names.includes(START) ? "input" : origin.source;
  return {
    checkpointId: origin.id,
    step: origin.step,
    source,
    nodes: [...new Set(names)].filter((name) => name !== START),
  };
}

/** A reducer may give a message its id after the write, so only the content can be compared. */
function saysTheSame(values: Values, item: Hash, message: Entry): boolean {
  const [written] = entriesOf(values, [item]);
  return isDeepStrictEqual(messageOf(values, written!).content, messageOf(values, message).content);
}
