/** One message of the conversation, with what can be done to it. */
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Message, MessageRow, ValuePath } from "../../../src/protocol/client/views";
import { isCut } from "../../../src/protocol/embedded";
import { MADE_UP_ID } from "../../../src/protocol/names";
import { withData } from "../../shared/attachments/data";
import { Icon, LinkButton, Paged, ToolButton } from "../../shared/controls";
import { oneLine } from "../../shared/format";
import { act, showFailure } from "../../shared/host";
import { isTypedObject } from "../../shared/json";
import { JsonTree } from "../../shared/json-tree";
import { MenuButton } from "../../shared/menu";
import { Revealed } from "../../shared/revealed";
import { running } from "../../shared/session";
import { Checkbox } from "../../shared/toolkit";
import { openCallOf } from "../calls/opened";
import { Editor, isEditing, startEditingAt } from "../editing";
import { Origin } from "../origin";
import { Part } from "../tasks";
import { iconOf, roleOf, tokensOf } from "./brief";
import { Content } from "./content";
import type { MemoryTools } from "./memory-tools";
import { textOf } from "./parts";
import { showsRawText } from "./replies";
import { ToolCall } from "./tool-call";

interface MessageProps {
  row: MessageRow;
  stateKey: string;
  checkpointId: string;
  tools: MemoryTools;
}

/** Of content in blocks, the text is edited as text where there is just one. */
function textPath({ content }: Message): ValuePath {
  const blocks = Array.isArray(content) ? content : [];
  const texts = [...blocks.keys()].filter(
    (at) => isTypedObject(blocks[at]) && blocks[at].type === "text" && !blocks[at].thought,
  );
  return texts.length === 1 ? ["content", texts[0]!, "text"] : ["content"];
}

function Metadata({ row: { message } }: { row: MessageRow }): VNode {
  const { type, content, tool_calls, response_metadata: response, usage_metadata: usage, ...others } = message;
  const rest = Object.entries(others).filter(([, value]) => !["{}", "[]", "null"].includes(JSON.stringify(value)));
  const own = rest.filter(([key]) => key !== "id" || !message.id.startsWith(MADE_UP_ID));
  return (
    <div class="metadata" role="group" aria-label="Metadata">
      {own.length === rest.length || <p class="muted small">It has no id of its own.</p>}
      {own.length > 0 && <JsonTree value={Object.fromEntries(own)} />}
      {isTypedObject(response) && Object.keys(response).length > 0 && <Part title="Response" value={response} />}
      {isTypedObject(usage) && <Part title="Usage, as reported" value={usage} />}
    </div>
  );
}

export function MessageCard({ row, stateKey, checkpointId, tools }: MessageProps): VNode {
  const { index, message, toolCalls } = row;
  const [showMetadata, setShowMetadata] = useState(false);
  const [showOrigin, setShowOrigin] = useState(false);
  const path = [stateKey, index];
  const contentPath = [...path, ...textPath(message)];
  const place = `${stateKey} ${message.id}`;
  const name = `message ${index + 1}`;
  const text = [message.content]
    .flat()
    .flatMap((block) => textOf(block) ?? [])
    .join("\n\n");
  const isPartial = row.abbreviated && isCut(message);
  // Only a model writes Markdown. In anyone else's text, a star or a backslash is just that.
  const isReply = message.type === "ai";
  const actions = [
    {
      label: "Edit Text",
      disabled: running.value,
      run: () => startEditingAt(place, { checkpointId, path: contentPath }, true),
    },
    { label: "Edit in a JSON Tab", disabled: running.value, run: () => act("editor/editJson", { checkpointId, path }) },
    { label: showMetadata ? "Hide Metadata" : "Show Metadata", run: () => setShowMetadata(!showMetadata) },
    isReply && {
      label: "What the Model Saw",
      run: () => openCallOf({ checkpointId, key: stateKey, messageId: message.id }),
    },
    { label: "Who Wrote This", run: () => setShowOrigin(true) },
    !isPartial &&
      text !== "" && {
        label: "Copy Text",
        run: () => withData(text).then((whole) => act("editor/copy", { text: whole }), showFailure),
      },
  ];
  return (
    <article class="message" data-role={message.type} aria-label={`${roleOf(message)} ${name}`}>
      <header class="line">
        {tools.selection ? (
          <Checkbox
            label={`Select ${name}`}
            hideLabel
            checked={tools.selection.includes(message.id)}
            onChange={(checked) => tools.select(message.id, checked)}
          />
        ) : (
          <Icon name={iconOf(message)} />
        )}
        <strong>{roleOf(message)}</strong>
        {message.name && <span class="author clip">{oneLine(message.name)}</span>}
        {message.status === "error" && <Icon name="error" label="The tool failed" />}
        <span class="muted small clip grow" title="Prompt and completion tokens, as the provider reported them">
          {tokensOf(message.usage_metadata)}
        </span>
        <span class="message-actions">
          {isReply && text !== "" && (
            <ToolButton
              icon={showsRawText.value ? "markdown" : "code"}
              label={showsRawText.value ? "Show replies as Markdown" : "Show replies as raw text"}
              onClick={() => (showsRawText.value = !showsRawText.value)}
            />
          )}
          <MenuButton label={`More actions for ${name}`} items={actions} />
          <ToolButton
            icon="close"
            label={`Remove ${name}`}
            disabled={running.value}
            onClick={() => tools.remove(message.id, checkpointId)}
          />
        </span>
      </header>
      {!isEditing(place) && (
        <Content
          content={message.content}
          message={message}
          hasCalls={toolCalls.length > 0}
          markdown={isReply && !showsRawText.value}
          start={message.type === "tool" ? 300 : undefined}
        />
      )}
      <Editor place={place} label={`Text of ${name}`} />
      <Paged items={toolCalls}>
        {(call, at) => <ToolCall call={call} checkpointId={checkpointId} path={path} place={`${place} ${at}`} />}
      </Paged>
      {isPartial && (
        <p class="muted small">
          Too long to show whole.{" "}
          <LinkButton onClick={() => void act("editor/editJson", { checkpointId, path })}>Open in a tab</LinkButton>
        </p>
      )}
      {showMetadata && (
        <Revealed>
          <Metadata row={row} />
        </Revealed>
      )}
      {showOrigin && (
        <Origin of={{ checkpointId, key: stateKey, messageId: message.id }} close={() => setShowOrigin(false)} />
      )}
    </article>
  );
}
