/** A message's content: a text, or a list of content blocks. */
import type { VNode } from "preact";
import type { Json, JsonObject } from "../../../src/protocol/values";
import { Disclosure, Paged } from "../../shared/controls";
import { oneLine } from "../../shared/format";
import { isObject } from "../../shared/json";
import { JsonTree } from "../../shared/json-tree";
import { LongText } from "../../shared/long-text";

/** Blocks that repeat the message's `tool_calls`. */
const TOOL_BLOCKS: (Json | undefined)[] = ["tool_use", "tool_call", "function_call", "functionCall"];

/** Only a whole bitmap that the message itself holds is drawn. Nothing is fetched, and SVG can hold markup. */
function inlineImage(block: JsonObject): string | undefined {
  const source = isObject(block.source) ? block.source : block;
  const linked = isObject(block.image_url) ? block.image_url.url : (block.image_url ?? block.url);
  const url =
    linked ?? `data:${source.mimeType ?? source.mime_type ?? source.media_type};base64,${source.data ?? source.base64}`;
  return typeof url === "string" && /^data:image\/(png|jpeg|gif|webp);base64,[\w+/=]+$/.test(url) ? url : undefined;
}

interface ContentProps {
  content: Json;
  markdown?: boolean;
  /** How many characters show at first. */
  start?: number;
}

function Block({ content: block, ...style }: ContentProps): VNode {
  if (!isObject(block))
    return typeof block === "string" ? <LongText text={block} {...style} /> : <JsonTree value={block} />;
  if (block.type === "text" && typeof block.text === "string") return <LongText text={block.text} {...style} />;
  const image = inlineImage(block);
  if (image) return <img class="attachment" src={image} alt="Image in the message" />;
  const thought = block.reasoning ?? block.thinking;
  const title = oneLine(block.type ?? "block", 40) + (String(block.type).startsWith("image") ? " (not loaded)" : "");
  return (
    <Disclosure title={<span class="muted">{title}</span>}>
      {typeof thought === "string" ? <LongText text={thought} {...style} /> : <JsonTree value={block} />}
    </Disclosure>
  );
}

export function Content({ content, hasCalls, ...style }: ContentProps & { hasCalls?: boolean }): VNode {
  const blocks = [content ?? ""]
    .flat()
    .filter((block) => block !== "" && !(hasCalls && isObject(block) && TOOL_BLOCKS.includes(block.type)));
  if (blocks.length === 0 && !hasCalls) return <p class="muted">No content</p>;
  return <Paged items={blocks}>{(block) => <Block content={block} {...style} />}</Paged>;
}
