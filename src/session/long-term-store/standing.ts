/**
 * Which of a thread's writes to the supplied store stand at a position, and for a run from there. Other threads' writes
 * are never taken back, and a newer one outranks any that is restored.
 */
import type { CheckpointRecord, Execution } from "../../store/records";
import { stands, stoodAt, type StoreWrite } from "../../store/supplied-store";
import type { Thread } from "../../store/thread";
import { innermost, isFinished, unedited, wayInside, type Position } from "../position";
import { taskIn } from "../task-index";

export type Standing = (write: StoreWrite) => boolean;

/** The last run stands there, so the store is as that has left it. */
export function isPresent(thread: Thread, position: Position): boolean {
  const { tip, headId } = thread.position;
  if (position.length === 0) return headId === undefined;
  return tip ? position[0]!.execution?.id === tip[0] : innermost(position).checkpoint.id === headId;
}

/** Before any time for the position before a thread's first checkpoint. */
export function timeOf(thread: Thread, position: Position): string {
  return position.length === 0 ? "" : unedited(thread, innermost(position).checkpoint).createdAt;
}

export function standingAt(thread: Thread, position: Position): Standing {
  const [time, isNow] = [timeOf(thread, position), isPresent(thread, position)];
  // A write that its node did not wait for comes after the checkpoint.
  const via = position.length > 0 ? unedited(thread, innermost(position).checkpoint).via : undefined;
  const late = goesOf(via === undefined ? [] : [thread.execution(via)]);
  return withEdits(thread, position, (write) =>
    isNow ? stands(write) : stoodAt(write, time) || late.has(goOf(write)),
  );
}

/** `before` is the standing at the position. `root` is the step as the run takes it up, and `resumed` all that it goes on with. */
export function standingForRun(thread: Thread, before: Standing, root: Execution, resumed: Execution[]): Standing {
  const unfinished = resumed.flatMap(({ tasks }) => tasks.filter((task) => !isFinished(task)));
  const repeated = new Set(unfinished.map(({ id }) => id));
  const kept = goesOf([root, ...[...wayInside(thread, root)].flatMap(({ execution }) => execution ?? [])]);
  return (write) => kept.has(goOf(write)) || (before(write) && !repeated.has(write.taskId ?? ""));
}

/**
 * A task that runs again loses what it wrote in the goes that failed or were cut short. What it wrote before a question
 * stays, as in a plain run.
 */
export function forgetAbandonedGoes(thread: Thread, resumed: Execution[], followsInterrupt: boolean): void {
  for (const task of resumed.flatMap(({ tasks }) => tasks)) {
    if (!task.wroteIn || isFinished(task)) continue;
    const isAskedAnew = task.status === "interrupted" && !followsInterrupt;
    const hasAsked = (id: string): boolean =>
      taskIn(thread.findExecution(id)?.tasks ?? [], task.id)?.status === "interrupted";
    task.wroteIn = task.wroteIn.slice(0, isAskedAnew ? -1 : undefined).filter(hasAsked);
  }
}

/** Of the user's edits at the position's checkpoints, just those stand that led to them and were not undone. */
export function withEdits(thread: Thread, position: Position, otherwise: Standing): Standing {
  const edited = new Set(position.map(({ checkpoint }) => unedited(thread, checkpoint).id));
  const inForce = new Set(position.flatMap(({ checkpoint }) => editsInForce(thread, checkpoint)));
  return (write) => {
    const seedId = thread.checkpoints.get(write.editId ?? "")?.seedId;
    return seedId !== undefined && edited.has(seedId) ? inForce.has(write.editId!) : otherwise(write);
  };
}

function editsInForce(thread: Thread, { id, seedId, parentId, restores }: CheckpointRecord): string[] {
  return seedId === undefined ? [] : [id, ...editsInForce(thread, thread.checkpoint(restores ?? parentId!))];
}

const goOf = ({ executionId, taskId }: Pick<StoreWrite, "executionId" | "taskId">): string =>
  `${executionId} ${taskId}`;

function goesOf(executions: Execution[]): Set<string> {
  const tasks = executions.flatMap((execution) => execution.tasks);
  return new Set(tasks.flatMap(({ id, wroteIn = [] }) => wroteIn.map((go) => goOf({ executionId: go, taskId: id }))));
}
