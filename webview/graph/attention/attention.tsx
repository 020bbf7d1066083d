/** What needs the user before the run can go on: approvals, questions, errors and notices. */
import type { VNode } from "preact";
import type { Overview, Status } from "../../../src/protocol/client/views";
import { ErrorDetails, SourceLink } from "../../shared/error-details";
import { Notice } from "../../shared/feedback";
import { nodeLabel, nodeList, visible } from "../../shared/format";
import { act } from "../../shared/host";
import { LongText } from "../../shared/long-text";
import { Button } from "../../shared/toolkit";
import { useRequest } from "../../shared/use-request";
import { Questions } from "./questions";

function continueButton(label: string): VNode {
  return <Button onClick={() => void act("editor/debug", { action: "continue" })}>{label}</Button>;
}

function Trouble({ status: { cycle, canAskAgain }, overview }: { status: Status; overview: Overview }): VNode | null {
  if (cycle) {
    return (
      <Notice kind="error" label="Recursion limit" actions={continueButton("Continue")}>
        <strong>The recursion limit is spent</strong>
        {cycle.length > 0 && <p>The run went round {[...cycle, cycle[0]!].map(nodeLabel).join(" → ")}.</p>}
        <p class="muted">Continuing grants a new budget. To leave the cycle, choose another node on the diagram.</p>
      </Notice>
    );
  }
  const failed = overview.tasks.filter((task) => task.status === "failed");
  const error = overview.error ?? failed[0]?.error;
  if (!error) return null;
  const actions = overview.next.length > 0 && (
    <>
      {continueButton("Retry")}
      {canAskAgain && (
        <Button secondary title="Retry, and give new answers" onClick={() => void act("langgraph/askAgain", {})}>
          Ask Again
        </Button>
      )}
    </>
  );
  return (
    <Notice kind="error" label="Error" actions={actions}>
      <strong>{failed.length > 0 ? `${nodeList(failed.map((task) => task.path))} threw` : "The run failed"}</strong>
      <ErrorDetails error={error} />
    </Notice>
  );
}

function ReloadError({ message, source }: NonNullable<Status["reloadError"]>): VNode {
  const reload = (
    <Button secondary onClick={() => void act("langgraph/reload", {})}>
      Reload
    </Button>
  );
  return (
    <Notice kind="warning" label="Reload failed" actions={reload}>
      <strong>The new code did not load, so the old code is still in use</strong>
      <LongText text={message} start={600} />
      {source && <SourceLink source={source} />}
    </Notice>
  );
}

export function Attention({ status }: { status: Status }): VNode {
  // An input that the graph refuses fails on a thread that is still empty.
  const stopped = status.phase !== "running";
  const { body } = useRequest("langgraph/overview", stopped ? {} : undefined, status);
  const overview = stopped && body?.checkpointId === (status.cursorId ?? null) ? body : undefined;
  const interrupts = overview?.interrupts ?? [];
  return (
    <div class="attention">
      {status.reloadError && <ReloadError {...status.reloadError} />}
      {overview && <Trouble status={status} overview={overview} />}
      {stopped &&
        status.notices.map((notice) => (
          <Notice key={notice} kind="warning">
            {visible(notice)}
          </Notice>
        ))}
      {overview && status.awaitsApproval && (
        <Notice kind="info" icon="question" label="Approval" actions={continueButton("Approve")}>
          <strong>The graph asks for approval{overview.next.length > 0 && ` before ${nodeList(overview.next)}`}</strong>
          <p class="muted">You can read and edit the state first.</p>
        </Notice>
      )}
      {interrupts.length > 0 && <Questions key={JSON.stringify(interrupts)} interrupts={interrupts} />}
    </div>
  );
}
