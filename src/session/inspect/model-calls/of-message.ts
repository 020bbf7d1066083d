/** Finds the model call that made a message. */
import { isDeepStrictEqual } from "node:util";
import type { ModelCallBodies } from "../../../protocol/client/model-calls";
import type { Json, ListNode, Value } from "../../../protocol/values";
import type { Values } from "../../../store/values";
import { fieldsOf, isListNode, shown } from "../../../values/forms";
import { EMPTY_LIST, itemsBetween, sharedLength } from "../../../values/list-ends";
import { entriesOf, toolCallsOf } from "../../conversation";
import { sessionErrors } from "../../errors";
import { branchOf, pastPosition } from "../../position";
import { checkpointOf, type Scene } from "../../scene";
import { callsOf } from "../calls";
import { callsBack } from "./previous";

export function callOfMessage(
  scene: Scene,
  { key, messageId }: { key: string; messageId: string },
): ModelCallBodies["langgraph/callOfMessage"] {
  const { thread } = scene;
  const { values } = thread;
  const cursor = checkpointOf(scene);
  const items = values.items(cursor.state[key]) ?? [];
  const entries = entriesOf(values, items);
  const message = entries.find(({ id }) => id === messageId);
  if (!message) throw sessionErrors.unknownMessage(messageId, key);

  // Equal messages without ids differ only in which of them this is.
  const twins = items.slice(0, entries.indexOf(message)).filter((item) => item === message.hash).length;
  const copiesIn = (list: ListNode, start: number): number =>
    itemsBetween(list, values.read, start).filter((item) => item === message.hash).length;
  let [first, later, copies] = [cursor, EMPTY_LIST, 0];
  for (const earlier of branchOf(thread, cursor)) {
    const held = earlier.state[key] === undefined ? null : values.read(earlier.state[key]);
    const list = isListNode(held) ? held : EMPTY_LIST;
    const shared = sharedLength(list, later, values.read);
    copies += copiesIn(list, shared) - copiesIn(later, shared);
    if (copies <= twins) break;
    [first, later] = [earlier, list];
  }

  // The reply may have had no id yet, or a node may have copied it into a message of its own.
  const said = saidBy(values, values.read(message.hash));
  let alike: string | undefined;
  for (const { call } of callsBack({ thread, position: pastPosition(thread, first) })) {
    const reply = call.output === undefined ? null : values.read(call.output);
    if (fieldsOf(reply)?.id === messageId) return { callId: call.id, isExact: true };
    if (alike === undefined && isDeepStrictEqual(saidBy(values, reply), said)) alike = call.id;
  }
  if (alike !== undefined) return { callId: alike, isExact: true };
  const ofStep = first.via === undefined ? [] : callsOf(thread, thread.execution(first.via));
  return { callId: ofStep.findLast(({ callKind }) => callKind === "model")?.id, isExact: false };
}

function saidBy(values: Values, message: Value): Json {
  const fields = fieldsOf(message) ?? { content: message };
  const calls = toolCallsOf(fields).map(({ name = null, args = null }) => [name, args]);
  return shown([fields.content ?? "", calls], values.read);
}
