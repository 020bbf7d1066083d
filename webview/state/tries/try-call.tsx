/** Sends a recorded model call again, with other messages or settings, and shows the replies beside the original. */
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { ModelCallView } from "../../../src/protocol/client/model-calls";
import { Disclosure } from "../../shared/controls";
import { Loaded, Problem } from "../../shared/feedback";
import { oneLine } from "../../shared/format";
import { act } from "../../shared/host";
import { running } from "../../shared/session";
import { Button, TextInput } from "../../shared/toolkit";
import { useRequest } from "../../shared/use-request";
import { submitOnEnter, useSubmit } from "../../shared/use-submit";
import { Prompt } from "./prompt";
import { Original, RoundView } from "./replies";
import { ask, awaited, change, trialOf, type CallPlace, type Trial } from "./trial";
import "./tries.css";

interface SettingProps {
  trial: Trial;
  name: "model" | "temperature" | "times";
  label: string;
  /** What the call had. */
  recorded?: string;
}

function Setting({ trial, name, label, recorded }: SettingProps): VNode {
  return (
    <div>
      <div class="muted small" aria-hidden="true">
        {label}
      </div>
      <TextInput
        label={label}
        placeholder={recorded}
        value={trial.changes.value[name]}
        onInput={(text) => change(trial, { [name]: text })}
      />
    </div>
  );
}

function Form({ view: { call, messages, settings }, at }: { view: ModelCallView; at: CallPlace }): VNode {
  const trial = trialOf(call.id);
  const rounds = trial.rounds.value;
  const isWaiting = rounds.some((round) => awaited(round) > 0);
  const { problem, submit } = useSubmit();
  const send = (): void => submit(() => isWaiting || ask(trial, at, messages.start + messages.count));
  const buttons = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (rounds.length > 0) buttons.current!.scrollIntoView({ block: "start" });
  }, [rounds.length, isWaiting]);
  const { others } = trial.changes.value;
  return (
    <div class="try-call column">
      <div class="column" onKeyDown={submitOnEnter(send, false)}>
        <Prompt trial={trial} callId={call.id} {...messages} />
        <div class="tried-settings">
          <Setting trial={trial} name="model" label="Model" recorded={oneLine(settings.model ?? "")} />
          <Setting
            trial={trial}
            name="temperature"
            label="Temperature"
            recorded={oneLine(settings.temperature ?? "default")}
          />
          <Setting trial={trial} name="times" label="Times" />
        </div>
        <Disclosure class="flush" title={<span class="muted small">Other settings</span>} startOpen={others !== ""}>
          <TextInput
            label="Other settings, as JSON"
            placeholder='{ "max_tokens": 200 }'
            rows={1}
            code
            value={others}
            onInput={(text) => change(trial, { others: text })}
          />
        </Disclosure>
      </div>
      <Problem>{problem}</Problem>
      <div class="buttons" ref={buttons}>
        <Button
          secondary={isWaiting}
          disabled={!isWaiting && running.value}
          title={isWaiting ? "Stop waiting for the replies" : "Send it to the model (Ctrl+Enter)"}
          onClick={isWaiting ? () => void act("langgraph/stopTries", {}) : send}
        >
          {isWaiting ? "Stop" : "Ask"}
        </Button>
        <span class="muted small">The thread is untouched, and no tool runs.</span>
      </div>
      {rounds.length === 0 && <Original call={call} />}
      {rounds.map((round, order) => (
        <RoundView key={round.number} round={round} call={call} at={at} isNewest={order === 0} />
      ))}
    </div>
  );
}

export function TryCall(at: CallPlace): VNode {
  return (
    <Loaded answer={useRequest("langgraph/modelCall", { ...at, whole: true })} what="the call">
      {(view) => <Form key={view.call.id} view={view} at={at} />}
    </Loaded>
  );
}
