/** In the composer's place: the application, the calls that wait their turn, and what an edit would change. */
import type { VNode } from "preact";
import type { ApplicationStatus, WaitingStop } from "../../../src/protocol/client/application";
import { commandText } from "../../../src/protocol/client/command-text";
import type { Status } from "../../../src/protocol/client/status";
import { counted } from "../../../src/protocol/counted";
import { classes, Icon, LinkButton, ToolButton } from "../../shared/controls";
import { shortId, visible } from "../../shared/format";
import { act } from "../../shared/host";
import "./application.css";

const MOST_LISTED = 20;

export const restart = (): void => void act("editor/debug", { action: "restart" });

export function endText({ exitCode }: ApplicationStatus): string {
  return exitCode ? `exited with code ${exitCode}` : "has ended";
}

export function CommandLine({ application }: { application: ApplicationStatus }): VNode {
  const { command, exitCode, calls, holdsNextCall } = application;
  const text = visible(commandText(command));
  const state = exitCode === undefined ? "is running" : endText(application);
  return (
    <div class="line" role="status" aria-label="Application status">
      <Icon name={exitCode === undefined ? "server-process" : exitCode === 0 ? "pass" : "error"} />
      <code class="clip" title={text}>
        {text}
      </code>
      <span class="state">
        {state} · {counted(calls, "call")}
        {holdsNextCall && " · the next call will be held"}
      </span>
      <span class="grow" />
      <ToolButton
        icon="output"
        label="Output"
        text="Output"
        title="Show the application's output in the Debug Console"
        onClick={() => void act("editor/showConsole", {})}
      />
      <ToolButton icon="debug-restart" label="Restart" text="Restart" title="Run the command again" onClick={restart} />
    </div>
  );
}

function HeldCalls({ waiting }: { waiting: WaitingStop[] }): VNode {
  return (
    <div class="held" role="group" aria-label="Waiting calls">
      <strong class="line">
        <Icon name="debug-pause" /> {counted(waiting.length, "more call")} {waiting.length === 1 ? "is" : "are"} held
      </strong>
      {waiting.slice(0, MOST_LISTED).map(({ graph, threadId, description }) => (
        <button
          key={`${graph} ${threadId}`}
          class="link clip"
          title={visible(`Show thread ${threadId} of ${graph}. The call in view stays held.`)}
          onClick={() => void act("langgraph/openThread", { graph, threadId })}
        >
          {visible(`${shortId(threadId)}: ${description}`)}
        </button>
      ))}
    </div>
  );
}

/** The line stays from stop to stop, or the diagram would change its size at each step. */
function Stakes({ application: { isCallOpen, isFollowing, exitCode }, status }: Props): VNode {
  const hint = isCallOpen
    ? "The application is waiting for this call. An edit or a rewind changes its answer."
    : "This call has returned. An edit or a rewind is a branch in the debugger alone.";
  const isLooking = !isCallOpen && exitCode === undefined && status.phase === "stopped" && !isFollowing;
  return (
    <p class={classes("line small", isCallOpen ? "is-open" : "muted")} role="note" title={hint}>
      <Icon name={isCallOpen ? "broadcast" : "git-branch"} /> <span class="clip">{hint}</span>
      {isLooking && <LinkButton onClick={() => void act("langgraph/followCalls", {})}>Follow new calls</LinkButton>}
    </p>
  );
}

interface Props {
  status: Status;
  application: ApplicationStatus;
}

export function ApplicationBar({ status, application }: Props): VNode {
  return (
    <section class="application column" aria-label="Application">
      {application.waiting.length > 0 && <HeldCalls waiting={application.waiting} />}
      <Stakes status={status} application={application} />
      <CommandLine application={application} />
    </section>
  );
}
