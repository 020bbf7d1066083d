/** Takes back the newest edit that still stands. History is never rewritten, so that is another edit. */
import type { CheckpointRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { sessionErrors } from "../errors";
import { innermost, isFinished } from "../position";
import { checkpointOf, outerScene, type Scene } from "../scene";
import type { Change, PlannedTask } from "./draft";
import { plannedTasksAt } from "./pending";
import { isSameWork } from "./sent-conversations";

/** An undo stands for the checkpoint that it restored. */
export function undoable(thread: Thread, checkpoint: CheckpointRecord): CheckpointRecord | undefined {
  if (checkpoint.restores !== undefined) return undoable(thread, thread.checkpoint(checkpoint.restores));
  return checkpoint.seedId === undefined ? undefined : checkpoint;
}

export function undo(scene: Scene): Change {
  const { thread } = scene;
  const checkpoint = checkpointOf(scene);
  const edit = undoable(thread, checkpoint);
  if (!edit) throw sessionErrors.nothingToUndo();
  const restored = thread.checkpoint(edit.parentId!);
  const level = innermost(scene.position);
  const like = level.execution && edit.basis !== undefined ? thread.execution(edit.basis) : undefined;
  const [now, before] = [thread.channelsOf(checkpoint), thread.channelsOf(restored)];
  const changed = Object.keys({ ...now, ...before }).filter((channel) => now[channel] !== before[channel]);
  return {
    channels: Object.fromEntries(changed.map((channel) => [channel, before[channel]])),
    tasks: withProgress(thread, plannedTasksAt({ checkpoint: restored, execution: like }), plannedTasksAt(level)),
    like,
    restores: restored.id,
    summary: `undo ${edit.summary}`,
    outer: edit.editsOuter ? undo(outerScene(scene)) : undefined,
  };
}

/** A task that the edit took away comes back with what it had done. One that stayed has what it has done by now. */
function withProgress({ values }: Thread, restored: PlannedTask[], current: PlannedTask[]): PlannedTask[] {
  const left = [...current];
  const take = (isSame: (task: PlannedTask) => boolean): PlannedTask | undefined => {
    const index = left.findIndex(isSame);
    return index < 0 ? undefined : left.splice(index, 1)[0];
  };
  const isSameList = restored.length === current.length && restored.every(({ id }, index) => id === current[index]!.id);
  return restored.map((task) => {
    const now = take((other) =>
      isSameList ? other.id === task.id : other.name === task.name && isSameWork(values, other.input, task.input),
    );
    const isFurther = now?.was && (now.id === task.id || isFinished(now.was.task));
    return isFurther ? { ...task, was: now.was } : task;
  });
}
