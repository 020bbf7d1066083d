/** Expressions over a checkpoint's state, for watches and conditions. */
import type { RunnerResult } from "../../protocol/runner/methods";
import type { CheckpointRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import type { RunnerConnection } from "../targets/runner-connection";

export type Evaluate = (expression: string, checkpoint?: CheckpointRecord) => Promise<RunnerResult<"evaluate">>;

export function evaluatorOf({ values }: Thread, runner: () => RunnerConnection | Promise<RunnerConnection>): Evaluate {
  return async (expression, checkpoint) => {
    const state = checkpoint?.state ?? {};
    const blobs = values.closure(Object.values(state));
    return (await runner()).request("evaluate", { expression, state, blobs });
  };
}
