/** The prebuilt agents send each tool a copy of its call, and it is the copy that runs. So it follows the message. */
import { isDeepStrictEqual } from "node:util";
import type { Fields, Value } from "../../protocol/values";
import type { Values } from "../../store/values";
import { fieldsOf } from "../../values/forms";
import { sessionErrors } from "../errors";
import { isFinished } from "../position";
import { agreeIn, type CallChanges } from "./call-changes";
import { withMembers } from "./members";
import type { PlannedSend } from "./pending";
import { withInput } from "./send-inputs";

export function followCalls(values: Values, sends: PlannedSend[], { kept, added }: CallChanges): PlannedSend[] {
  const unsent = [...kept];
  let sendOf: ((call: Fields) => PlannedSend) | undefined;

  /** Nothing for a call that was removed or answered by hand. Each call is taken once, as a model may make the same one twice. */
  function followed(member: Value, put: (call: Value) => PlannedSend): Value | undefined {
    const copy = fieldsOf(member);
    const find = (keys: string[]): number =>
      copy && ("args" in copy || "function" in copy)
        ? unsent.findIndex(({ before }) => agreeIn(values, keys, before, copy))
        : -1;
    const index = [find(["id", "name", "args", "function"]), find(["id", "name"])].find((found) => found >= 0);
    if (index === undefined) return member;
    const { before, after, isSettled } = unsent.splice(index, 1)[0]!;
    sendOf ??= (call) => put(asCopy(member, before, call));
    if (!after || isSettled) return undefined;
    return isDeepStrictEqual(before, after) ? member : asCopy(member, before, after);
  }

  /** The input is a call, a list of calls, or an object with a call or a call's id. */
  function inputAfter({ send }: PlannedSend, input: Value): Value | undefined {
    const another = (args: Value): PlannedSend => withInput({ send }, args);
    if (Array.isArray(input)) {
      const calls = input.map((item) => followed(item, (call) => another([call]))).filter((call) => call !== undefined);
      return calls.length === 0 && input.length > 0 ? undefined : calls;
    }
    const whole = followed(input, another);
    if (whole !== input) return whole;
    for (const [key, member] of Object.entries(fieldsOf(input) ?? {})) {
      const now = followed(member, (call) => another(withMembers(input, { [key]: call })));
      if (now !== member) return now === undefined ? undefined : withMembers(input, { [key]: now });
    }
    return spreadAfter(input);
  }

  /** A router of the user's own may send a call's id beside its arguments, or beside something made from them. */
  function spreadAfter(input: Value): Value | undefined {
    const fields = fieldsOf(input) ?? {};
    const ids = Object.entries(fields).flatMap(([key, member]) =>
      /call_?id$/i.test(key) || key === "id" ? [member] : [],
    );
    const index = unsent.findIndex(({ before }) => before.id !== undefined && ids.includes(before.id));
    if (index < 0) return input;
    const { before, after, isSettled } = unsent.splice(index, 1)[0]!;
    if (!after || isSettled) return undefined;
    if (isDeepStrictEqual(before, after)) return input;
    const [was, is] = [argumentsOf(before), argumentsOf(after)];
    const holder = Object.keys(fields).find((key) => isDeepStrictEqual(fieldsOf(fields[key]), was));
    if (holder !== undefined) return withMembers(input, { [holder]: is });
    // Where it was made from them, only the router can make it again. The status says so.
    return Object.keys(was).every((key) => isDeepStrictEqual(fields[key], was[key])) ? withMembers(input, is) : input;
  }

  const remaining = sends.flatMap((planned) => {
    const sent = planned.send.fields?.args ?? null;
    const input = inputAfter(planned, sent);
    if (input === undefined) return [];
    if (isDeepStrictEqual(input, sent)) return planned;
    if (planned.was && isFinished(planned.was.task)) throw sessionErrors.callHasRun();
    return withInput(planned, input);
  });
  return [...remaining, ...(sendOf ? added.map(sendOf) : [])];
}

/** Older versions of LangGraph add the state and the store to the copy's arguments. */
function asCopy(copy: Value, before: Fields, after: Fields): Value {
  const injected = Object.entries(fieldsOf(fieldsOf(copy)?.args) ?? {}).filter(
    ([key]) => !(key in (fieldsOf(before.args) ?? {})),
  );
  if (!("args" in after)) return withMembers(copy, after);
  const args = injected.length === 0 ? (after.args ?? {}) : withMembers(after.args ?? {}, Object.fromEntries(injected));
  return withMembers(copy, { ...after, args });
}

/** A plain message has them as OpenAI writes them, in a text. */
function argumentsOf(call: Fields): Fields {
  const text = fieldsOf(call.function)?.arguments;
  try {
    return fieldsOf(typeof text === "string" ? (JSON.parse(text) as Value) : call.args) ?? {};
  } catch {
    return {};
  }
}
