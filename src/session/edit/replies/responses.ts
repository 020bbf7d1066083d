/**
 * OpenAI's Responses API knows each item of a reply by its id, and wants a reasoning item and the one after it together.
 * An edited reply is none that it knows, so it goes out as one that was written by hand: with no ids and no reasoning.
 */
import type { Fields, Hash, Value } from "../../../protocol/values";
import { writeList } from "../../../values/blobs";
import { conversationItems, toolCallsOf } from "../../conversation";
import { sharedPrefix } from "../../inspect/changes";
import type { Draft } from "../draft";
import { withMembers } from "../members";
import { isThought, omitting, omittingIn, partsOf, startsWith } from "./blocks";

/** The work of OpenAI's own tools, which cannot go out without its ids. */
const HOSTED_BLOCK = /^(?!function_call$|(?:invalid_)?tool_call$).*_call$|^server_tool|^mcp_/;

export function isFromResponses({ response_metadata }: Fields): boolean {
  const { object, id, output } = partsOf(response_metadata);
  return object === "response" || startsWith(id, "resp_") || Array.isArray(output);
}

export function asWrittenByHand(reply: Fields): Fields {
  const { content } = reply;
  const hasOutput = partsOf(reply.response_metadata).output !== undefined;
  const rest = omittingIn(reply, "response_metadata", "output", "id");
  const needsIds =
    toolCallsOf(reply).some(({ isCustomTool, isComputerTool }) => isCustomTool === true || isComputerTool === true) ||
    (Array.isArray(content) && content.some((block) => HOSTED_BLOCK.test(String(partsOf(block).type)))) ||
    // Older JavaScript clients give the message its item's id, and send that.
    (hasOutput && startsWith(reply.id, "msg_"));
  if (needsIds) return rest;
  const plain = omittingIn(rest, "additional_kwargs", "reasoning", "tool_outputs", "__openai_function_call_ids__");
  if (!Array.isArray(content)) return plain;
  return { ...plain, content: content.filter((block) => !isThought(block)).map(withoutItemId) };
}

function withoutItemId(block: Value): Value {
  const { type } = partsOf(block);
  if (type === "tool_call") return omittingIn(partsOf(block), "extras", "item_id");
  return ["text", "refusal", "function_call"].includes(type as string) ? omitting(block, "id") : block;
}

/**
 * With `use_previous_response_id`, Python's client sends only the id of the last reply, and OpenAI goes on from the
 * conversation as it was then. So the replies after an edit lose that id. JavaScript's, which have `output`, can keep it.
 */
export function withoutStaleResponseIds(draft: Draft, before: Hash | undefined, after: Hash): Hash {
  const { values } = draft;
  const items = conversationItems(values, after) ?? [];
  const shared = sharedPrefix(values.items(before) ?? [], items);
  const fresh = items.map((item, index) => {
    if (index < shared) return item;
    const message = values.read(item);
    const { response_metadata: metadata = null } = partsOf(message);
    if (!startsWith(partsOf(metadata).id, "resp_") || partsOf(metadata).output !== undefined) return item;
    return draft.addValue(withMembers(message, { response_metadata: omitting(metadata, "id") }));
  });
  return sharedPrefix(items, fresh) === items.length ? after : draft.addValue(writeList(fresh, draft.addBlob));
}
