/** Edits the input of a pending `Send`. */
import type { JsonObject, Value } from "../../protocol/values";
import { fieldsOf } from "../../values/forms";
import { sessionErrors } from "../errors";
import { innermost, pendingAt } from "../position";
import { checkpointOf } from "../scene";
import { editedFields } from "./conform";
import type { Edit } from "./draft";
import { withMembers } from "./members";
import { withWork, workAt, type PlannedSend } from "./pending";

export function withInput({ send, was }: PlannedSend, args: Value): PlannedSend {
  return { send: { ...send, fields: { ...send.fields, args } }, was };
}

export function replaceSendKeys(taskId: string, values: JsonObject): Edit {
  return async (scene, draft, ...rest) => {
    const work = workAt(scene);
    const task = pendingAt(innermost(scene.position)).find(({ id }) => id === taskId);
    const planned = work.sends[task?.sendIndex ?? -1];
    const input = planned?.send.fields?.args;
    const fields = fieldsOf(input);
    if (!task || !planned || !fields) throw sessionErrors.notASend(taskId);
    const path = [...checkpointOf(scene).graphPath, task.name];
    const members = await editedFields({ path, of: "send", stored: fields, typed: values }, scene, draft, ...rest);
    const sends = work.sends.with(task.sendIndex!, withInput(planned, withMembers(input!, members)));
    return { ...withWork(scene, draft, { ...work, sends }), summary: `input of ${task.name}` };
  };
}
