/** The pending `Send`s in a checkpoint's `__pregel_tasks` channel. */
import type { Hash, ListNode, Tagged, Value } from "../protocol/values";
import type { Values } from "../store/values";
import { listItems, writeBlob, writeList, type BlobSink } from "../values/blobs";
import { isListNode, isTagged } from "../values/forms";

export const SENDS_CHANNEL = "__pregel_tasks";

export function isSend(value: Value): value is Tagged {
  return isTagged(value) && value.$lg === "send";
}

/** Older versions of LangGraph nest the list in a pair. */
export function sendsIn(values: Values, hash: Hash | undefined): Tagged[] {
  const flatten = (value: Value): Value[] => {
    if (isListNode(value)) return listItems(value, values.read).map(values.read).flatMap(flatten);
    return Array.isArray(value) ? value.flatMap(flatten) : [value];
  };
  return hash === undefined ? [] : flatten(values.read(hash)).filter(isSend);
}

/** The channel's value for other `Send`s, in the form of the one that it replaces. */
export function sendsLike(values: Values, replaced: Hash | undefined, sends: Tagged[], sink: BlobSink): ListNode {
  const listOf = (items: Value[]): ListNode =>
    writeList(
      items.map((item) => writeBlob(item, sink)),
      sink,
    );
  const old = replaced === undefined ? [] : values.read(replaced);
  const items = isListNode(old) ? listItems(old, values.read).map(values.read) : [old].flat();
  return items.every(isSend) ? listOf(sends) : listOf([[], sends]);
}
