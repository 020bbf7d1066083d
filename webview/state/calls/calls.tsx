/** The Calls tab: what each model really saw and answered, and each tool's arguments and result. */
import type { VNode } from "preact";
import type { Call } from "../../../src/protocol/client/calls";
import { ByHandMark } from "../../shared/by-hand";
import { Disclosure, Icon, Paged } from "../../shared/controls";
import { Loaded } from "../../shared/feedback";
import { duration, visible } from "../../shared/format";
import { revision, status } from "../../shared/session";
import { useRequest } from "../../shared/use-request";
import { Exchange, Facts, Outcome } from "./exchange";
import { ModelCall } from "./model-call";

function CallDetails({
  call,
  checkpointId,
  startOpen,
}: {
  call: Call;
  checkpointId: string;
  startOpen: boolean;
}): VNode {
  const model = call.kind === "model";
  const title = (
    <>
      <Icon name={call.error ? "error" : model ? "sparkle" : "tools"} label={call.error ? "Failed" : call.kind} />
      <strong class="clip grow">{visible(call.name)}</strong>
      {call.byHand && <ByHandMark byHand={call.byHand} />}
      <span class="muted small">{duration(call.durationMs)}</span>
    </>
  );
  return (
    <Disclosure class="call" title={title} startOpen={startOpen}>
      {model ? (
        <ModelCall checkpointId={checkpointId} callId={call.id} />
      ) : (
        <>
          <Facts call={call} />
          <Exchange title="Arguments" value={call.input} />
          {call.originalInput != null && <Exchange title="Before your change" value={call.originalInput} />}
          <Outcome call={call} />
        </>
      )}
    </Disclosure>
  );
}

function CallList({ title, calls, checkpointId }: { title: string; calls: Call[]; checkpointId: string }): VNode {
  return (
    <section aria-label={title}>
      <header class="line">
        <h2>{title}</h2>
      </header>
      {calls.length === 0 && <p class="muted">It called no model and no tool. Choose another step on the timeline.</p>}
      <Paged items={calls}>
        {(call) => <CallDetails key={call.id} call={call} checkpointId={checkpointId} startOpen={calls.length <= 3} />}
      </Paged>
    </section>
  );
}

export function Calls({ checkpointId }: { checkpointId: string }): VNode {
  const last = useRequest("langgraph/calls", { checkpointId, brief: true });
  const next = useRequest("langgraph/calls", { checkpointId, brief: true, pending: true }, revision.value);
  const unfinished = status.value?.phase === "running" || status.value?.tipId === checkpointId;
  // An answer stays until the next has come, and its calls are on the way to its own checkpoint.
  const listOf = (title: string, { body, input }: typeof last): VNode => (
    <CallList title={title} calls={body!.calls} checkpointId={input!.checkpointId!} />
  );
  return (
    <>
      {unfinished && !!next.body?.calls.length && listOf("Calls of the unfinished step", next)}
      <Loaded answer={last} what="the calls">
        {() => listOf("Calls of the last step", last)}
      </Loaded>
    </>
  );
}
