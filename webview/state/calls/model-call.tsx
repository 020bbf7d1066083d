/** What a model saw in one call. It leads with the reply, and with what differs from the call before. */
import type { ComponentChildren, VNode } from "preact";
import type { CallDifference, ModelCallView } from "../../../src/protocol/client/model-calls";
import { counted } from "../../../src/protocol/counted";
import { ByHandMark } from "../../shared/by-hand";
import { Disclosure, Icon, LinkButton } from "../../shared/controls";
import { Loaded } from "../../shared/feedback";
import { oneLine, visible } from "../../shared/format";
import { JsonTree } from "../../shared/json-tree";
import { LongText } from "../../shared/long-text";
import { useRequest } from "../../shared/use-request";
import { KeyChanges } from "../key-changes";
import { TextDiff } from "../text-diff";
import "./calls.css";
import { Facts, Outcome } from "./exchange";
import { openedCall } from "./opened";
import { SentMessages } from "./sent-messages";
import { Tools } from "./tools";
import { headlinesOf } from "./wording";

const PLACES = { step: "", run: "", turn: ", in another run of its graph", thread: ", in an earlier turn" };

function Difference({ difference, checkpointId }: { difference?: CallDifference; checkpointId: string }): VNode {
  if (!difference) return <p class="muted small">It is this node's first call on the branch.</p>;
  const { callId, step, within } = difference.previous;
  const headlines = headlinesOf(difference);
  return (
    <div class="call-difference small" role="group" aria-label="Difference from the call before">
      <p class="muted">
        {headlines.length > 0 ? "Since " : "It was sent the same as in "}
        <LinkButton title="Show that call" onClick={() => (openedCall.value = { checkpointId, callId })}>
          {within === "step" ? "its call before, in this step" : `its call at step ${step}`}
        </LinkButton>
        {PLACES[within]}
        {headlines.length > 0 ? ":" : "."}
      </p>
      {headlines.map(({ icon, text }) => (
        <p key={text} class="headline">
          <Icon name={icon} /> {text}
        </p>
      ))}
    </div>
  );
}

interface SectionProps {
  name: string;
  /** Without it, there is nothing to unfold. */
  preview: string | undefined;
  isChanged: boolean;
  children: ComponentChildren;
}

function Section({ name, preview, isChanged, children }: SectionProps): VNode {
  const title = (
    <>
      <span class="section-name">{name}</span>
      <span class="muted small clip">{preview || "none"}</span>
    </>
  );
  if (preview || isChanged) {
    return (
      <Disclosure title={title} startOpen={isChanged}>
        {children}
      </Disclosure>
    );
  }
  return (
    <div class="disclosure-title">
      <Icon name="blank" />
      {title}
    </div>
  );
}

function Seen({ view, checkpointId }: { view: ModelCallView; checkpointId: string }): VNode {
  const { call, system, tools, settings, messages, difference } = view;
  const { model, ...others } = settings;
  const settingsText = Object.entries(others).map(([name, value]) => `${name}: ${oneLine(value ?? null, 40)}`);
  return (
    <>
      <Facts call={call} />
      <Outcome call={call} />
      <LinkButton
        title="Send it again with other messages or settings, and compare the replies"
        onClick={() => (openedCall.value = { checkpointId, callId: call.id, isTried: true })}
      >
        Try This Call…
      </LinkButton>
      <Difference difference={difference} checkpointId={checkpointId} />
      <Section name="System prompt" preview={oneLine(system)} isChanged={!!difference?.system}>
        {difference?.system ? (
          <>
            <TextDiff {...difference.system} />
            {system && (
              <Disclosure class="flush" title={<span class="muted small">The whole prompt</span>}>
                <LongText text={system} />
              </Disclosure>
            )}
          </>
        ) : (
          <LongText text={system} />
        )}
      </Section>
      <Section
        name="Tools"
        preview={oneLine(tools.map(({ name }) => name).join(", "))}
        isChanged={!!difference?.tools.changed.length}
      >
        <Tools tools={tools} difference={difference?.tools} />
      </Section>
      <Section
        name="Settings"
        preview={oneLine([oneLine(model ?? ""), ...settingsText].join(", "))}
        isChanged={!!difference?.settings.length}
      >
        {!!difference?.settings.length && <KeyChanges changes={difference.settings} none="" />}
        <JsonTree value={settings} />
      </Section>
      <div class="part">
        <div class="muted small">Sent: {counted(messages.count, "message")}</div>
        <SentMessages view={view} />
      </div>
    </>
  );
}

/** `isAlone`: no list names it. */
export function ModelCall({ isAlone, ...at }: { checkpointId: string; callId: string; isAlone?: boolean }): VNode {
  return (
    <Loaded answer={useRequest("langgraph/modelCall", at)} what="the call">
      {(view) => (
        <div class="model-call" key={view.call.id}>
          {isAlone && (
            <p>
              <strong>{visible(view.call.name)}</strong> <span class="muted">at step {view.step}</span>{" "}
              {view.call.byHand && <ByHandMark byHand={view.call.byHand} />}
            </p>
          )}
          <Seen view={view} checkpointId={at.checkpointId} />
        </div>
      )}
    </Loaded>
  );
}
