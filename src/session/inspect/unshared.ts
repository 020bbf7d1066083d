/** Two values without the large parts that they share, so that comparing them reads only what differs. */
import type { Fields, ListNode, Value } from "../../protocol/values";
import type { Values } from "../../store/values";
import { areAlike } from "../../values/alike";
import { listItems } from "../../values/blobs";
import { contentOf, fieldsOf, isListNode, plainObject } from "../../values/forms";
import { keyOf, piecesAt, sharePieces } from "../../values/pieces";

interface Item {
  /** Of one that is stored apart. */
  key?: string;
  read(): Value;
}

/** Each shared part gives way to its key. */
export function unshared(values: Values, first: Value, second: Value): [Value, Value] {
  const [a, b] = [contentOf(first), contentOf(second)];
  if (isItems(a) && isItems(b)) return unsharedEnds(values, itemsOf(values, a), itemsOf(values, b));
  const [ours, theirs] = [fieldsOf(a), fieldsOf(b)];
  if (!ours || !theirs) return [first, second];
  const both = new Map<string, Value[]>();
  for (const key of Object.keys(ours).filter((key) => Object.hasOwn(theirs, key))) {
    const mark = sharePieces(ours, theirs, key) && keyOf(piecesAt(ours, key)!);
    both.set(key, mark ? [mark, mark] : unshared(values, ours[key]!, theirs[key]!));
  }
  const side = (fields: Fields, at: number): Value =>
    plainObject(
      Object.fromEntries(Object.keys(fields).map((key) => [key, both.has(key) ? both.get(key)![at]! : fields[key]!])),
    );
  return [side(ours, 0), side(theirs, 1)];
}

const isItems = (value: Value): value is ListNode | Value[] => Array.isArray(value) || isListNode(value);

function itemsOf(values: Values, list: ListNode | Value[]): Item[] {
  if (isListNode(list)) return listItems(list, values.read).map((key) => ({ key, read: () => values.read(key) }));
  return Array.from(list.keys(), (at) => {
    const pieces = piecesAt(list, at);
    return { key: pieces && keyOf(pieces), read: () => list[at]! };
  });
}

/** Only at the ends, as an item between may be shown as one that has moved. */
function unsharedEnds(values: Values, ours: Item[], theirs: Item[]): [Value, Value] {
  const isShared = (first: Item, second: Item): boolean =>
    first.key === second.key && (first.key !== undefined || areAlike(values.read, first.read(), second.read()));
  const most = Math.min(ours.length, theirs.length);
  let [start, end] = [0, 0];
  while (start < most && isShared(ours[start]!, theirs[start]!)) start++;
  while (start + end < most && isShared(ours.at(-1 - end)!, theirs.at(-1 - end)!)) end++;
  const side = (items: Item[]): Value[] =>
    items.map(({ key, read }, at) => (key !== undefined && (at < start || at >= items.length - end) ? key : read()));
  return [side(ours), side(theirs)];
}
