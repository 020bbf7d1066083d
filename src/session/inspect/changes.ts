/** What differs between two states, by key and by message. */
import type { KeyChange } from "../../protocol/client/history";
import type { Hash } from "../../protocol/values";
import type { CheckpointRecord } from "../../store/records";
import type { Values } from "../../store/values";
import { areAlike } from "../../values/alike";
import { hashOf } from "../../values/blobs";
import { fieldsOf, isObject, shown } from "../../values/forms";
import { grouped } from "../../protocol/grouped";
import { conversationItems, entriesOf, messageOf, messageType, type Entry } from "../conversation";
import { abbreviated, startOf } from "./abbreviation";
import { keysThatDiffer } from "../state-keys";
import { requestsIn } from "./story/wording";

type State = CheckpointRecord["state"];
type Matcher = typeof messageChanges;

/** The members of a content block that a provider makes up anew for each reply. */
const GENERATED = /^id$|_id$|signature|^encrypted|^extras$/i;

/** Hashes can differ for one value: the host and a runner do not spell JSON alike. */
export function sameValue(values: Values, first: Hash | undefined, second: Hash | undefined): boolean {
  if (first === second) return true;
  if (first === undefined || second === undefined) return false;
  const [a, b] = [values.items(first), values.items(second)];
  if (a && b) return a.length === b.length && a.every((item, index) => sameValue(values, item, b[index]));
  return areAlike(values.read, ...values.readPair(first, second));
}

export function changedKeys(values: Values, before: State, after: State): string[] {
  return keysThatDiffer(before, after).filter((key) => !sameValue(values, before[key], after[key]));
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
  return changedKeys(values, before, after).map((key) =>
    keyChange(values, key, before[key], after[key], messageChanges),
  );
}

/** As `changesBetween`, for states that other runs made: there the same message has other ids and metadata. */
export function differencesBetween(values: Values, from: State, to: State, isOneThread: boolean): KeyChange[] {
  const match: Matcher = (_, lists) => {
    const { added, removed, changed } = messageChanges(values, lists);
    const meaning = ({ hash }: Entry): string => meaningOf(values, hash);
    const rewritten = isOneThread ? changed : changed.filter(([old, now]) => meaning(old) !== meaning(now));
    const unmatched = grouped(removed, meaning);
    const news = added.filter((entry) => !unmatched.get(meaning(entry))?.shift());
    const gone = new Set([...unmatched.values()].flat());
    return { added: news, removed: removed.filter((entry) => gone.has(entry)), changed: rewritten };
  };
  return changedKeys(values, from, to).flatMap((key) => {
    const change = keyChange(values, key, from[key], to[key], match);
    if (change.kind !== "messages" || change.added.length + change.removed.length + change.changed.length > 0)
      return change;
    const [old, now] = conversationsOf(values, from[key], to[key])!;
    const isInOrder = old.every(
      (hash, at) => hash === now[at] || meaningOf(values, hash) === meaningOf(values, now[at]!),
    );
    return isInOrder ? [] : keyChange(values, key, from[key], to[key], messageChanges);
  });
}

/** What a message says and asks for. */
function meaningOf(values: Values, hash: Hash): string {
  const value = values.read(hash);
  const type = messageType(value);
  if (type === undefined) return hash;
  const fields = fieldsOf(value)!;
  const { content = "", name = null, status } = fields;
  const blocks = [shown(content, values.read)]
    .flat()
    .map((block) => (isObject(block) ? Object.entries(block).filter(([member]) => !GENERATED.test(member)) : block));
  const calls = requestsIn(fields).map(({ name, args }) => [name, shown(args, values.read)]);
  return hashOf(JSON.stringify([type, name, status === "error", blocks, calls]));
}

function keyChange(
  values: Values,
  key: string,
  old: Hash | undefined,
  now: Hash | undefined,
  match: Matcher,
): KeyChange {
  const lists = conversationsOf(values, old, now);
  let change: KeyChange;
  if (lists) {
    const { added, removed, changed } = match(values, lists);
    const show = (entry: Entry): ReturnType<typeof messageOf> => messageOf(values.brief, entry);
    const pairs = changed.map(([from, to]) => ({ before: show(from), after: show(to) }));
    change = { key, kind: "messages", added: added.map(show), removed: removed.map(show), changed: pairs };
  } else if (old === undefined) change = { key, kind: "added", after: startOf(values, now!) };
  else if (now === undefined) change = { key, kind: "removed", before: startOf(values, old) };
  else change = { key, kind: "changed", before: startOf(values, old), after: startOf(values, now) };
  const cut = abbreviated(change, values);
  return { ...cut.value, abbreviated: cut.abbreviated };
}
