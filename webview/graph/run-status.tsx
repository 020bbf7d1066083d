/** Where the run stands, in words. A run that ended after errors or with findings says so. */
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Status, StopReason } from "../../src/protocol/client/status";
import { Icon, LinkButton } from "../shared/controls";
import { visible } from "../shared/format";
import { ProgressLine } from "./progress";
import { troublesUpTo, type Item } from "./timeline/item";
import { typed } from "./timeline/view";
import { troublesText } from "./timeline/words";

const STOP_ICONS: Partial<Record<StopReason, string>> = {
  end: "pass",
  exception: "error",
  interrupt: "question",
  goto: "history",
};

function statusIcon({ phase, reason, heldInCode, prompt }: Status): string {
  if (prompt) return "question";
  if (heldInCode) return "debug-pause";
  if (phase === "running") return "loading codicon-modifier-spin";
  if (phase === "empty") return "circle-large";
  return (reason && STOP_ICONS[reason]) ?? "debug-pause";
}

export function RunStatus({ status, cursor }: { status: Status; cursor?: Item }): VNode {
  const { isAtEnd } = status;
  const troubles = useMemo(() => (isAtEnd && cursor ? troublesText(troublesUpTo(cursor)) : ""), [cursor, isAtEnd]);
  return (
    <div class="run-status line" role="status" aria-label="Run status" title={visible(status.description)}>
      <Icon name={troubles ? "warning" : statusIcon(status)} />
      <span class="description">
        {visible(status.description)}
        {troubles && (
          <>
            {" with "}
            <LinkButton
              title="Show the thread's errors and findings"
              onClick={() => (typed.value = "@errors @findings ")}
            >
              {troubles}
            </LinkButton>
          </>
        )}
        <ProgressLine />
      </span>
    </div>
  );
}
