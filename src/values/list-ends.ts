/** Where two stored lists part, and a list's items from there on. Neither reads the part that they share. */
import { LIST_WIDTH } from "../protocol/limits";
import type { Hash, ListNode, Value } from "../protocol/values";

type Read = (hash: Hash) => Value;

export const EMPTY_LIST: ListNode = { $lg: "list", length: 0, height: 0, refs: [] };

export function sharedLength(first: ListNode, second: ListNode, read: Read): number {
  const below = (list: ListNode, index: number): ListNode => read(list.refs[index]!) as ListNode;
  if (first.length === 0 || second.length === 0) return 0;
  if (first.height > second.height) return sharedLength(below(first, 0), second, read);
  if (second.height > first.height) return sharedLength(first, below(second, 0), read);
  const span = LIST_WIDTH ** first.height;
  const parting = first.refs.findIndex((ref, index) => ref !== second.refs[index]);
  if (parting < 0 || parting === second.refs.length) return Math.min(first.length, second.length);
  return parting * span + (first.height > 0 ? sharedLength(below(first, parting), below(second, parting), read) : 0);
}

export function itemsBetween(list: ListNode, read: Read, start: number, end = list.length): Hash[] {
  if (list.height === 0) return list.refs.slice(Math.max(start, 0), Math.max(end, 0));
  const span = LIST_WIDTH ** list.height;
  return list.refs.flatMap((ref, index) => {
    const offset = index * span;
    const isOutside = offset + span <= start || offset >= end;
    return isOutside ? [] : itemsBetween(read(ref) as ListNode, read, start - offset, end - offset);
  });
}
