/** Why an edit of a model's reply is refused. */
import { UserError } from "../../../protocol/errors";

export const replyErrors = {
  sealedThought: () =>
    new UserError(
      "not-a-message",
      "The provider has sealed this reasoning, and takes it back only as it was. Nothing was changed. Leave its block as it is, or remove it.",
    ),
  onlyACopy: (path: string) =>
    new UserError(
      "not-a-message",
      `${path} is only the provider's copy of the reply. Nothing was changed. Edit the message's content or tool_calls, and its copies follow.`,
    ),
  argumentsNotJson: (cause: string) =>
    new UserError(
      "not-a-message",
      `A tool call's arguments must be JSON, and these are not (${cause}). Nothing was changed. Correct them.`,
    ),
  argumentsNotObject: () =>
    new UserError(
      "not-a-message",
      `A tool call's arguments must be an object. Nothing was changed. Write them as {"name": "value"}.`,
    ),
  namelessCall: () =>
    new UserError(
      "not-a-message",
      "This call names no tool. Nothing was changed. Give it a name too, with Edit in a JSON Tab.",
    ),
};
