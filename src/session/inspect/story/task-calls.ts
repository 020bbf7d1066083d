/** What one task said and called: its messages, and its recorded calls, each told once. */
import type { Value } from "../../../protocol/values";
import type { CallRecord, Execution, TaskRecord } from "../../../store/records";
import type { Thread } from "../../../store/thread";
import type { Values } from "../../../store/values";
import { fieldsOf } from "../../../values/forms";
import { itemsBetween } from "../../../values/list-ends";
import { isFinished } from "../../position";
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
    const then = thread.findExecution(executionId)?.tasks.find(({ id }) => id === task.id);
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
  for (const result of toolCalls.length > 0 ? results : []) {
    const call = callBehind(values, result, [...unanswered]);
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

function argumentsOf(given: Value, request: Request | undefined): Value {
  const [fields, asked] = [fieldsOf(given), fieldsOf(request?.args)];
  if (!fields || !asked) return given;
  return Object.fromEntries(Object.entries(fields).filter(([key]) => key in asked || !INJECTED.includes(key)));
}

function requestOf(values: Values, { list, index, fields }: NewMessage): Request | undefined {
  for (const distance of LOOK_BACK) {
    for (const hash of itemsBetween(list, values.read, index - distance, index).toReversed()) {
      const earlier = asMessage(values.read(hash));
      if (earlier?.type !== "ai") continue;
      const requests = requestsIn(earlier.fields);
      // The id of a large result is past the part of it that is read.
      const isAlone = fields.tool_call_id === undefined && requests.length === 1;
      return isAlone ? requests[0] : requests.find(({ id }) => id === fields.tool_call_id);
    }
  }
  return undefined;
}

/** Of a tool that was retried, the last call. */
function callBehind(values: Values, result: NewMessage, calls: CallRecord[]): CallRecord | undefined {
  const id = result.fields.tool_call_id;
  const answers = ({ output }: CallRecord): boolean =>
    output === result.hash ||
    (output !== undefined && id !== undefined && fieldsOf(values.read(output))?.tool_call_id === id);
  const byId = calls.findLast(answers);
  if (byId) return byId;
  const request = requestOf(values, result);
  const name = request?.name ?? result.fields.name;
  const namesakes = name == null ? calls : calls.filter((call) => call.name === name);
  const asked = request && callText(values, request.name, request.args);
  const isAsAsked = ({ name, input }: CallRecord): boolean =>
    callText(values, name, argumentsOf(values.read(input), request)) === asked;
  return namesakes.findLast(isAsAsked) ?? namesakes[0];
}
