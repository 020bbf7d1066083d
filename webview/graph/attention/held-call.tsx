/** The model or tool call at which the run is held: what is about to go out, and what can be done with it. */
import type { VNode } from "preact";
import type { HeldCallOutline, HeldCallView } from "../../../src/protocol/client/held-calls";
import type { Message } from "../../../src/protocol/client/views";
import { counted } from "../../../src/protocol/counted";
import { CallBreakpointMenu } from "../../shared/call-breakpoints";
import { Disclosure, Paged } from "../../shared/controls";
import { ErrorDetails } from "../../shared/error-details";
import { Loaded, Notice } from "../../shared/feedback";
import { nodeLabel, oneLine, visible } from "../../shared/format";
import { act } from "../../shared/host";
import { JsonTree } from "../../shared/json-tree";
import { Button } from "../../shared/toolkit";
import { useRequest } from "../../shared/use-request";
import { Brief } from "../../state/messages/brief";
import { draftOf, HeldCallForm, openDraft } from "./held-call-form";

function Input({ call: { kind, input } }: { call: HeldCallView }): VNode {
  if (kind === "tool" || !Array.isArray(input)) {
    return (
      <div class="arguments">
        <JsonTree value={input} />
      </div>
    );
  }
  const [earlier, last] = [input.slice(0, -1) as Message[], input.at(-1) as Message | undefined];
  return (
    <div>
      {earlier.length > 0 && (
        <Disclosure title={<span class="muted">{counted(earlier.length, "earlier message")}</span>}>
          <Paged items={earlier}>{(message) => <Brief message={message} />}</Paged>
        </Disclosure>
      )}
      {last && <Brief message={last} />}
    </div>
  );
}

function Choices({ call, stopId }: { call: HeldCallOutline; stopId: number }): VNode {
  const { id, kind, error, isPartial, isOnRecord } = call;
  const goOn = (): void => void act("editor/debug", { action: "continue", stopId });
  const letItFail = (
    <Button secondary={!isPartial} title="Continue, and let the node have the error" onClick={goOn}>
      Let It Fail
    </Button>
  );
  if (isPartial) return <div class="buttons">{letItFail}</div>;
  return (
    <div class="buttons">
      {error ? (
        <Button onClick={() => void act("langgraph/releaseCall", { stopId })}>Try Again</Button>
      ) : (
        <Button onClick={goOn}>{isOnRecord ? "Use the Record" : "Make the Call"}</Button>
      )}
      <Button
        secondary
        title={`Make the call with other ${kind === "tool" ? "arguments" : "messages"}`}
        onClick={() => openDraft(id, "input")}
      >
        Change
      </Button>
      <Button secondary title={`Answer in the ${kind}'s place`} onClick={() => openDraft(id, "output")}>
        Answer
      </Button>
      {error ? (
        letItFail
      ) : (
        <Button secondary title="Throw an error in place of the call" onClick={() => openDraft(id, "error")}>
          Fail
        </Button>
      )}
    </div>
  );
}

export function HeldCall({ call, stopId }: { call: HeldCallOutline; stopId: number }): VNode {
  const { id, kind, name, path, error, failures = 1, isPartial, waiting } = call;
  const draft = draftOf(id);
  const answer = useRequest("langgraph/heldCall", { brief: true, spelled: true }, id);
  const place = [`in ${nodeLabel(path)}`, waiting > 0 && `${counted(waiting, "more call")} after it`];
  const failed = failures > 1 ? `failed ${failures} times` : "failed";
  const remark = place.filter(Boolean).join(" · ");
  return (
    <Notice
      kind={error ? "error" : "info"}
      icon={error ? "error" : kind === "tool" ? "tools" : "sparkle"}
      label="Held call"
    >
      <div class="held-call column">
        <div class="question-title line">
          <strong class="clip" title={visible(name)}>
            {error ? `The call of ${oneLine(name)} ${failed}` : `About to call ${oneLine(name)}`}
          </strong>
          <span class="muted clip grow" title={remark}>
            {remark}
          </span>
          <CallBreakpointMenu kind={kind} name={name} />
        </div>
        {error && <ErrorDetails error={error} />}
        {isPartial && <p class="muted">Part of the reply had reached the node, so no other can take its place.</p>}
        {draft?.part !== "input" && (
          <Loaded answer={answer} what="the call">
            {(view) => view.id === id && <Input call={view} />}
          </Loaded>
        )}
        {draft ? (
          <HeldCallForm key={`${id} ${draft.part}`} call={call} draft={draft} stopId={stopId} />
        ) : (
          <div class="reply">
            <Choices call={call} stopId={stopId} />
          </div>
        )}
      </div>
    </Notice>
  );
}
