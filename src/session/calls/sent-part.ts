/** The part of a message that bears on a model's reply. Its id and its metadata do not. */
import type { Json, JsonObject } from "../../protocol/values";
import { isObject } from "../../values/forms";

export function sentPartOf(message: Json): Json {
  if (!isObject(message)) return message;
  const { type, role, name, content, tool_call_id, status, additional_kwargs } = message;
  const calls = [message.tool_calls, message.invalid_tool_calls].flat().filter(isObject);
  // Clients keep the provider's form of the tool calls there too, which differs when it is streamed.
  const { parsed, tool_calls, ...extras } = isObject(additional_kwargs) ? additional_kwargs : ({} as JsonObject);
  return withoutEmpty({
    ...{ type, role, name, tool_call_id, status },
    content: Array.isArray(content) ? content.map(withoutGeneratedId) : content,
    tool_calls: calls.length > 0 ? calls.map(({ id, name, args }) => withoutEmpty({ id, name, args })) : tool_calls,
    additional_kwargs: withoutEmpty(extras),
  });
}

function withoutGeneratedId(block: Json): Json {
  if (!isObject(block) || typeof block.id !== "string" || !block.id.startsWith("lc_")) return block;
  const { id, ...rest } = block;
  return rest;
}

/** A streamed reply lacks the keys that a whole one has empty. */
function withoutEmpty(fields: Record<string, Json | undefined>): JsonObject {
  return Object.fromEntries(Object.entries(fields).filter(([, field]) => !isEmpty(field))) as JsonObject;
}

function isEmpty(value: unknown): boolean {
  return value == null || value === "" || (typeof value === "object" && Object.keys(value).length === 0);
}
