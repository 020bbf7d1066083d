/** Turns a session's events into DAP's. */
import type { DebugProtocol } from "@vscode/debugprotocol";
import { errorAt } from "../session/inspect/state";
import { cycleOf, describeStop } from "../session/inspect/status";
import { failedOnAnswer } from "../session/position";
import type { Session } from "../session/session";
import type { Stop } from "../session/stop";
import { breakpointViews } from "./breakpoints";
import type { Context } from "./handlers";
import { limited } from "./output";
import { placeOf, THREAD_ID } from "./stack";

type Send = (event: string, body: object) => void;

export function forwardEvents(session: Session, context: Context, send: Send): void {
  for (const name of ["langgraph/status", "langgraph/checkpoint", "langgraph/task", "langgraph/token"] as const) {
    session.on(name, (body: object) => send(name, body));
  }
  session.on("langgraph/attach", (body) => send("langgraph/attach", body));
  session.on(
    "output",
    limited((category, output) => send("output", { category, output })),
  );
  session.on("continued", () => {
    context.variables.clear();
    send("continued", { threadId: THREAD_ID, allThreadsContinued: true });
  });
  session.on("stopped", (stop) => send("stopped", stoppedBody(context, stop, send)));

  // A reload, or a subgraph that is first seen, may bring a breakpoint's node or take it away.
  let verifiedFor: number | undefined;
  session.on("langgraph/status", ({ diagramVersion }) => {
    if (diagramVersion === verifiedFor) return;
    verifiedFor = diagramVersion;
    for (const breakpoint of breakpointViews(context, context.breakpoints.all)) {
      send("breakpoint", { reason: "changed", breakpoint });
    }
  });
}

function stoppedBody(context: Context, stop: Stop, send: Send): DebugProtocol.StoppedEvent["body"] {
  const scene = context.session.scene();
  const error = stop.reason === "exception" ? errorAt(scene) : undefined;
  const description = describeStop(scene, stop);
  if (stop.problem) send("output", { category: "stderr", output: `${stop.problem}\n` });
  if (error) {
    const cycle = cycleOf(scene);
    const advice = cycle
      ? `The cycle that spent it: ${[...cycle, cycle[0]].join(" → ")}. Continue grants a new budget.`
      : stop.error
        ? "The thread is as it was."
        : "The thread is as it was before the step. Fix the code or edit the state, then Continue to try again.";
    const answers = failedOnAnswer(scene.position) ? " Your answer stands, unless you choose Ask Again." : "";
    const output = `${description}\n${error.stack ?? error.message}\n${advice}${answers}\n`;
    send("output", { category: "stderr", output, ...(error.source && placeOf(context, error.source)) });
  }
  return {
    reason: stop.reason,
    description,
    text: stop.problem ?? error?.message,
    threadId: THREAD_ID,
    allThreadsStopped: true,
    hitBreakpointIds: stop.breakpointIds,
  };
}
