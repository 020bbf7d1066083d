/** Takes back the newest edit that still stands. History is never rewritten, so that is another edit. */
import type { CheckpointRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { sessionErrors } from "../errors";
import { checkpointOf } from "../scene";
import type { Edit } from "./draft";

/** An undo stands for the checkpoint that it restored. */
export function undoable(thread: Thread, checkpoint: CheckpointRecord): CheckpointRecord | undefined {
  if (checkpoint.restores !== undefined) return undoable(thread, thread.checkpoint(checkpoint.restores));
  return checkpoint.seedId === undefined ? undefined : checkpoint;
}

export const undo: Edit = (scene) => {
  const { thread } = scene;
  const checkpoint = checkpointOf(scene);
  const edit = undoable(thread, checkpoint);
  if (!edit) throw sessionErrors.nothingToUndo();
  const restored = thread.checkpoint(edit.parentId!);
  const [now, before] = [thread.channelsOf(checkpoint), thread.channelsOf(restored)];
  const changed = Object.keys({ ...now, ...before }).filter((channel) => now[channel] !== before[channel]);
  return {
    channels: Object.fromEntries(changed.map((channel) => [channel, before[channel]])),
    tasks: JSON.stringify(restored.tasks) === JSON.stringify(checkpoint.tasks) ? undefined : restored.tasks,
    restores: restored.id,
    summary: `undo ${edit.summary}`,
  };
};
