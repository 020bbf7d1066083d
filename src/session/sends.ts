/** The pending `Send`s in a checkpoint's `__pregel_tasks` channel. */
import type { Fields, Hash, ListNode, Tagged, Value } from "../protocol/values";
import type { Values } from "../store/values";
import { listItems, writeBlob, writeList, type BlobSink } from "../values/blobs";
import { fieldsOf, isListNode, isTagged } from "../values/forms";

export const SENDS_CHANNEL = "__pregel_tasks";

export function isSend(value: Value): value is Tagged {
  return isTagged(value) && value.$lg === "send";
}

const UNKNOWN_INPUT = "Unknown";

/** A server gives only a `Send`'s node. */
export function unknownSend(node: string): Tagged {
  return { $lg: "send", fields: { node, args: { $lg: "object", label: UNKNOWN_INPUT, fields: {} } } };
}

/** Until an edit gives it a key. */
export function isUnknownInput(values: Values, input: Hash | undefined): boolean {
  const sent = input === undefined ? null : (values.outline(input) as Value);
  return (
    isTagged(sent) && sent.$lg === "object" && sent.label === UNKNOWN_INPUT && Object.keys(sent.fields!).length === 0
  );
}

/** Older versions of LangGraph nest the list in a pair. */
export function sendsIn(values: Values, hash: Hash | undefined): Tagged[] {
  const flatten = (value: Value): Value[] => {
    if (isListNode(value)) return listItems(value, values.read).map(values.read).flatMap(flatten);
    return Array.isArray(value) ? value.flatMap(flatten) : [value];
  };
  return hash === undefined ? [] : flatten(values.read(hash)).filter(isSend);
}

/** LangChain's agents send a tool node nothing but its call, and it reads the state as it runs. */
export function isBareCall(values: Values, input: Hash | undefined): boolean {
  const sent = input === undefined ? null : values.read(input);
  const items = itemsOf(values, sent);
  if (items) return items.length > 0 && items.every((call) => fieldsOf(call)?.type === "tool_call");
  return Object.keys(fieldsOf(sent) ?? {}).join() === "lg_tool_call";
}

/** The one call in a `Send`'s input, in any of the prebuilt agents' forms. */
export function sentToolCall(values: Values, input: Hash | undefined): Fields | undefined {
  const sent = input === undefined ? null : values.read(input);
  const items = itemsOf(values, sent);
  if (items) return items.length === 1 ? fieldsOf(items[0]) : undefined;
  return fieldsOf(fieldsOf(sent)?.lg_tool_call ?? fieldsOf(sent)?.tool_call);
}

function itemsOf(values: Values, value: Value): Value[] | undefined {
  if (isListNode(value)) return listItems(value, values.read).map(values.read);
  return Array.isArray(value) ? value : undefined;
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
