/** A call's messages in runs: what is new, gone or changed is open, and the rest is folded and fetched on request. */
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { MessageRun, ModelCallView } from "../../../src/protocol/client/model-calls";
import type { Message } from "../../../src/protocol/client/views";
import { number } from "../../../src/protocol/counted";
import { Disclosure, Paged, ShowMore } from "../../shared/controls";
import { Loaded } from "../../shared/feedback";
import { useRequest } from "../../shared/use-request";
import { Brief, roleOf } from "../messages/brief";
import { TextDiff } from "../text-diff";
import { RUN_WORDS } from "./wording";

const PAGE = 25;
/** Of a first call, so many of the last messages are open. */
const LATEST = 4;

interface RunProps {
  run: MessageRun;
  callId: string;
  previousId?: string;
}

function ChangedMessage({ before, after }: { before: Message; after: Message }): VNode {
  const fields = ["content", "tool_calls", "name", "status", "additional_kwargs"].filter(
    (field) => JSON.stringify(before[field]) !== JSON.stringify(after[field]),
  );
  return (
    <div class="brief">
      <strong class="small">{roleOf(after)}</strong>
      {fields.map((field) => (
        <TextDiff key={field} before={before[field]} after={after[field]} />
      ))}
    </div>
  );
}

function RunMessages({ run, callId, previousId, first }: RunProps & { first: number }): VNode {
  const { kind, start, startBefore } = run;
  const [wanted, setWanted] = useState(run.messages.length || first);
  const count = Math.min(wanted, run.count);
  const isAtHand = count <= run.messages.length;
  const [here, before] = [
    { callId, start, count },
    { callId: previousId!, start: startBefore, count },
  ];
  const fetched = useRequest("langgraph/callMessages", isAtHand ? undefined : kind === "removed" ? before : here);
  const fetchedBefore = useRequest("langgraph/callMessages", !isAtHand && kind === "changed" ? before : undefined);
  const messages = fetched.body?.messages ?? run.messages;
  const old = fetchedBefore.body?.messages ?? run.before ?? [];
  const change = kind === "added" || kind === "removed" ? kind : undefined;
  return (
    <>
      {messages.map((message, at) =>
        old[at] ? <ChangedMessage before={old[at]} after={message} /> : <Brief message={message} change={change} />,
      )}
      {!isAtHand && (
        <Loaded answer={fetched} what="the messages">
          {() => null}
        </Loaded>
      )}
      <ShowMore left={run.count - count} onClick={() => setWanted(Math.max(count + PAGE, count * 2))} />
    </>
  );
}

function Run({ word, ...props }: RunProps & { word?: string }): VNode {
  const { kind, count, messages } = props.run;
  return (
    <Disclosure
      class="flush"
      title={
        <span class={kind === "same" ? "muted small" : "small"}>{`${number(count)} ${word ?? RUN_WORDS[kind]}`}</span>
      }
      startOpen={messages.length > 0}
    >
      <RunMessages {...props} first={PAGE} />
    </Disclosure>
  );
}

export function SentMessages({ view: { call, messages, difference } }: { view: ModelCallView }): VNode {
  if (difference) {
    return (
      <Paged items={difference.messages}>
        {(run) => <Run run={run} callId={call.id} previousId={difference.previous.callId} />}
      </Paged>
    );
  }
  const earlier = Math.max(0, messages.count - LATEST);
  const runOf = (start: number, count: number): MessageRun => ({
    kind: "same",
    start,
    startBefore: 0,
    count,
    messages: [],
  });
  return (
    <>
      {earlier > 0 && <Run run={runOf(messages.start, earlier)} callId={call.id} word="earlier" />}
      <RunMessages run={runOf(messages.start + earlier, messages.count - earlier)} callId={call.id} first={LATEST} />
    </>
  );
}
