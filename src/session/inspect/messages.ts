/** A conversation as rows: each message with its tool calls and their results. */
import type { ResponseBodies } from "../../protocol/client/requests";
import type { MessageRow, ToolCallView } from "../../protocol/client/views";
import type { Json, JsonObject } from "../../protocol/values";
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
import { stateHashes, stateKeys, type Scene } from "../scene";
import { abbreviated, paged, type Page } from "./tree";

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
  const { values } = scene.thread;
  const { entries } = conversationOf(scene, key);
  const { exchanges } = pair(entries);
  const rows = paged([...entries.entries()], page).map(([index, entry]): MessageRow => {
    const calls = exchanges.find((exchange) => exchange.index === index)?.calls ?? [];
    const toolCalls = calls.map(({ id, name, resultIndex }, order): ToolCallView => {
      const args = argumentsOf(shown(toolCallsOf(entry.fields)[order]!, values.read) as JsonObject);
      if (resultIndex === undefined) return { id, name, args };
      const { content, status } = messageOf(values, entries[resultIndex]!);
      return { id, name, args, result: { index: resultIndex, content, failed: status === "error" } };
    });
    const cut = abbreviated({ message: messageOf(values, entry), toolCalls: toolCalls as unknown as Json });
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

/** A plain message may carry its calls as OpenAI writes them. */
function argumentsOf(call: JsonObject): Json {
  return call.args ?? (isObject(call.function) ? call.function.arguments : undefined) ?? {};
}
