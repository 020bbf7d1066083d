/** Which of a step's tasks wrote an item of a list, or a member of an object. */
import type { ValuePath } from "../../../protocol/client/views";
import type { Hash, ListNode } from "../../../protocol/values";
import type { TaskRecord } from "../../../store/records";
import type { Values } from "../../../store/values";
import { fieldsOf, isListNode } from "../../../values/forms";
import { itemsBetween, sharedLength } from "../../../values/list-ends";
import { asMessage, requestsIn, textOf } from "./wording";

export function writesTo(key: string, { update = [] }: TaskRecord): Hash[] {
  return update.flatMap(([written, hash]) => (written === key ? hash : []));
}

/** A reducer may turn a write into a message and give it an id, so a message is known by what it says. */
export function likenessOf(values: Values, hash: Hash): string {
  const value = values.read(hash);
  const fields = asMessage(value)?.fields ?? (typeof value === "string" ? { content: value } : undefined);
  if (!fields) return hash;
  return JSON.stringify([textOf(values, fields), fields.tool_call_id ?? null, requestsIn(fields).map(({ id }) => id)]);
}

/** Ask once for each new item, in the list's order: tasks that wrote the same take turns. */
export function itemAuthors(
  values: Values,
  key: string,
  writers: TaskRecord[],
  before: ListNode,
): (item: Hash) => TaskRecord | undefined {
  if (writers.length <= 1) return () => writers[0];
  const claims = new Map<string, TaskRecord[]>();
  for (const task of writers) {
    for (const hash of writesTo(key, task)) {
      const written = values.read(hash);
      // A subgraph hands back the whole list.
      const inherited = isListNode(written) && sharedLength(before, written, values.read) === before.length;
      const start = inherited && written.length > before.length ? before.length : 0;
      for (const item of isListNode(written) ? itemsBetween(written, values.read, start) : [hash]) {
        const likeness = likenessOf(values, item);
        if (!claims.has(likeness)) claims.set(likeness, []);
        claims.get(likeness)!.push(task);
      }
    }
  }
  return (item) => claims.get(likenessOf(values, item))?.shift();
}

/** Nothing where a reducer made the value of several writes, as a sum does. */
export function memberAuthor(
  values: Values,
  [key, member]: ValuePath,
  writers: TaskRecord[],
  result: Hash | undefined,
): TaskRecord | undefined {
  if (writers.length <= 1) return writers[0];
  const isIt = (hash: Hash): boolean =>
    member === undefined ? hash === result : Object.hasOwn(fieldsOf(values.read(hash)) ?? {}, member);
  return writers.findLast((task) => writesTo(String(key), task).some(isIt));
}
