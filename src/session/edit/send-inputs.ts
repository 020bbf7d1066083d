/** Edits the input of a pending `Send`. */
import type { Fields, JsonObject, Value } from "../../protocol/values";
import { fieldsOf, isTagged, mapValues, plainObject } from "../../values/forms";
import { sessionErrors } from "../errors";
import { checkDepth } from "../input";
import { innermost, pendingAt } from "../position";
import type { Edit } from "./draft";
import { merge } from "./merge";
import { withWork, workAt, type PlannedSend } from "./pending";

/** `input` is an object, plain or tagged. */
export function withMembers(input: Value, members: Fields): Value {
  const fields = { ...fieldsOf(input), ...members };
  return isTagged(input) ? { ...input, fields } : plainObject(fields);
}

export function withInput({ send, was }: PlannedSend, args: Value): PlannedSend {
  return { send: { ...send, fields: { ...send.fields, args } }, was };
}

export function replaceSendKeys(taskId: string, values: JsonObject): Edit {
  return (scene, draft) => {
    const work = workAt(scene);
    const task = pendingAt(innermost(scene.position)).find(({ id }) => id === taskId);
    const planned = work.sends[task?.sendIndex ?? -1];
    const input = planned?.send.fields?.args;
    const fields = fieldsOf(input);
    if (!task || !planned || !fields) throw sessionErrors.notASend(taskId);
    const members = mapValues(checkDepth(values), (value, key) => merge(draft, fields[key], value));
    const sends = work.sends.with(task.sendIndex!, withInput(planned, withMembers(input!, members)));
    return { ...withWork(scene, draft, { ...work, sends }), summary: `input of ${task.name}` };
  };
}
