/** A call whose arguments did not parse is among `invalid_tool_calls`, which no tool node runs. Mended, it joins the others. */
import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { Fields, Value } from "../../../protocol/values";
import { fieldsOf } from "../../../values/forms";
import { listOf, partsOf } from "./blocks";
import { parsedArguments } from "./call-blocks";
import { replyErrors } from "./errors";

export function withMendedCalls(was: Fields, reply: Fields): Fields {
  const [before, after] = [listOf(was.invalid_tool_calls), listOf(reply.invalid_tool_calls)];
  // One that is added is meant to be as it is.
  const isEdited = (call: Value, at: number): boolean =>
    before.length === after.length && !isDeepStrictEqual(partsOf(call).args, partsOf(before[at]).args);
  const edited = after.filter(isEdited);
  if (edited.length === 0) return reply;
  return {
    ...reply,
    tool_calls: [...listOf(reply.tool_calls), ...edited.map(mended)],
    invalid_tool_calls: after.filter((call) => !edited.includes(call)),
  };
}

function mended(call: Value): Value {
  const { id, name, args: given = null } = partsOf(call);
  const args = parsedArguments(given);
  if (!fieldsOf(args)) throw replyErrors.argumentsNotObject();
  if (typeof name !== "string" || name === "") throw replyErrors.namelessCall();
  return { name, args, id: typeof id === "string" ? id : `call_${randomUUID().slice(0, 8)}`, type: "tool_call" };
}
