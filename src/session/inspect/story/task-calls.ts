/** What one task said and called: its messages, and its recorded calls, each told once. */
import { grouped } from "../../../protocol/grouped";
import type { ListNode, Value } from "../../../protocol/values";
import type { CallRecord, Execution, TaskRecord } from "../../../store/records";
import type { Thread } from "../../../store/thread";
import type { Values } from "../../../store/values";
import { fieldsOf } from "../../../values/forms";
import { itemsBetween } from "../../../values/list-ends";
import { isFinished } from "../../position";
import { taskIn } from "../../task-index";
import type { NewMessage, Told } from "./state-changes";
import { asMessage, callText, errorText, itemsOf, line, plainText, requestsIn, textOf, type Request } from "./wording";

/** How far before a result its call is looked for. */
const LOOK_BACK = [4, 256];
/** Some versions report these among a tool's arguments. */
const INJECTED = ["state", "store", "config", "runtime", "tool_call_id"];

/** A task's record keeps the calls of goes that failed or asked, which it has made again since. */
export function callsBy(thread: Thread, execution: Execution, task: TaskRecord): CallRecord[] {
  const stands = ({ executionId = execution.id }: CallRecord): boolean => {
    if (executionId === execution.id) return true;
    const then = taskIn(thread.findExecution(executionId)?.tasks ?? [], task.id);
    return !then || isFinished(then) || then.status === task.status;
  };
  return (task.calls ?? []).flatMap((id) => thread.calls.get(id) ?? []).filter(stands);
}

/** `asides` are the replies that it did not put into the conversation. */
export function messagesAndCalls(
  values: Values,
  messages: NewMessage[],
  calls: CallRecord[],
  ranSubgraph: boolean,
): { told: Told[]; asides: Told[] } {
  const results = messages.filter(({ type }) => type === "tool");
  const toolCalls = calls.filter(({ callKind }) => callKind === "tool");
  const recorded = new Map<NewMessage, CallRecord>();
  const unanswered = new Set(toolCalls);
  const callBehind = results.length > 0 && toolCalls.length > 0 ? callFinder(values, unanswered) : undefined;
  for (const result of results) {
    const call = callBehind?.(result);
    if (call && unanswered.delete(call)) recorded.set(result, call);
  }
  // The subgraph's own rows have the rest.
  const answer = messages.findLast(({ type, fields }) => type === "ai" && requestsIn(fields).length === 0);
  const isTelling = (message: NewMessage): boolean =>
    !ranSubgraph || recorded.has(message) || message === answer || message === messages.at(-1);
  const told = [
    ...[...unanswered].flatMap((call) => (call.output === undefined && !call.error ? [] : toolRun(values, call))),
    ...messages
      .filter(isTelling)
      .flatMap((message) =>
        message.type === "tool" ? toolRun(values, recorded.get(message), message) : written(values, message),
      ),
  ];
  const asides: Told[] = [];
  const said = new Set(messages.map(({ fields }) => sayingOf(values, fields)));
  for (const { name, output, error } of calls.filter(({ callKind }) => callKind === "model")) {
    if (error) told.push({ kind: "error", text: line(`${name}: ${errorText(error)}`), failed: true });
    const reply = output === undefined ? null : values.read(output);
    if (reply === null || said.has(sayingOf(values, asMessage(reply)?.fields ?? { content: reply }))) continue;
    asides.push({ kind: "message", text: plainText(values, reply) || "(empty reply)" });
  }
  return { told, asides };
}

function sayingOf(values: Values, fields: NewMessage["fields"]): string {
  return line(textOf(values, fields)) + requestsIn(fields).map(({ name }) => name);
}

function written(values: Values, { type, fields }: NewMessage): Told[] {
  const text = line(textOf(values, fields));
  const requests = requestsIn(fields).map(({ name, args }): Told => ({
    kind: "request",
    tool: name,
    text: callText(values, name, args),
  }));
  if (!text && requests.length > 0) return requests;
  const role = type === "ai" || type === "generic" ? "" : `${type}: `;
  return [...requests, { kind: "message", text: line(role + (text || "(empty message)")) }];
}

