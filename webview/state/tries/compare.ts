/** Tells replies apart by what they say and by the tools that they call. Ids and metadata are no difference. */
import type { Message } from "../../../src/protocol/client/views";
import { grouped } from "../../../src/protocol/grouped";
import type { Json } from "../../../src/protocol/values";
import { isTypedObject } from "../../shared/json";
import { textOf } from "../messages/parts";

function gistOf({ content, tool_calls, invalid_tool_calls }: Message): { text: string; tools: string; args: string } {
  const calls = [tool_calls, invalid_tool_calls].flat().filter(isTypedObject);
  const inOrder = (_key: string, member: Json): Json =>
    isTypedObject(member) ? Object.fromEntries(Object.entries(member).sort(([a], [b]) => (a < b ? -1 : 1))) : member;
  return {
    text: [content].flat().map(textOf).join("").trim(),
    tools: JSON.stringify(calls.map(({ name }) => name)),
    args: JSON.stringify(
      calls.map(({ args }) => args),
      inOrder,
    ),
  };
}

/** The most frequent first. */
export function alikeReplies(replies: Message[]): Message[][] {
  const groups = grouped(replies, (reply) => JSON.stringify(gistOf(reply)));
  return [...groups.values()].sort((first, second) => second.length - first.length);
}

export function verdictOn(reply: Message, original: Message): string {
  const [now, was] = [gistOf(reply), gistOf(original)];
  if (now.tools !== was.tools)
    return now.tools === "[]" ? "calls no tool" : was.tools === "[]" ? "calls a tool" : "other tools";
  if (now.args !== was.args) return "other arguments";
  if (now.text === was.text) return "same as the original";
  return now.tools === "[]" ? "other text" : "same calls, other text";
}
