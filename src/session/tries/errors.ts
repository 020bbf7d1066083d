/** Why a recorded call cannot be sent again. */
import { UserError } from "../../protocol/errors";
import type { GraphError } from "../../protocol/graph";

const RUN_AGAIN = "Rewind to before its step and run that again, then try the new call.";
const ANSWER_INSTEAD = "Rewind to before its step, stop at the call with the breakpoint model:*, and answer it there.";

export const tryErrors = {
  noModelCall: () =>
    new UserError(
      "no-model-call",
      "The step that made this checkpoint called no model. Give the checkpointId of one that did, or a callId.",
    ),
  noSuchIndex: (index: number, count: number) =>
    new UserError(
      "unknown-call",
      `There is no call ${index}: this step made ${count}, counted from 0. Take the index from langgraph/calls.`,
    ),
  isTool: (index: number, name: string) =>
    new UserError(
      "no-model-call",
      `Call ${index} is of the tool "${name}", and only a model's call can be tried. To run a tool with other arguments, stop before it with the breakpoint tool:${name}.`,
    ),
  notOnBranch: (id: string) =>
    new UserError(
      "unknown-call",
      `No model call ${id} was made on the way to this checkpoint. Take its id from langgraph/calls.`,
    ),
  notResendable: (name: string) =>
    new UserError(
      "not-resendable",
      `This call of ${name} cannot be sent again: it is not a chat model's, asked for several replies, was answered from the model's cache, or was recorded by an older version. In that last case: ${RUN_AGAIN}`,
    ),
  noSuchMessage: (place: number, count: number) =>
    new UserError("bad-input", `The input names message ${place}, and the call had ${count}, counted from 0.`),
  behindTool: (tool: string) =>
    new UserError(
      "behind-tool",
      `The client of this call is gone, and only the tool "${tool}" can make it again. Trying a call runs no tool. ${RUN_AGAIN}`,
    ),
  notReached: (node: string, why: string) =>
    new UserError(
      "not-reached",
      `The client of this call is gone, and "${node}" cannot make it again: ${why}. ${RUN_AGAIN}`,
    ),
  resultNotKept: (tool: string) =>
    new UserError(
      "not-replayable",
      `The reply cannot be taken: before this call, "${tool}" gave a result with a credential, which is not on record. ${ANSWER_INSTEAD}`,
    ),
  failureNotKept: (name: string, error: string) =>
    new UserError(
      "not-replayable",
      `The reply cannot be taken: before this call, "${name}" failed with ${error}, and the record cannot throw that again. ${ANSWER_INSTEAD}`,
    ),
  failed: ({ name, message, source }: GraphError) => new UserError("try-failed", `${name}: ${message}`, source),
  stopped: () => new UserError("try-stopped", "It was stopped before a reply came."),
  timedOut: (seconds: number) =>
    new UserError("try-stopped", `No reply came within ${seconds} s. Ask again, or check that the provider is up.`),
};
