/** Stepping, the run's status, the thread, and the switches for recorded replies and results. */
import type { VNode } from "preact";
import type { Status } from "../../src/protocol/client/status";
import type { DebugAction } from "../../src/protocol/webview/messages";
import { ToolButton } from "../shared/controls";
import { shortId, visible } from "../shared/format";
import { act } from "../shared/host";
import { Checkbox } from "../shared/toolkit";
import { RunStatus } from "./run-status";
import type { Item } from "./timeline/item";

export function Toolbar({ status, cursor }: { status: Status; cursor?: Item }): VNode {
  const stopped = status.phase === "stopped";
  const canRun = status.heldInCode || (stopped && !status.isAtEnd);
  const { application } = status;
  const mayHoldNext = !!application && application.exitCode === undefined && !application.isCallOpen;
  const canPause = !status.heldInCode && (status.phase === "running" || (mayHoldNext && !application.holdsNextCall));
  const pause = status.phase === "running" || !application ? "Stop before the next step" : "Hold the next call";
  const stop = application
    ? "End the application. Its threads are kept."
    : "End the debug session. The thread is kept.";
  const canGoBack = stopped && Boolean(cursor?.entry.parentId ?? cursor?.entry.outerId);
  const threadName = status.threadName ?? status.threadPreview;
  const thread = threadName ? visible(threadName) : shortId(status.threadId);
  const { reuseToolResults: reuse } = status;
  const reusedTools = Array.isArray(reuse) ? visible(reuse.join(", ")) : reuse && "all tools";
  function control(action: DebugAction, icon: string, label: string, title: string, enabled: boolean): VNode {
    const madeAt = action === "pause" || action === "stop" ? {} : { stopId: status.stopId };
    const run = (): void => void act("editor/debug", { action, ...madeAt });
    return (
      <ToolButton
        class={action}
        icon={icon}
        label={label}
        text={label}
        title={title}
        disabled={!enabled}
        onClick={run}
      />
    );
  }

  return (
    <header class="toolbar">
      <div class="controls" role="group" aria-label="Stepping" data-repeatable={String(!status.awaitsApproval)}>
        {control("continue", "debug-continue", "Continue", "Run to the next breakpoint (F5)", canRun)}
        {control("next", "debug-step-over", "Step", "Run the pending step (F10)", canRun)}
        {control("stepIn", "debug-step-into", "Into", "Step into the subgraph or the node's code (F11)", canRun)}
        {control("stepOut", "debug-step-out", "Out", "Run to the end of the subgraph (Shift+F11)", canRun)}
        {control("stepBack", "debug-step-back", "Back", "Go to the previous checkpoint. Nothing runs.", canGoBack)}
        {control("pause", "debug-pause", "Pause", `${pause} (F6)`, canPause)}
        {control("stop", "debug-stop", "Stop", `${stop} (Shift+F5)`, true)}
      </div>
      <RunStatus status={status} cursor={cursor} />
      <div class="line">
        <Checkbox
          label="Reuse model replies"
          title="Answer a model call from this thread's record when the same call is there."
          checked={status.reuseModelReplies}
          onChange={(reuseModelReplies) => void act("langgraph/configure", { reuseModelReplies })}
        />
        {status.reuseModelReplies && !reusedTools && <span class="muted small clip">(tools still run)</span>}
        {reusedTools && (
          <Checkbox
            label="Reuse tool results"
            title={`Answer from this thread's record the calls of ${reusedTools}`}
            checked
            onChange={() => void act("langgraph/configure", { reuseToolResults: false })}
          />
        )}
      </div>
      <ToolButton
        class="thread"
        icon="chevron-down"
        label={`Thread ${thread}`}
        text={threadName ? thread : `Thread ${thread}`}
        title={`Thread ${thread}\nOpen another thread, or start a new one`}
        onClick={() => void act("editor/pickThread", {})}
      />
    </header>
  );
}
