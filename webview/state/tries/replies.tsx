/** The replies of each round, beside the original. Those that are alike share a card. */
import type { ComponentChildren, VNode } from "preact";
import type { Call } from "../../../src/protocol/client/calls";
import type { Message } from "../../../src/protocol/client/views";
import { counted } from "../../../src/protocol/counted";
import { grouped } from "../../../src/protocol/grouped";
import { Disclosure, LinkButton } from "../../shared/controls";
import { Problem } from "../../shared/feedback";
import { oneLine } from "../../shared/format";
import { act } from "../../shared/host";
import { isTypedObject } from "../../shared/json";
import { JsonTree } from "../../shared/json-tree";
import { running, status } from "../../shared/session";
import { Spinner } from "../../shared/toolkit";
import { tokensOf } from "../messages/brief";
import { Content } from "../messages/content";
import { alikeReplies, verdictOn } from "./compare";
import { awaited, type CallPlace, type Round } from "./trial";

function Card({ title, facts, children }: { title: string; facts?: string; children: ComponentChildren }): VNode {
  return (
    <div class="tried-reply" role="group" aria-label={title}>
      <div class="line small">
        <strong>{title}</strong>
        <span class="muted clip" title={facts}>
          {facts}
        </span>
      </div>
      {children}
    </div>
  );
}

function Reply({ message }: { message: Message }): VNode {
  const calls = [message.tool_calls, message.invalid_tool_calls].flat().filter(isTypedObject);
  return (
    <>
      <Content content={message.content} message={message} hasCalls={calls.length > 0} start={400} />
      {calls.map(({ name = "", args = null }) => (
        <div class="tool-call">
          <strong class="tool-name">{oneLine(name)}</strong>
          <JsonTree value={args} />
        </div>
      ))}
    </>
  );
}

function replyOf({ output }: Call): Message | undefined {
  return isTypedObject(output) ? (output as Message) : undefined;
}

export function Original({ call }: { call: Call }): VNode {
  const message = replyOf(call);
  return (
    <Card title="Original" facts={tokensOf(call.usage)}>
      {message && <Reply message={message} />}
      <Problem>{call.error && `${call.error.name}: ${call.error.message}`}</Problem>
    </Card>
  );
}

function Tried({ alike, round, call, at }: { alike: Message[]; round: Round; call: Call; at: CallPlace }): VNode {
  const [output, original] = [alike[0]!, replyOf(call)];
  const take = (): void => void act("langgraph/takeReply", { ...at, stopId: status.value?.stopId, output });
  const facts = [original && verdictOn(output, original), tokensOf(output.usage_metadata)];
  return (
    <Card
      title={round.times > 1 ? `${alike.length} of ${round.times}` : "Reply"}
      facts={facts.filter(Boolean).join(" · ")}
    >
      <Reply message={output} />
      {!running.value && (
        <LinkButton
          title="Run the call's step again on a new branch, with this reply, and stop after it"
          onClick={take}
        >
          Take as the Answer
        </LinkButton>
      )}
    </Card>
  );
}

export function RoundView({
  isNewest,
  ...props
}: {
  round: Round;
  call: Call;
  at: CallPlace;
  isNewest: boolean;
}): VNode {
  const { round, call } = props;
  const title = (
    <>
      <span class="section-name">Try {round.number}</span>
      <span class="muted small clip" title={round.title}>
        {round.title}
      </span>
    </>
  );
  return (
    <Disclosure class="flush tried-round" title={title} startOpen={isNewest} key={isNewest}>
      {round.note && <p class="muted small">{round.note}</p>}
      <div class="tried-replies">
        <Original call={call} />
        {alikeReplies(round.replies).map((alike) => (
          <Tried {...props} alike={alike} />
        ))}
        {[...grouped(round.failures, (failure) => failure)].map(([failure, { length }]) => (
          <Card title={round.times > 1 ? `${length} of ${round.times}` : "No reply"}>
            <Problem>{failure}</Problem>
          </Card>
        ))}
      </div>
      {awaited(round) > 0 && (
        <p class="line muted" role="status">
          <Spinner /> Waiting for {awaited(round) > 1 ? `${awaited(round)} replies` : counted(1, "reply")}…
        </p>
      )}
    </Disclosure>
  );
}
