/** Which recorded results of a tool can stand in for another call of it, and in what form. */
import type { Fields, Hash, Value } from "../../protocol/values";
import type { CallRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { fieldsOf, isTagged } from "../../values/forms";
import { inlined, mapMembers } from "../../values/inline";
import { isRealMessage, toolCallsOf } from "../conversation";
import { markIn } from "../credentials/marks";

/** The tool has really given it, and it is no failure. */
export function hasResult({ values }: Thread, { callKind, output, byHand }: CallRecord): boolean {
  if (callKind !== "tool" || output === undefined || byHand === "answered") return false;
  const result = values.brief.read(output);
  return !isRealMessage(result) || fieldsOf(result)?.status !== "error";
}

/** A hand-off between agents returns the conversation of its time, the message that made the call included. */
export function isHandOff({ values }: Thread, { output }: CallRecord): boolean {
  const hasCall = (value: Value): boolean => {
    let found = isRealMessage(value) && toolCallsOf(fieldsOf(value)!).length > 0;
    mapMembers(value, (member) => ((found ||= hasCall(member)), member));
    return found;
  };
  const result = values.brief.read(output!);
  return !isRealMessage(result) && "update" in (fieldsOf(result) ?? {}) && hasCall(inlined(result, values.brief.read));
}

/** A call's record has no credential, but the message that its task put into the state has. Nothing if there is none. */
export function wholeResult(
  thread: Thread,
  { id, output, isOutputRedacted, executionId }: CallRecord,
): Value | undefined {
  const { values } = thread;
  const result = inlined(values.read(output!), values.read);
  if (!isOutputRedacted && !markIn(JSON.stringify(result))) return result;
  if (!isRealMessage(result) || executionId === undefined) return undefined;
  const { update = [] } = thread.execution(executionId).tasks.find(({ calls }) => calls?.includes(id)) ?? {};
  const written = update.flatMap(([, hash]) => values.items(hash) ?? hash).map((hash) => values.read(hash));
  return written.find((message) => fieldsOf(message)?.tool_call_id === fieldsOf(result)!.tool_call_id);
}

export function canStandIn(thread: Thread, call: CallRecord): boolean {
  return hasResult(thread, call) && !isHandOff(thread, call) && wholeResult(thread, call) !== undefined;
}

/** For the call with this id. One that has none gets no message, as from LangChain. */
export function resultFor(thread: Thread, call: CallRecord, toolCallId: string | undefined): Value {
  return addressedTo(toolCallId, wholeResult(thread, call)!);
}

export function addressedTo(toolCallId: string | undefined, result: Value): Value {
  if (toolCallId === undefined) return isRealMessage(result) ? (fieldsOf(result)!.content ?? null) : result;
  // A hand-off has the conversation's earlier results before its own.
  let own: Value | undefined;
  const isResult = (fields: Fields = {}): boolean => "tool_call_id" in fields && "content" in fields;
  const findOwn = (value: Value): Value => (isResult(fieldsOf(value)) ? (own = value) : mapMembers(value, findOwn));
  findOwn(result);
  const readdressed = (value: Value): Value => {
    if (value !== own) return mapMembers(value, readdressed);
    const { id, ...rest } = fieldsOf(value)!;
    const fields = { ...rest, tool_call_id: toolCallId };
    return isTagged(value) ? { ...value, fields } : fields;
  };
  // Any other result is the tool's own data.
  return isTagged(result) ? readdressed(result) : result;
}

export function writtenBy({ stateWrites = [] }: CallRecord): Hash[] {
  return stateWrites.map(([, hash]) => hash);
}
