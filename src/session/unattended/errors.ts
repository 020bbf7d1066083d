/** Why a stored thread cannot go on as asked. */
import { UserError } from "../../protocol/errors";

export const continueErrors = {
  noQuestion: (description: string) =>
    new UserError(
      "no-interrupt",
      `No interrupt waits for an answer there (${description}). Leave --answer out to go on, or name a step that asked with --from-step.`,
    ),
  severalQuestions: (questions: { id: string; node: string }[]) =>
    new UserError(
      "several-interrupts",
      `Several interrupts are waiting. Give --answer as {"ID": answer}, for some or all of: ${questions.map(({ id, node }) => `${id} (${node})`).join(", ")}.`,
    ),
  outdatedQuestion: () =>
    new UserError(
      "outdated-question",
      "The question shows values that have been edited since. Go on without --answer to have it asked again.",
    ),
  needsCredentials: (names: string[]) =>
    new UserError(
      "needs-credentials",
      `Credentials are never stored, and the turn's settings had some: ${names.join(", ")}. Give the whole of --configurable or --context again.`,
    ),
  blocked: (blocker: string) =>
    new UserError(
      "code-changed",
      `${blocker.replace(/\. [^.]*\.$/, ".")} Undo that, or go on from an earlier step with --from-step.`,
    ),
};
