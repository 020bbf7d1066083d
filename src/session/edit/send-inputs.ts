/** Edits of the inputs of pending `Send`s. */
import { isDeepStrictEqual } from "node:util";
import type { Fields, Hash, JsonObject, Value } from "../../protocol/values";
import type { TaskRecord } from "../../store/records";
import type { Values } from "../../store/values";
import { fieldsOf, isTagged, mapValues, plainObject, shown } from "../../values/forms";
import { conversationItems, messageType, toolCallsOf } from "../conversation";
import { sessionErrors } from "../errors";
import { checkDepth } from "../input";
import { innermost, pendingAt } from "../position";
import type { Scene } from "../scene";
import { SENDS_CHANNEL, sendsIn, sendsLike } from "../sends";
import type { Change, Draft, Edit } from "./draft";
import { merge } from "./merge";

/** `edit` gives a task's new input, or nothing to leave it. */
function editInputs(
  scene: Scene,
  draft: Draft,
  edit: (task: TaskRecord, input: Value) => Value | undefined,
): Required<Pick<Change, "channels" | "tasks">> | undefined {
  const { thread, position } = scene;
  const level = innermost(position);
  const stored = thread.channelsOf(level.checkpoint)[SENDS_CHANNEL];
  const sends = sendsIn(thread.values, stored);
  const inputs = new Map<string, Hash>();
  for (const task of pendingAt(level)) {
    const send = sends[task.sendIndex ?? -1];
    const args = send && edit(task, send.fields?.args ?? null);
    if (!send || args === undefined) continue;
    sends[task.sendIndex!] = { ...send, fields: { ...send.fields, args } };
    inputs.set(task.id, draft.addValue(args));
  }
  if (inputs.size === 0) return undefined;
  return {
    channels: { [SENDS_CHANNEL]: draft.addValue(sendsLike(thread.values, stored!, sends, draft.addBlob)) },
    tasks: level.checkpoint.tasks.map((task) => (inputs.has(task.id) ? { ...task, input: inputs.get(task.id) } : task)),
  };
}

/** `input` is an object or a list. */
function withMembers(input: Value, members: Fields): Value {
  if (Array.isArray(input)) return Object.assign([...input], members);
  const fields = { ...fieldsOf(input), ...members };
  return isTagged(input) ? { ...input, fields } : plainObject(fields);
}

export function replaceSendKeys(taskId: string, values: JsonObject): Edit {
  return (scene, draft) => {
    const change = editInputs(scene, draft, ({ id }, input) => {
      const fields = fieldsOf(input);
      if (id !== taskId || !fields) return undefined;
      return withMembers(
        input,
        mapValues(checkDepth(values), (value, key) => merge(draft, fields[key], value)),
      );
    });
    if (!change) throw sessionErrors.notASend(taskId);
    return { ...change, summary: `input of ${change.tasks.find(({ id }) => id === taskId)!.name}` };
  };
}

/** The prebuilt agents send each tool a copy of its call, and it is the copy that runs. So it follows the message. */
export function withSentToolCalls(scene: Scene, draft: Draft, change: Change): Change {
  if (SENDS_CHANNEL in change.channels) return change;
  const { values } = draft;
  const { state } = innermost(scene.position).checkpoint;
  const calls = Object.entries(change.channels).flatMap(([key, hash]) => callsBeforeAndAfter(values, state[key], hash));
  const isSame = (a: Fields, b: Fields): boolean =>
    ["id", "name", "args"].every((key) => isDeepStrictEqual(shownOf(a[key]), shownOf(b[key])));
  const shownOf = (value: Value | undefined): unknown => shown(value ?? null, values.read);
  if (calls.every(([before, after]) => isSame(before, after))) return change;

  const sent = editInputs(scene, draft, (_task, input) => {
    for (const [key, member] of Object.entries(Array.isArray(input) ? input : (fieldsOf(input) ?? {}))) {
      const copy = fieldsOf(member);
      const index = copy ? calls.findIndex(([before]) => isSame(before, copy)) : -1;
      if (index < 0) continue;
      // Taken out, as a model may make the same call twice.
      const [before, after] = calls.splice(index, 1)[0]!;
      return isSame(before, after) ? undefined : withMembers(input, { [key]: withMembers(member, after) });
    }
    return undefined;
  });
  return sent ? { ...change, tasks: sent.tasks, channels: { ...change.channels, ...sent.channels } } : change;
}

/** Those of the last AI message, if it is still that and has as many. */
function callsBeforeAndAfter(values: Values, before?: Hash, after?: Hash): [Fields, Fields][] {
  const [old, now] = [before, after].map((hash) => {
    const last = conversationItems(values, hash)?.findLast((item) => messageType(values.read(item)) === "ai");
    const fields = last === undefined ? {} : fieldsOf(values.read(last))!;
    return { id: fields.id, calls: toolCallsOf(fields) };
  });
  if (old!.id !== now!.id || old!.calls.length !== now!.calls.length) return [];
  return old!.calls.map((call, index) => [call, now!.calls[index]!]);
}
