/** What sending would do to the thread as it stands. */
import type { VNode } from "preact";
import type { Status } from "../../../src/protocol/client/status";
import type { Overview } from "../../../src/protocol/client/views";
import { START } from "../../../src/protocol/names";
import { Icon } from "../../shared/controls";
import { Notice } from "../../shared/feedback";
import { nodeList } from "../../shared/format";
import { isInThePast } from "../../shared/session";
import { Button } from "../../shared/toolkit";

/** What a new turn would leave undone, as the start of a sentence. */
export function pendingAt({ awaitsApproval }: Status, { next, interrupts }: Overview): string | undefined {
  if (interrupts.length > 0) return `The question from ${nodeList(interrupts.map(({ node }) => node))} is still open`;
  const nodes = nodeList(next.filter((name) => name !== START));
  if (!nodes) return undefined;
  return awaitsApproval ? `The approval before ${nodes} is still open` : `The step to ${nodes} is still pending`;
}

export function Consequences({ status, overview }: { status: Status; overview?: Overview }): VNode | null {
  // The line stays from stop to stop, or the diagram would change its size at each step.
  const isUnfinished = overview ? pendingAt(status, overview) : status.phase !== "empty" && status.reason !== "end";
  if (!isInThePast.value && !isUnfinished) return null;
  const hint = isInThePast.value
    ? "This input starts a new turn on a new branch, as an earlier checkpoint is selected."
    : "This input is for a new turn. To change this one, edit the state.";
  return (
    <p class="line muted small" role="note" title={hint}>
      <Icon name={isInThePast ? "git-branch" : "info"} /> <span class="clip">{hint}</span>
    </p>
  );
}

export function SendAnyway({ pending, send, cancel }: { pending: string; send(): void; cancel(): void }): VNode {
  const actions = (
    <>
      <Button onClick={send}>Send Anyway</Button>
      <Button secondary onClick={cancel}>
        Cancel
      </Button>
    </>
  );
  return (
    <Notice kind="warning" label="Start a new turn?" actions={actions}>
      <p role="alert">{pending}. A new turn leaves it undone.</p>
    </Notice>
  );
}
