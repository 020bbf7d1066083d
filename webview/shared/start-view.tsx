/** The frame of both webviews: what shows while no graph is ready, and what shows over the view. */
import "@vscode/codicons/dist/codicon.css";
import { render, type ComponentType, type VNode } from "preact";
import { useErrorBoundary } from "preact/hooks";
import type { Status } from "../../src/protocol/client/status";
import { messageOf } from "../../src/protocol/errors";
import type { SessionState } from "../../src/protocol/webview/messages";
import "./base.css";
import "./controls.css";
import { SourceLink } from "./error-details";
import { Empty, Loading, Notice } from "./feedback";
import { visible } from "./format";
import { act, announceReady, failure } from "./host";
import { keepKeyboardsPlace, leaveKeysToInputMethods } from "./keyboard";
import { LoadWithCalls, NEEDS_CALL } from "./load-with-calls";
import { LongText } from "./long-text";
import { MenuHost } from "./menu";
import { ignoreRepeats } from "./repeats";
import { session } from "./session";
import { TerminalPrompt } from "./terminal-prompt";
import { Button } from "./toolkit";
import "./values.css";

type View = ComponentType<{ status: Status }>;

const runGraph = (): void => void act("editor/runGraph", {});

function NotReady({ state }: { state: Exclude<SessionState, { phase: "ready" }> }): VNode {
  switch (state.phase) {
    case "none":
      return (
        <Empty>
          <p>No graph is running. Run one to step through it and see its state.</p>
          <Button onClick={runGraph}>Run Graph</Button>
        </Empty>
      );
    case "loading":
      if (state.prompt)
        return (
          <Empty>
            <TerminalPrompt prompt={state.prompt} />
          </Empty>
        );
      return (
        <Empty>
          <Loading>{`Loading ${visible(state.graph)}…`}</Loading>
          <Button secondary onClick={() => void act("editor/debug", { action: "stop" })}>
            Cancel
          </Button>
        </Empty>
      );
    case "failed": {
      const needsCall = state.code === NEEDS_CALL;
      return (
        <Empty>
          <Notice kind={needsCall ? "warning" : "error"}>
            <strong>
              {visible(state.graph)} {needsCall ? "needs a call to load" : "could not be run"}
            </strong>
            <LongText text={state.message} />
            {state.source && <SourceLink source={state.source} />}
          </Notice>
          <div class="buttons">
            {needsCall && <LoadWithCalls />}
            <Button secondary={needsCall} onClick={runGraph}>
              Try Again
            </Button>
          </div>
        </Empty>
      );
    }
    case "closed":
      return (
        <Empty>
          <p>{visible(state.graph)} has stopped. Its threads are saved.</p>
          <Button onClick={runGraph}>Run Again</Button>
        </Empty>
      );
  }
}

function Content({ View }: { View: View }): VNode {
  const [crash, reset] = useErrorBoundary();
  const state = session.value;
  if (crash) {
    return (
      <Empty>
        <Notice kind="error">This view could not be drawn: {messageOf(crash)}. The thread is unharmed.</Notice>
        <Button onClick={reset}>Draw Again</Button>
      </Empty>
    );
  }
  if (!state) return <Loading>Connecting…</Loading>;
  if (state.phase === "ready") return <View key={state.status.graph.key} status={state.status} />;
  return (
    <div class="not-ready">
      <NotReady state={state} />
    </div>
  );
}

function Failure(): VNode | null {
  if (!failure.value) return null;
  return (
    <div class="toast">
      <Notice kind="error" onDismiss={() => (failure.value = undefined)}>
        <LongText text={failure.value.message} start={600} />
        {failure.value.source && <SourceLink source={failure.value.source} />}
      </Notice>
    </div>
  );
}

export function startView(View: View): void {
  render(
    <>
      <Content View={View} />
      <Failure />
      <MenuHost />
    </>,
    document.getElementById("root")!,
  );
  leaveKeysToInputMethods();
  keepKeyboardsPlace();
  ignoreRepeats();
  announceReady();
}
