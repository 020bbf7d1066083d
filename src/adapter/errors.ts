/** Why the adapter refuses a request. */
import { UserError } from "../protocol/errors";
import { MAX_ANSWER_SIZE } from "../protocol/limits";
import { megabytes } from "../session/inspect/oversize";

export const adapterErrors = {
  unknownRequest: (command: string) => new UserError("unknown-request", `The request "${command}" is not supported.`),
  staleVariable: () =>
    new UserError("stale-variable", "That variable is from an earlier stop. Ask for the scopes again."),
  readOnlyVariable: () =>
    new UserError("read-only-variable", "Only the state at the cursor can be edited. Change it under State."),
  valueNotJson: (cause: string) =>
    new UserError("value-not-json", `The value is not JSON (${cause}). Put a text in double quotes, as in "hello".`),
  commandNeedsValue: (name: string) =>
    new UserError("command-needs-value", `Write the value after /${name}, as in /${name} {"key": "value"}.`),
  answerTooLarge: () =>
    new UserError(
      "too-large",
      `The answer has more than the ${megabytes(MAX_ANSWER_SIZE)} that can be shown at once. Ask for a part of the value.`,
    ),
  noError: () => new UserError("no-error", "Nothing has failed at the cursor."),
};
