/** The parts that a model's call and a tool's have in common. */
import type { VNode } from "preact";
import type { Call } from "../../../src/protocol/client/calls";
import type { Message } from "../../../src/protocol/client/views";
import type { Json } from "../../../src/protocol/values";
import { CallBreakpointMenu } from "../../shared/call-breakpoints";
import { Paged } from "../../shared/controls";
import { ErrorDetails } from "../../shared/error-details";
import { nodeLabel, oneLine } from "../../shared/format";
import { isTypedObject } from "../../shared/json";
import { Brief, tokensOf } from "../messages/brief";
import { Part } from "../tasks";

/** The messages that a value consists of, if it is nothing else. */
function messagesOf(value: Json): Message[] | undefined {
  const items = [value].flat();
  const isMessage = (item: Json): item is Message =>
    isTypedObject(item) && "content" in item && typeof item.type === "string";
  return items.length > 0 && items.every(isMessage) ? items : undefined;
}

export function Exchange({ title, value }: { title: string; value: Json }): VNode {
  const messages = messagesOf(value);
  if (!messages) return <Part title={title} value={value} />;
  return (
    <div class="part">
      <div class="muted small">{title}</div>
      <Paged items={messages}>{(message) => <Brief message={message} />}</Paged>
    </div>
  );
}

export function Facts({ call: { kind, name, path, agent, usage, reused } }: { call: Call }): VNode {
  const by = agent !== undefined && !path.split("/").includes(agent) && `by ${oneLine(agent, 60)}`;
  const facts = [`In ${nodeLabel(path)}`, by, tokensOf(usage), reused && "reused from the record"];
  return (
    <div class="line">
      <p class="muted small grow">{facts.filter(Boolean).join(" · ")}</p>
      <CallBreakpointMenu kind={kind} name={name} />
    </div>
  );
}

export function Outcome({ call: { kind, error, output } }: { call: Call }): VNode {
  return error ? (
    <ErrorDetails error={error} />
  ) : (
    <Exchange title={kind === "model" ? "Reply" : "Result"} value={output} />
  );
}
