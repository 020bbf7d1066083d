/** Why a node cannot be run alone, or a step saved as a test. */
import { UserError } from "../protocol/errors";
import type { GraphError } from "../protocol/graph";

export const probeErrors = {
  entrypoint: (action: string) =>
    new UserError(
      "entrypoint",
      `${action} needs a graph whose state has keys, which an entrypoint or a MessageGraph lacks. Rewind and run from there instead.`,
    ),
  noSend: (taskId: string, node: string) =>
    new UserError("no-send", `No pending Send to "${node}" has the id ${taskId}. Leave taskId out to take the first.`),
  nodeThrew: (node: string, { name, message, source }: GraphError) =>
    new UserError("node-threw", `"${node}" threw ${name}: ${message}\nThe thread is unchanged.`, source),
  nodeAsks: (node: string, question: string) =>
    new UserError(
      "node-asks",
      `"${node}" called interrupt(${question}), which cannot be answered while it runs alone. Make it the next node and step.`,
    ),
  needsApproval: (node: string) =>
    new UserError(
      "needs-approval",
      `A subgraph in "${node}" stops for approval, which cannot be given while it runs alone. Make it the next node and step.`,
    ),
  noStep: () =>
    new UserError(
      "no-step",
      "No node made this checkpoint, so there is nothing to test. Choose the timeline row of a node's step.",
    ),
  unknownTask: (taskId: string) =>
    new UserError("unknown-task", `No task ${taskId} finished in this step. Leave taskId out to test all of them.`),
  nodeGone: (node: string) =>
    new UserError("node-gone", `The node "${node}" is no longer in the graph. Put it back, or choose another step.`),
};