function toolRun(values: Values, call: CallRecord | undefined, message?: NewMessage): Told {
  const request = message && requestOf(values, message);
  const tool = call?.name ?? request?.name ?? String(message?.fields.name ?? "tool");
  const args = call ? argumentsOf(values.read(call.input), request) : request?.args;
  const text = args === undefined ? line(`${tool}(…)`) : callText(values, tool, args);
  const output = call?.output === undefined ? null : outputOf(values, values.read(call.output));
  const fields = message?.fields ?? asMessage(output)?.fields;
  const result = call?.error
    ? errorText(call.error)
    : fields
      ? line(textOf(values, fields))
      : plainText(values, output);
  const failed = call?.error !== undefined || fields?.status === "error" || /^error:/i.test(result);
  return { kind: "tool", tool, text, result, failed: failed || undefined };
}

/** A tool that returns a `Command` has its result in the update. */
function outputOf(values: Values, output: Value): Value {
  const messages = fieldsOf(fieldsOf(output)?.update)?.messages;
  return (messages === undefined ? undefined : itemsOf(values, messages, -1, 1)?.[0]) ?? output;
}

function argumentsOf(given: Value, request: Pick<Request, "args"> | undefined): Value {
  const [fields, asked] = [fieldsOf(given), fieldsOf(request?.args)];
  if (!fields || !asked) return given;
  return Object.fromEntries(Object.entries(fields).filter(([key]) => key in asked || !INJECTED.includes(key)));
}

/** The calls of the reply before the item that was last asked about. Its next result, of maybe a thousand, has the same. */
const lastAsked = new WeakMap<ListNode, { index: number; requests?: Map<Request["id"], Request[]> }>();

function requestOf(values: Values, { list, index, fields }: NewMessage): Request | undefined {
  const last = lastAsked.get(list);
  const requests = last && [0, 1].includes(index - last.index) ? last.requests : requestsBefore(values, list, index);
  lastAsked.set(list, { index, requests });
  // The id of a large result is past the part of it that is read.
  const isAlone = fields.tool_call_id === undefined && requests?.size === 1;
  return (isAlone ? [...requests.values()][0] : requests?.get(fields.tool_call_id))?.[0];
}

function requestsBefore(values: Values, list: ListNode, index: number): Map<Request["id"], Request[]> | undefined {
  for (const distance of LOOK_BACK) {
    for (const hash of itemsBetween(list, values.read, index - distance, index).toReversed()) {
      const earlier = asMessage(values.read(hash));
      if (earlier?.type === "ai") return grouped(requestsIn(earlier.fields), ({ id }) => id);
    }
  }
  return undefined;
}

/** Finds a result's call among those that are still `unanswered`. Of a tool that was retried, that is the last. */
function callFinder(values: Values, unanswered: Set<CallRecord>): (result: NewMessage) => CallRecord | undefined {
  const calls = [...unanswered];
  const byOutput = grouped(calls, ({ output }) => output);
  const byId = grouped(calls, ({ output }) => output && fieldsOf(values.read(output))?.tool_call_id);
  let byText: Map<string, CallRecord[]> | undefined;
  const lastOf = (found: CallRecord[] | undefined): CallRecord | undefined =>
    found?.findLast((call) => unanswered.has(call));
  const toldAs = (name: string, args: Value): string => callText(values, name, argumentsOf(args, { args: {} }));

  return (result) => {
    const id = result.fields.tool_call_id;
    const own = lastOf(id === undefined ? undefined : byId.get(id)) ?? lastOf(byOutput.get(result.hash));
    if (own) return own;
    const request = requestOf(values, result);
    byText ??= grouped(calls, ({ name, input }) => toldAs(name, values.read(input)));
    const asAsked = request && lastOf(byText.get(toldAs(request.name, request.args)));
    if (asAsked) return asAsked;
    const name = request?.name ?? result.fields.name;
    for (const call of unanswered) if (name == null || call.name === name) return call;
    return undefined;
  };
}
