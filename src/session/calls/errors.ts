/** Why a held call is not released as asked. It stays held. */
import { UserError } from "../../protocol/errors";

const STILL_HELD = " The call is still held.";
const wrongShape = (message: string): UserError => new UserError("wrong-shape", message + STILL_HELD);

/** For the same checks of what was typed for a recorded call. */
export function withNoCallHeld<Result>(check: () => Result): Result {
  try {
    return check();
  } catch (error) {
    throw error instanceof UserError ? new UserError(error.code, error.message.replace(STILL_HELD, "")) : error;
  }
}

export const callErrors = {
  notHeld: () =>
    new UserError(
      "no-held-call",
      "No call is held. Set a function breakpoint such as tool:* or model:*, and run until it stops.",
    ),
  elsewhere: (name: string) =>
    new UserError(
      "call-elsewhere",
      `The call of ${name} is held at another checkpoint. Go back to where the run stands, or continue from here on a new branch.`,
    ),
  keepsOldCode: (name: string) =>
    new UserError(
      "call-is-held",
      `The code has changed, and loading it would end the held call of ${name}. Let that go on, or Reload, first.`,
    ),
  severalParts: () => wrongShape("Give only one of input, output and error."),
  emptyError: () => wrongShape("The error needs a message, such as: 503 Service Unavailable."),
  partial: () =>
    new UserError(
      "partly-answered",
      "Part of the reply had reached the node when the call failed, so no other can take its place. Continue, and retry the step if it fails.",
    ),
  notArguments: (name: string, like: string) => wrongShape(`The input of ${name} must be ${like}, as it was.`),
  againstSchema: (name: string, problems: string[]) =>
    wrongShape(`The schema of ${name} refuses these arguments. Correct ${problems.join("; ")}.`),
  notMessages: () =>
    wrongShape('A model\'s input must be a list of messages, such as [{"type": "human", "content": "Hello"}].'),
  notAReply: (problem: string) =>
    wrongShape(
      `Correct ${problem}. A reply is like {"content": "Hello"} or {"tool_calls": [{"name": "search", "args": {}}]}.`,
    ),
  notAResult: (problem: string) => wrongShape(`This output has the form of a tool's message. Correct ${problem}.`),
  hiddenPart: (mark: string) =>
    wrongShape(
      `${mark} stands for a credential that the debugger does not keep. Type it in its place, or leave that part as it was.`,
    ),
};
