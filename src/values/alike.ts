/** Whether two values are the same, although the host and a runner may have written them differently. */
import { isDeepStrictEqual } from "node:util";
import { GROUP_WIDTH } from "../protocol/limits";
import type { Fields, Hash, Json, ListNode, Value } from "../protocol/values";
import { listItems } from "./blobs";
import { contentOf, fieldsOf, isListNode, isTagged, presentKeys, shown, spellingOf } from "./forms";
import { isPacked } from "./packed";
import { sharePieces } from "./pieces";

type Read = (hash: Hash) => Value;

/** `1` is not `1.0`, a list is no tuple, and the order of an object's keys counts. */
export function areAlike(read: Read, first: Value, second: Value): boolean {
  if (first === second) return true;
  if (spellingOf(first) ?? spellingOf(second)) return areSameNumbers(first, second);
  const [a, b] = [contentOf(first), contentOf(second)];
  // An edit leaves its text under the old tag, also where the runner then makes a plain text of it.
  if (typeof a === "string") return a === b;
  if (typeof first !== "object" || typeof second !== "object" || first === null || second === null) return false;
  if (isMessage(first) || isMessage(second)) return isDeepStrictEqual(filled(read, first), filled(read, second));
  if (typeOf(first) !== typeOf(second)) return false;
  if (isUnordered(first)) return isDeepStrictEqual(sortedMembers(a), sortedMembers(b));
  if (isPacked(a) && isPacked(b)) return isDeepStrictEqual(a, b);
  if (isPacked(a) || isPacked(b)) return isDeepStrictEqual(shown(a, read), shown(b, read));
  if (isTagged(first) && isTagged(second) && (a !== first || b !== second)) {
    return areAlike(read, first.value ?? null, second.value ?? null);
  }
  if (isListNode(first) || isListNode(second)) return areListsAlike(read, first, second);
  const [ours, theirs] = [first, second].map((value) => fieldsOf(value) ?? (Array.isArray(value) ? value : {})) as [
    Fields,
    Fields,
  ];
  if (Array.isArray(ours) && ours.length !== theirs.length) return false;
  const [keys, otherKeys] = [ours, theirs].map((members) =>
    Array.isArray(members) ? Object.keys(members) : presentKeys(members),
  ) as [string[], string[]];
  return (
    keys.length === otherKeys.length &&
    keys.every(
      (key, at) =>
        key === otherKeys[at] && (sharePieces(ours, theirs, key) || areAlike(read, ours[key]!, theirs[key]!)),
    )
  );
}

function areListsAlike(read: Read, first: Value, second: Value): boolean {
  const [ours, theirs] = [first, second] as [ListNode | Value[], ListNode | Value[]];
  if (ours.length !== theirs.length) return false;
  const [hashes, otherHashes] = [ours, theirs].map((list) => (isListNode(list) ? listItems(list, read) : undefined));
  const itemAt = (list: ListNode | Value[], stored: Hash[] | undefined, at: number): Value =>
    stored ? read(stored[at]!) : (list as Value[])[at]!;
  return (hashes ?? otherHashes)!.every(
    (_, at) =>
      hashes?.[at] === otherHashes?.[at] || areAlike(read, itemAt(ours, hashes, at), itemAt(theirs, otherHashes, at)),
  );
}

function areSameNumbers(first: Value, second: Value): boolean {
  const [a, b] = [spellingOf(first), spellingOf(second)];
  const isFloat = (value: Value): boolean => isTagged(value) && value.$lg === "float";
  return isFloat(first) && isFloat(second) ? Object.is(Number(a), Number(b)) : a === b;
}

/** A large set of Python's. Each run may write its members in another order. */
export function isUnordered(value: Value): boolean {
  const isSet = isTagged(value) && value.$lg === "collection" && (value.label === "set" || value.label === "frozenset");
  return isSet && Array.isArray(value.value) && value.value.length > 2 * GROUP_WIDTH;
}

const sortedMembers = (set: Value): string[] =>
  [set]
    .flat()
    .map((member) => JSON.stringify(member))
    .sort();

const isMessage = (value: Value): boolean => isTagged(value) && value.$lg === "message";

/** A message that an edit added gains its class's empty fields when a runner first writes it. */
function filled(read: Read, message: Value): Json {
  const isEmpty = (field: Json): boolean => typeof field === "object" && Object.keys(field ?? {}).length === 0;
  return Object.fromEntries(Object.entries(shown(message, read, true) ?? {}).filter(([, field]) => !isEmpty(field)));
}

function typeOf(value: Value): string {
  if (isTagged(value) && value.$lg !== "object") return `${value.$lg} ${value.label} ${value.cells}`;
  return Array.isArray(value) || isListNode(value) ? "list" : "object";
}
