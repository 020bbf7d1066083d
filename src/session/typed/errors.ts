/** Why a typed value is refused. */
import type { ValuePath } from "../../protocol/client/views";
import { UserError } from "../../protocol/errors";
import { pathText } from "../inspect/tree";

export const typedErrors = {
  againstSchema: (path: ValuePath, expected: string) =>
    new UserError(
      "against-schema",
      `${pathText(path)} does not fit its declared type: ${expected.replace(/\.$/, "")}. Nothing was changed. Correct the value, or change the type in the code and reload.`,
    ),
  inexactNumber: (path: ValuePath, text: string) =>
    new UserError(
      "inexact-number",
      `A JavaScript number cannot hold ${text}${path.length > 0 ? ` (at ${pathText(path)})` : ""}, and would make it ${Number(text)}. Nothing was changed. Put it in quotes as a text, or use fewer digits.`,
    ),
};
