/** Says which tool calls a run from the cursor may make a second time, and offers their recorded results. */
import type { VNode } from "preact";
import { isReused, type RepeatedTool } from "../../../src/protocol/client/held-calls";
import type { Status } from "../../../src/protocol/client/status";
import { Notice } from "../../shared/feedback";
import { oneLine } from "../../shared/format";
import { act } from "../../shared/host";
import { Button, Checkbox } from "../../shared/toolkit";
import { useRequest } from "../../shared/use-request";

export function RepeatedCalls({ status }: { status: Status }): VNode | null {
  const { phase, isAtEnd, cursorId, stopId, reuseToolResults: reuse } = status;
  const mayRun = phase === "stopped" && !isAtEnd;
  const { body, version } = useRequest(
    "langgraph/repeatedCalls",
    mayRun ? { checkpointId: cursorId } : undefined,
    stopId,
  );
  if (!mayRun || version !== stopId || !body?.tools.length) return null;

  const names = body.tools.map(({ name }) => name);
  const chosen = Array.isArray(reuse) ? reuse : reuse ? names : [];
  const choose = (tools: string[]): void =>
    void act("langgraph/configure", { reuseToolResults: tools.length > 0 && [...new Set(tools)] });
  const isOffered = names.some((name) => !isReused(reuse, name));
  const isSafe = !isOffered && !body.tools.some(({ isBeyondReuse }) => isBeyondReuse);
  const row = ({ name, calls, isChanged, isBeyondReuse }: RepeatedTool): VNode => (
    <div key={name} class="repeated-tool line">
      <Checkbox
        label={`Reuse ${oneLine(name, 40)}`}
        checked={isReused(reuse, name)}
        onChange={(isOn) => choose(isOn ? [...chosen, name] : chosen.filter((other) => other !== name))}
      />
      <span class="muted small clip" title={calls.join("\n")}>
        {isBeyondReuse && "Its result has a credential, so it runs again: "}
        {isChanged && "as you changed it: "}
        {calls.map((call) => call.replace(name, "")).join(", ")}
      </span>
    </div>
  );
  const offer = isOffered && names.length > 1 && (
    <Button secondary title="Answer these tools from the thread's record" onClick={() => choose([...chosen, ...names])}>
      Reuse All
    </Button>
  );
  return (
    <Notice
      kind={isSafe ? "info" : "warning"}
      icon={isSafe ? "history" : undefined}
      label="Repeated calls"
      actions={offer}
    >
      <p>
        {isSafe
          ? "With the same arguments, these calls are answered from the record."
          : "Running from here may make these calls again."}
      </p>
      {body.tools.map(row)}
    </Notice>
  );
}
