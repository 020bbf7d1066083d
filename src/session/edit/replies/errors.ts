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
  argumentsNotJson: (text: string) =>
    new UserError(
      "not-a-message",
      `A tool call's arguments must be JSON, and ${text} is not. Nothing was changed. Correct them, or use the pencil on the call.`,
    ),
};
