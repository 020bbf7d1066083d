/** The items that a step added to a stored list and took from it, at a cost that follows their number. */
import type { Hash, ListNode } from "../../../protocol/values";
import type { Values } from "../../../store/values";
import { itemsBetween, sharedLength } from "../../../values/list-ends";

export interface Item {
  hash: Hash;
  index: number;
}

export interface ListChange {
  added: Item[];
  removed: Item[];
}

export function listChange({ read }: Values, before: ListNode, after: ListNode): ListChange {
  const start = sharedLength(before, after, read);
  const tail = (list: ListNode): Item[] =>
    itemsBetween(list, read, start).map((hash, offset) => ({ hash, index: start + offset }));
  const [old, now] = [tail(before), tail(after)];
  // Of equal items, the oldest are taken to have gone and the newest to have come.
  return { added: without(now, old), removed: without(old.toReversed(), now).reverse() };
}

function without(items: Item[], others: Item[]): Item[] {
  const counts = new Map<Hash, number>();
  for (const { hash } of others) counts.set(hash, (counts.get(hash) ?? 0) + 1);
  return items.filter(({ hash }) => {
    const count = counts.get(hash) ?? 0;
    counts.set(hash, count - 1);
    return count <= 0;
  });
}
