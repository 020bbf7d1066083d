/** Turns a session's events into DAP's. */
import type { DebugProtocol } from "@vscode/debugprotocol";
import type { Status, StopCause } from "../protocol/client/status";
import type { Emit, StopEvent, TransferNews } from "../session/events";
import { withLine } from "./breakpoints";
import { callAt, questionAt } from "./console-commands";
import type { Context } from "./handlers";
import { limited } from "./output";
import { placeOf, THREAD_ID } from "./stack";

type Send = (event: string, body: object) => void;

/** Only a stop that the user is waiting for may take the editor's focus. */
const AWAITED: StopCause[] = ["open", "run", "move"];

export function eventForwarder(context: Context, send: Send): Emit {
  const output = limited((category, text) => send("output", { category, output: text }));
  let verifiedFor: number | undefined;

  /** A reload, or a subgraph that is first seen, may bring a breakpoint's node or take it away. */
  function verifyBreakpoints({ diagramVersion }: Status): void {
    const { session } = context;
    if (diagramVersion === verifiedFor || !session.isLoaded) return;
    verifiedFor = diagramVersion;
    for (const view of session.breakpoints.views()) {
      send("breakpoint", { reason: "changed", breakpoint: withLine(context, view) });
    }
  }

  return ({ name, body }) => {
    if (name === "output") return output(body.category, body.text);
    if (name === "finding") {
      const place = body.source && placeOf(context, body.source);
      return send("output", { category: "console", output: `Warning: ${body.message}\n`, ...place });
    }
    if (name === "transfer") return sendProgress(context, body, send);
    if (name === "stopped") return send(name, stoppedBody(context, body, send));
    if (name === "continued") {
      context.variables.clear();
      return send(name, { threadId: THREAD_ID, allThreadsContinued: true });
    }
    send(name, body);
    if (name === "langgraph/status") verifyBreakpoints(body);
  };
}

function sendProgress(
  { client }: Context,
  { id: progressId, stage, text, percentage }: TransferNews,
  send: Send,
): void {
  if (!client.supportsProgressReporting) {
    if (stage === "update") send("output", { category: "console", output: `${text}…\n` });
  } else if (stage === "start") send("progressStart", { progressId, title: text, cancellable: true });
  else if (stage === "update") send("progressUpdate", { progressId, message: text, percentage });
  else send("progressEnd", { progressId });
}

function stoppedBody(
  context: Context,
  stop: StopEvent,
  send: Send,
): DebugProtocol.StoppedEvent["body"] & { cause: StopCause } {
  const { reason, cause, description, problem, failure } = stop;
  if (problem) send("output", { category: "stderr", output: `${problem}\n` });
  if (failure) {
    const { error, advice } = failure;
    const output = `${description}\n${error.stack ?? error.message}\n${advice}\n`;
    send("output", { category: "stderr", output, ...(error.source && placeOf(context, error.source)) });
  }
  // A client that takes prompts has a place of its own for questions.
  const waitingAt = reason === "interrupt" ? questionAt : callAt;
  const question = context.client.supportsPrompts || !context.session.isLoaded ? undefined : waitingAt(context.session);
  if (question) send("output", { category: "console", output: `${question}\n` });
  return {
    reason,
    cause,
    description,
    text: problem ?? failure?.error.message ?? question,
    threadId: THREAD_ID,
    allThreadsStopped: true,
    preserveFocusHint: !AWAITED.includes(cause),
    hitBreakpointIds: stop.breakpointIds,
  };
}
