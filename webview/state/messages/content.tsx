/** A message's content: a text, or a list of content blocks. */
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Message } from "../../../src/protocol/client/views";
import type { Json } from "../../../src/protocol/values";
import { Attachment } from "../../shared/attachments/attachment";
import { mediaOf } from "../../shared/attachments/blocks";
import { Disclosure, Paged } from "../../shared/controls";
import { oneLine } from "../../shared/format";
import { isTypedObject } from "../../shared/json";
import { JsonTree } from "../../shared/json-tree";
import { LongText } from "../../shared/long-text";
import { blocksOf, textOf, thoughtOf } from "./parts";

/** Blocks that repeat the message's `tool_calls`. */
const TOOL_BLOCKS: (Json | undefined)[] = ["tool_use", "tool_call", "function_call", "functionCall"];

interface Style {
  markdown?: boolean;
  /** How many characters show at first. */
  start?: number;
}

function Block({ block, ...style }: Style & { block: Json }): VNode {
  const media = useMemo(() => mediaOf(block, true), [block]);
  if (media) return <Attachment media={media} />;
  const text = textOf(block);
  if (text !== undefined) return <LongText text={text} {...style} />;
  if (!isTypedObject(block)) return <JsonTree value={block} />;
  if (block.type === "tool_result" && block.content) return <Content content={block.content} {...style} />;
  const thought = thoughtOf(block);
  return (
    <Disclosure title={<span class="muted">{thought ? "Reasoning" : oneLine(block.type ?? "block", 40)}</span>}>
      {thought ? <LongText text={thought} {...style} /> : <JsonTree value={block} />}
    </Disclosure>
  );
}

interface ContentProps extends Style {
  content: Json;
  /** With it, what a provider has put beside the content shows too, such as reasoning. */
  message?: Message;
  hasCalls?: boolean;
}

export function Content({ content, message, hasCalls, ...style }: ContentProps): VNode {
  const blocks = useMemo(() => blocksOf(content, message), [content, message]).filter(
    (block) => !(hasCalls && isTypedObject(block) && TOOL_BLOCKS.includes(block.type)),
  );
  if (blocks.length === 0 && !hasCalls) return <p class="muted">No content</p>;
  return <Paged items={blocks}>{(block) => <Block block={block} {...style} />}</Paged>;
}
