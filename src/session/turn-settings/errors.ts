/** Why settings are refused. */
import { UserError } from "../../protocol/errors";
import { HIDDEN } from "../../protocol/names";

export const settingsErrors = {
  againstSchema: (path: string, cause: string) =>
    new UserError(
      "against-schema",
      `The graph's context schema refuses ${path}: ${cause.replace(/\.$/, "")}. Nothing was changed. Correct the value, or change the schema in the code.`,
    ),
  nothingHidden: (names: string[]) =>
    new UserError(
      "nothing-hidden",
      `${names.join(", ")} is ${HIDDEN}, and no credential is known by that name. Type its value there, or leave it out.`,
    ),
};
