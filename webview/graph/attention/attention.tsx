/** What needs the user before the run can go on: approvals, questions, errors and notices. */
import type { VNode } from "preact";
import { routerFailure } from "../../../src/protocol/client/findings";
import type { Status } from "../../../src/protocol/client/status";
import type { Overview } from "../../../src/protocol/client/views";
import { counted } from "../../../src/protocol/counted";
import { NEXT_STEP } from "../../../src/protocol/names";
import { LinkButton, ToolButton } from "../../shared/controls";
import { ErrorDetails, SourceLink } from "../../shared/error-details";
import { Notice } from "../../shared/feedback";
import { nodeLabel, nodeList, visible } from "../../shared/format";
import { act } from "../../shared/host";
import { LoadWithCalls, NEEDS_CALL } from "../../shared/load-with-calls";
import { LongText } from "../../shared/long-text";
import { TerminalPrompt } from "../../shared/terminal-prompt";
import { Button } from "../../shared/toolkit";
import "./attention.css";
import { HeldCall } from "./held-call";
import { AFTERWARDS, Questions } from "./questions";
import { RepeatedCalls } from "./repeated-calls";
import { Scroller } from "./scroller";

const REPEAT_REQUEST = "The application no longer has this call. To try again, repeat the request.";

function continueButton(label: string, stopId: number): VNode {
  return <Button onClick={() => void act("editor/debug", { action: "continue", stopId })}>{label}</Button>;
}

/** An error in the past is not in the thread's digest. */
function copyButton({ cursorId, tipId }: Status): VNode {
  const step = cursorId !== undefined && cursorId !== tipId ? cursorId + NEXT_STEP : undefined;
  return (
    <ToolButton icon="copy" label="Copy for a Coding Agent" onClick={() => void act("editor/copyForAgent", { step })} />
  );
}

function Trouble({ status, overview }: { status: Status; overview: Overview }): VNode | null {
  const { cycle, canAskAgain, needsApplication, stopId } = status;
  if (cycle) {
    const actions = (
      <>
        {!needsApplication && continueButton("Continue", stopId)}
        {copyButton(status)}
      </>
    );
    return (
      <Notice kind="error" label="Recursion limit" actions={actions}>
        <strong>The recursion limit is spent</strong>
        {cycle.length > 0 && <p>The run went round {[...cycle, cycle[0]!].map(nodeLabel).join(" → ")}.</p>}
        <p class="muted">
          {needsApplication
            ? REPEAT_REQUEST
            : "Continuing grants a new budget. To leave the cycle, choose another node on the diagram."}
        </p>
      </Notice>
    );
  }
  const failed = overview.tasks.filter((task) => task.status === "failed");
  const error = overview.error ?? failed[0]?.error;
  if (!error) return null;
  const heading = failed.length > 0 ? `${nodeList(failed.map((task) => task.path))} threw` : "The run failed";
  const actions = overview.next.length > 0 && !needsApplication && (
    <>
      {continueButton("Retry", stopId)}
      {canAskAgain && (
        <Button
          secondary
          title="Retry, and give new answers"
          onClick={() => void act("langgraph/askAgain", { stopId, keepPace: true })}
        >
          Ask Again
        </Button>
      )}
    </>
  );
  return (
    <Notice
      kind="error"
      label="Error"
      actions={
        <>
          {actions}
          {copyButton(status)}
        </>
      }
    >
      <strong>{error.router ? visible(routerFailure(failed[0]?.path ?? "", error)) : heading}</strong>
      <ErrorDetails error={error} />
      {needsApplication && <p class="muted">{REPEAT_REQUEST}</p>}
    </Notice>
  );
}

function ReloadError({ message, code, source }: NonNullable<Status["reloadError"]>): VNode {
  const needsCall = code === NEEDS_CALL;
  const reload = needsCall ? (
    <LoadWithCalls />
  ) : (
    <Button secondary onClick={() => void act("langgraph/reload", {})}>
      Reload
    </Button>
  );
  return (
    <Notice kind="warning" label="Reload failed" actions={reload}>
      <strong>
        {needsCall
          ? "The new code needs a call to load"
          : code === "needs-answer"
            ? "The new code has a question"
            : `The new code did not load${source?.cell ? "" : ". Fix it and save."}`}
      </strong>
      <LongText text={message} start={600} />
      {source && <SourceLink source={source} />}
    </Notice>
  );
}

function Blocker({ blocker, stopId }: { blocker: string; stopId: number }): VNode {
  const restart = (
    <Button
      title="Begin this turn again from its input"
      onClick={() => void act("editor/debug", { action: "restart", stopId })}
    >
      Restart
    </Button>
  );
  return (
    <Notice kind="error" label="Code change" actions={restart}>
      {visible(blocker)}
    </Notice>
  );
}

function Approval({ overview: { next }, status: { stopId, pace } }: { overview: Overview; status: Status }): VNode {
  const approve = <Button onClick={() => void act("langgraph/approve", { stopId })}>Approve</Button>;
  return (
    <Notice kind="info" icon="question" label="Approval" actions={approve}>
      <strong>The graph asks for approval{next.length > 0 && ` before ${nodeList(next)}`}</strong>
      <p class="muted">You can read and edit the state first. {AFTERWARDS[pace]}</p>
    </Notice>
  );
}

function RouterOffer({ overview: { next, checkpointId } }: { overview: Overview }): VNode {
  return (
    <Notice kind="info" icon="git-branch" label="Router">
      <p>Before your edit, a router chose {next.length > 0 ? <strong>{nodeList(next)}</strong> : "to end the run"}.</p>
      <div class="buttons">
        <Button secondary onClick={() => void act("langgraph/askRouter", { checkpointId: checkpointId ?? undefined })}>
          Ask the Router Again
        </Button>
      </div>
    </Notice>
  );
}

function LeftOut({ count }: { count: number }): VNode {
  return (
    <p class="muted small">
      Loading left out {counted(count, "statement")}.{" "}
      <LinkButton onClick={() => void act("editor/showConsole", {})}>Show in the Debug Console</LinkButton>
    </p>
  );
}

/** What waits for the user comes first, so that no other notice pushes it out of view. */
export function Attention({ status, overview }: { status: Status; overview?: Overview }): VNode {
  const { blocker, stopId, heldCall } = status;
  const waiting = blocker || heldCall ? undefined : overview;
  return (
    <Scroller>
      {status.prompt && <TerminalPrompt prompt={status.prompt} />}
      {status.reloadError && !status.prompt && <ReloadError {...status.reloadError} />}
      {blocker && <Blocker blocker={blocker} stopId={stopId} />}
      {heldCall && <HeldCall call={heldCall} stopId={stopId} />}
      {waiting && <Trouble status={status} overview={waiting} />}
      {waiting && status.awaitsApproval && <Approval overview={waiting} status={status} />}
      {waiting && <Questions overview={waiting} status={status} />}
      {waiting && status.canAskRouter && <RouterOffer overview={waiting} />}
      <RepeatedCalls status={status} />
      {status.notices.map((notice) => (
        <Notice key={notice} kind="warning">
          {visible(notice)}
        </Notice>
      ))}
      {status.phase === "empty" && status.leftOut > 0 && <LeftOut count={status.leftOut} />}
    </Scroller>
  );
}
