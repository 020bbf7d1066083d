/** What a turn, a subgraph or a `Send` was given, in a line. */
import { isDeepStrictEqual } from "node:util";
import type { Fields, Value } from "../../../protocol/values";
import type { PendingTask } from "../../../store/records";
import type { Values } from "../../../store/values";
import { fieldsOf } from "../../../values/forms";
import { isChoreKey } from "./state-changes";
import { asMessage, fieldsText, isEmpty, itemsOf, line, plainText, requestsIn, saidIn, type Request } from "./wording";

const LAST_MESSAGES = 8;

/** The newest human message, then the other keys. */
export function inputText(values: Values, input: Value): string {
  const said = lastSaid(values, input);
  const fields = fieldsOf(input);
  if (said !== undefined || !fields) return said ?? plainText(values, input);
  const texts: string[] = [];
  const others: Fields = {};
  for (const [key, field] of Object.entries(fields)) {
    if (isChoreKey(key) || isEmpty(field)) continue;
    const text = lastSaid(values, field) ?? (key === "messages" ? shortFormText(values, field) : undefined);
    if (text === undefined) others[key] = field;
    else texts.push(text);
  }
  return line([...texts, fieldsText(values, others)].filter(Boolean).join(" · "));
}

/** What tells it from its namesakes. Nothing for a tool call, whose row shows that already. */
export function sentText(values: Values, task: PendingTask, siblings: PendingTask[]): string | undefined {
  if (task.input === undefined || task.sendIndex === undefined || sentCall(values, task)) return undefined;
  const input = values.read(task.input);
  const fields = fieldsOf(input);
  const isOther = ({ name, input }: PendingTask): boolean => name === task.name && !!input && input !== task.input;
  const others = [siblings.find(isOther), siblings.findLast(isOther)].flatMap((other) =>
    other ? [fieldsOf(values.read(other.input!)) ?? {}] : [],
  );
  const own = Object.entries(fields ?? {}).filter(([key, field]) =>
    others.some((other) => !isDeepStrictEqual(other[key], field)),
  );
  return (
    (own.length > 0 && !asMessage(input) && inputText(values, Object.fromEntries(own))) || inputText(values, input)
  );
}

/** The prebuilt agents send a tool node its call: alone, in a list, or beside the state. */
export function sentCall(values: Values, { input }: PendingTask): Request | undefined {
  if (input === undefined) return undefined;
  const sent = values.read(input);
  const { lg_tool_call, tool_call = lg_tool_call } = fieldsOf(sent) ?? {};
  const call = fieldsOf(tool_call ?? itemsOf(values, sent, 0, 1)?.[0] ?? sent);
  return call && "name" in call && "args" in call && "id" in call ? requestsIn({ tool_calls: [call] })[0] : undefined;
}

function lastSaid(values: Values, value: Value): string | undefined {
  const candidates = asMessage(value) ? [value] : (itemsOf(values, value, -LAST_MESSAGES, LAST_MESSAGES) ?? []);
  const messages = candidates.flatMap((item) => asMessage(item) ?? []);
  const message = messages.findLast(({ type }) => type === "human") ?? messages.at(-1);
  return message && saidIn(values, message.fields);
}

/** A text stands for a human message. */
function shortFormText(values: Values, messages: Value): string {
  return plainText(values, itemsOf(values, messages, -1, 1)?.[0] ?? messages);
}
