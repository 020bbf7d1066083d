/** Which turn a checkpoint belongs to. */
import type { CheckpointRecord } from "./records";

export function beginsTurn({ source, outer }: CheckpointRecord): boolean {
  return source === "input" && !outer;
}

/** `earlier` has the turns of the checkpoints before it. An application's thread may begin with no input, and so no turn. */
export function turnIdOf(record: CheckpointRecord, earlier: Map<string, string | undefined>): string | undefined {
  return beginsTurn(record) ? record.id : earlier.get(record.outer?.checkpointId ?? record.parentId ?? "");
}
