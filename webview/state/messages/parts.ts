/** Reads the text, the reasoning and the attachments of a message, wherever its provider has put them. */
import type { Message } from "../../../src/protocol/client/views";
import type { Json, JsonObject } from "../../../src/protocol/values";
import { mediaOf } from "../../shared/attachments/blocks";
import { oneLine } from "../../shared/format";
import { isTypedObject } from "../../shared/json";

const TEXT_BLOCKS: (Json | undefined)[] = ["text", "input_text", "output_text", undefined];

export function textOf(block: Json): string | undefined {
  if (typeof block === "string") return block;
  const isText = isTypedObject(block) && TEXT_BLOCKS.includes(block.type) && !block.thought;
  return isText && typeof block.text === "string" ? block.text : undefined;
}

function wordsIn(value: Json | undefined): string {
  if (Array.isArray(value)) return value.map(wordsIn).filter(Boolean).join("\n\n");
  return isTypedObject(value) ? wordsIn(value.text ?? value.summary) : typeof value === "string" ? value : "";
}

export function thoughtOf(block: JsonObject): string {
  const isThought = block.thought === true || /^(reasoning|thinking)/.test(String(block.type));
  return isThought
    ? wordsIn(block.reasoning ?? block.thinking ?? block.reasoning_content ?? block.reasoningText ?? block)
    : "";
}

/** The content's blocks, between the reasoning and the attachments that are kept beside it. */
export function blocksOf(content: Json, message?: Message): Json[] {
  const own = [content ?? ""].flat().filter((block) => block !== "");
  if (!message) return own;
  // A plain message has these itself.
  const { reasoning_content, reasoning, audio, images, tool_outputs } = {
    ...message,
    ...(isTypedObject(message.additional_kwargs) && message.additional_kwargs),
  };
  const thought = own.some((block) => isTypedObject(block) && thoughtOf(block))
    ? ""
    : wordsIn(reasoning_content ?? reasoning);
  const spoken = isTypedObject(audio) ? [{ ...audio, type: "audio" }, wordsIn(audio.transcript)].filter(Boolean) : [];
  const hasOwnMedia = own.some((block) => mediaOf(block, true));
  const beside = [images, hasOwnMedia ? [] : tool_outputs, message.artifact].flat().filter((block) => mediaOf(block));
  return [...(thought ? [{ type: "reasoning", reasoning: thought }] : []), ...own, ...spoken, ...(beside as Json[])];
}

/** In one line, with each attachment named. */
export function contentLine(content: Json, limit?: number): string {
  const parts = [content].flat().map((block) => {
    const media = mediaOf(block, true);
    return media ? `[${media.name ?? media.kind}]` : textOf(block);
  });
  return oneLine(parts.length === 0 || parts.includes(undefined) ? content : parts.join(" "), limit);
}
