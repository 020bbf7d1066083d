/** A difference, before it is known in which turn it is. */
import type { DifferenceKind } from "../../protocol/client/replay";
import type { Contrast } from "./contrast";
import type { Step, Task } from "./transcript";

export interface Found {
  kind: DifferenceKind;
  /** The node, after the subgraphs around it. */
  path: string[];
  message: string;
  expected: string;
  actual: string;
  /** The innermost of today's steps that has it. */
  inStep?: Step;
}

/** `what` follows the node's name. */
export function found(
  kind: DifferenceKind,
  around: string[],
  task: Task | undefined,
  what: string,
  expected: string,
  actual: string,
): Found {
  const path = [...around, ...(task ? [task.node] : [])];
  return {
    kind,
    path,
    message: `${path.join("/") || "The graph"} ${what}${/[.!?]$/.test(what) ? "" : "."}`,
    expected,
    actual,
  };
}

export function foundIn(
  kind: DifferenceKind,
  around: string[],
  task: Task | undefined,
  what: string,
  contrast: Contrast,
): Found {
  return found(kind, around, task, `${what}: ${contrast.words}`, contrast.expected, contrast.actual);
}
