/** A conversation as rows: each message with its tool calls and their results. */
import type { ResponseBodies } from "../../protocol/client/requests";
import type { MessageRow, ToolCallView } from "../../protocol/client/views";
import { isJson } from "../../protocol/objects";
import type { ByHand } from "../../protocol/runner/events";
import type { Fields, Json, JsonObject } from "../../protocol/values";
import type { Values } from "../../store/values";
import { isObject, shown } from "../../values/forms";
import {
  conversationItems,
  conversationKeys,
  entriesOf,
  messageOf,
  pair,
  toolCallsOf,
  type Entry,
} from "../conversation";
import { sessionErrors } from "../errors";
import { wayBack } from "../position";
import { stateHashes, stateKeys, type Scene } from "../scene";
import { abbreviated } from "./abbreviation";
import { paged, type Page } from "./tree";

const NOT_JSON = "Its arguments are not valid JSON.";

/** The list under `key`, or the state's only list of messages. */
export function conversationOf(scene: Scene, key: string | undefined): { key: string; entries: Entry[] } {
  const { values } = scene.thread;
  const state = stateHashes(scene);
  const keys = conversationKeys(values, state);
  if (key === undefined && keys.length > 1) throw sessionErrors.severalConversations(keys);
  const chosen = key ?? keys[0] ?? "messages";
  const isEmpty =
    stateKeys(scene).includes(chosen) && (values.items(state[chosen])?.length ?? state[chosen] ?? 0) === 0;
  const items = isEmpty ? [] : conversationItems(values, state[chosen]);
  if (!items) throw sessionErrors.noConversation(key);
  return { key: chosen, entries: entriesOf(values, items) };
}

export function messageRows(scene: Scene, key: string | undefined, page: Page): ResponseBodies["langgraph/messages"] {
  const values = scene.thread.values.brief;
  const { entries } = conversationOf(scene, key);
  const { exchanges } = pair(entries);
  const marks = marksByCallId(scene);
  const rows = paged([...entries.entries()], page).map(([index, entry]): MessageRow => {
    const calls = exchanges.find((exchange) => exchange.index === index)?.calls ?? [];
    const toolCalls = calls.map(({ id, name, resultIndex }, order): ToolCallView => {
      const call = { id, name, ...argumentsOf(values, entry.fields, order) };
      if (resultIndex === undefined) return call;
      const { content, status } = messageOf(values, entries[resultIndex]!);
      return { ...call, byHand: marks.get(id), result: { index: resultIndex, content, failed: status === "error" } };
    });
    const cut = abbreviated({ message: messageOf(values, entry), toolCalls: toolCalls as unknown as Json }, values);
    return {
      index,
      message: cut.value.message,
      toolCalls: cut.value.toolCalls as unknown as ToolCallView[],
      callIndex: exchanges.find((exchange) => exchange.calls.some(({ resultIndex }) => resultIndex === index))?.index,
      abbreviated: cut.abbreviated,
    };
  });
  return { total: entries.length, rows };
}

function marksByCallId({ thread, position }: Scene): Map<string | undefined, ByHand | undefined> {
  const marked = thread.callsFrom(0).filter(({ toolCallId }) => toolCallId !== undefined);
  if (marked.length === 0) return new Map();
  const tasks = [...wayBack(thread, position)].flatMap(({ execution }) => execution?.tasks ?? []);
  const onTheWay = new Set(tasks.flatMap(({ calls = [] }) => calls));
  return new Map(marked.filter(({ id }) => onTheWay.has(id)).map(({ toolCallId, byHand }) => [toolCallId, byHand]));
}

function argumentsOf(
  values: Values,
  message: Fields,
  order: number,
): Pick<ToolCallView, "args" | "argsPath" | "error"> {
  const call = shown(toolCallsOf(message)[order]!, values.read) as JsonObject;
  const good = Array.isArray(message.tool_calls) ? message.tool_calls.length : 0;
  if (order >= good) {
    const error = typeof call.error === "string" && call.error !== "" ? call.error : NOT_JSON;
    return { args: call.args ?? "", argsPath: ["invalid_tool_calls", order - good, "args"], error };
  }
  if ("args" in call || !isObject(call.function))
    return { args: call.args ?? {}, argsPath: ["tool_calls", order, "args"] };
  // A plain message may carry its calls as OpenAI writes them.
  const args = call.function.arguments ?? {};
  const error = typeof args === "string" && !isJson(args || "{}") ? NOT_JSON : undefined;
  return { args, argsPath: ["tool_calls", order, "function", "arguments"], error };
}
