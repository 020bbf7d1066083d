/** The Calls tab: what each model really saw and answered, and each tool's arguments and result. */
import type { VNode } from "preact";
import type { Json } from "../../src/protocol/values";
import type { Call, Message } from "../../src/protocol/client/views";
import { Disclosure, Icon, Paged } from "../shared/controls";
import { ErrorDetails } from "../shared/error-details";
import { Loaded } from "../shared/feedback";
import { counted, duration, nodeLabel, visible } from "../shared/format";
import { isObject } from "../shared/json";
import { JsonTree } from "../shared/json-tree";
import { revision, status } from "../shared/session";
import { useRequest } from "../shared/use-request";
import { Brief, tokensOf } from "./messages/brief";
import { Part } from "./tasks";

/** The messages that a value consists of, if it is nothing else. */
function messagesOf(value: Json): Message[] | undefined {
  const items = [value].flat();
  const isMessage = (item: Json): item is Message =>
    isObject(item) && "content" in item && typeof item.type === "string";
  return items.length > 0 && items.every(isMessage) ? items : undefined;
}

function Exchange({ title, value }: { title: string; value: Json }): VNode {
  const messages = messagesOf(value);
  if (!messages) return <Part title={title} value={value} />;
  return (
    <div class="part">
      <div class="muted small">
        {title}
        {Array.isArray(value) && `: ${counted(messages.length, "message")}`}
      </div>
      <Paged items={messages}>{(message) => <Brief message={message} />}</Paged>
    </div>
  );
}

function CallDetails({ call, startOpen }: { call: Call; startOpen: boolean }): VNode {
  const model = call.kind === "model";
  const title = (
    <>
      <Icon name={call.error ? "error" : model ? "sparkle" : "tools"} label={call.error ? "Failed" : call.kind} />
      <strong class="clip grow">{visible(call.name)}</strong>
      <span class="muted small">{duration(call.durationMs)}</span>
    </>
  );
  const facts = [`In ${nodeLabel(call.path)}`, tokensOf(call.usage), call.reused && "reused from the record"];
  return (
    <Disclosure class="call" title={title} startOpen={startOpen}>
      <p class="muted small">{facts.filter(Boolean).join(" · ")}</p>
      <Exchange title={model ? "Sent" : "Arguments"} value={call.input} />
      {call.error ? (
        <ErrorDetails error={call.error} />
      ) : (
        <Exchange title={model ? "Reply" : "Result"} value={call.output} />
      )}
      {call.parameters !== undefined && (
        <Disclosure title={<span class="muted small">Tools and parameters</span>}>
          <JsonTree value={call.parameters} />
        </Disclosure>
      )}
    </Disclosure>
  );
}

function CallList({ title, calls }: { title: string; calls: Call[] }): VNode {
  return (
    <section aria-label={title}>
      <header class="line">
        <h2>{title}</h2>
      </header>
      {calls.length === 0 && <p class="muted">It called no model and no tool. Choose another step on the timeline.</p>}
      <Paged items={calls}>{(call) => <CallDetails call={call} startOpen={calls.length <= 3} />}</Paged>
    </section>
  );
}

export function Calls({ checkpointId }: { checkpointId: string }): VNode {
  const last = useRequest("langgraph/calls", { checkpointId });
  const next = useRequest("langgraph/calls", { checkpointId, pending: true }, revision.value).body?.calls ?? [];
  const unfinished = status.value?.phase === "running" || status.value?.tipId === checkpointId;
  return (
    <>
      {unfinished && next.length > 0 && <CallList title="Calls of the unfinished step" calls={next} />}
      <Loaded answer={last} what="the calls">
        {({ calls }) => <CallList title="Calls of the last step" calls={calls} />}
      </Loaded>
    </>
  );
}
