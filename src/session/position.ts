/** Where a checkpoint stands: inside which subgraphs, and at the end of which way through the thread. */
import type { InterruptView } from "../protocol/client/views";
import { grouped } from "../protocol/grouped";
import type { Json } from "../protocol/values";
import type { CheckpointRecord, Execution, TaskRecord } from "../store/records";
import type { Thread } from "../store/thread";
import { isObject } from "../values/forms";
import { pathOf } from "./shapes";

export interface Level {
  checkpoint: CheckpointRecord;
  /** The step that is under way there. In the past none is, and running does the whole step again. */
  execution?: Execution;
}

/** From the root's checkpoint inwards. */
export type Position = Level[];

export function positionIn(thread: Thread, executionIds: string[]): Position {
  return executionIds.map((id) => {
    const execution = thread.execution(id);
    return { checkpoint: thread.checkpoint(execution.checkpointId), execution };
  });
}

export function pastPosition(thread: Thread, checkpoint: CheckpointRecord): Position {
  const outer = checkpoint.outer ? pastPosition(thread, thread.checkpoint(checkpoint.outer.checkpointId)) : [];
  return [...outer, { checkpoint }];
}

export function innermost(position: Position): Level {
  return position.at(-1)!;
}

export function isFinished({ status }: TaskRecord): boolean {
  return status === "done" || status === "handled";
}

/** A step whose tasks all finished and which still failed, in a reducer say, has to be done again whole. */
export function keepsResults({ tasks, error }: Execution): boolean {
  return !error || !tasks.every(isFinished);
}

export function tasksAt({ checkpoint, execution }: Level): TaskRecord[] {
  if (execution && keepsResults(execution)) return execution.tasks;
  return checkpoint.tasks.map((task) => ({ ...task, status: "pending" }));
}

export function pendingAt(level: Level): TaskRecord[] {
  return tasksAt(level).filter((task) => (!task.dynamic || task.handles) && !isFinished(task));
}

/** A step that was cut short after its last task is no end: its results have yet to make a checkpoint. */
export function isAtEnd(level: Level): boolean {
  return tasksAt(level).every(({ dynamic }) => dynamic);
}

/** The level whose task has already returned from the subgraph that the position is in. A run goes on from there. */
export function returnedTo(position: Position): Level | undefined {
  return position.find((level, depth) => {
    const callerId = position[depth + 1]?.checkpoint.outer?.taskId;
    return tasksAt(level).some((task) => task.id === callerId && isFinished(task));
  });
}

export function innerExecutions(thread: Thread, { inner = {} }: Execution, taskId?: string): Execution[] {
  return Object.values(inner)
    .filter((entry) => taskId === undefined || entry.taskId === taskId)
    .map(({ executionId }) => thread.execution(executionId));
}

/** As `innerExecutions`, for asking about many tasks of one step. */
export function innerByTask(thread: Thread, { inner = {} }: Execution): (taskId: string) => Execution[] {
  const byTask = grouped(Object.values(inner), ({ taskId }) => taskId);
  return (taskId) => (byTask.get(taskId) ?? []).map(({ executionId }) => thread.execution(executionId));
}

export function hasSubgraphs({ inner = {} }: Execution): boolean {
  return Object.keys(inner).length > 0;
}

export function interruptsOf(thread: Thread, { interrupts }: TaskRecord): { id: string; value: Json }[] {
  if (interrupts === undefined) return [];
  return [thread.values.shown(interrupts)]
    .flat(2)
    .flatMap((item) => (isObject(item) ? [{ id: String(item.id), value: item.value ?? null }] : []));
}

export interface OpenInterrupt extends Omit<InterruptView, "outdated"> {
  outdated?: TaskRecord["outdated"];
}

/** Every question that the run is waiting on, in all of its subgraphs, each under the node that asked it. */
export function openInterrupts(thread: Thread, position: Position): OpenInterrupt[] {
  if (position[0]?.execution?.withholdsQuestions) return [];
  const open = new Map<string, OpenInterrupt>();
  position.forEach(({ checkpoint, execution }, depth) => {
    if (!execution) return;
    const here = interruptsIn(thread, execution);
    // The step around has the subgraph's questions as they were before any edit inside it.
    const unedited = position[depth - 1]?.execution?.inner?.[checkpoint.namespace];
    for (const { id } of unedited ? interruptsIn(thread, thread.execution(unedited.executionId)) : []) {
      if (!here.some((other) => other.id === id)) open.delete(id);
    }
    for (const interrupt of here) open.set(interrupt.id, interrupt);
  });
  return [...open.values()];
}

/** One that came up from a subgraph is there twice, the inner one last. */
function interruptsIn(thread: Thread, execution: Execution): OpenInterrupt[] {
  const { graphPath } = thread.checkpoint(execution.checkpointId);
  const innerOf = innerByTask(thread, execution);
  return execution.tasks
    .filter(({ status }) => status === "interrupted")
    .flatMap((task) => [
      ...interruptsOf(thread, task).map((asked) => ({
        ...asked,
        node: pathOf(graphPath, task.name),
        outdated: task.outdated,
      })),
      ...innerOf(task.id).flatMap((inner) => interruptsIn(thread, inner)),
    ]);
}

/**
 * The checkpoints that led to a position, newest first, subgraphs' too, each with the execution that went on from
 * it. A checkpoint that was edited is left out, as its edit stands for it.
 */
export function* wayBack(thread: Thread, position: Position): Generator<Level> {
  const onPath = new Set(position.map(({ checkpoint }) => checkpoint.namespace));
  for (const level of position.toReversed()) yield* wayInGraph(thread, level, onPath);
}

function* wayInGraph(thread: Thread, start: Level, skipped?: Set<string>): Generator<Level> {
  for (let level: Level | undefined = start; level; level = levelBefore(thread, level.checkpoint)) {
    if (level.execution) yield* wayInside(thread, level.execution, level === start ? skipped : undefined);
    yield level;
  }
}

/** The way back through the subgraphs that one step ran. */
export function* wayInside(thread: Thread, outer: Execution, skipped?: Set<string>): Generator<Level> {
  for (const execution of innerExecutions(thread, outer).reverse()) {
    const checkpoint = thread.checkpoint(execution.checkpointId);
    if (!skipped?.has(checkpoint.namespace)) yield* wayInGraph(thread, { checkpoint, execution });
  }
}

/** The way back in the level's own namespace, also through the earlier calls of a subgraph that remembers. */
export function* stepsBack(thread: Thread, start: Level): Generator<Level> {
  for (let level: Level | undefined = start; level; level = parentLevel(thread, level.checkpoint)) yield level;
}

function levelBefore(thread: Thread, checkpoint: CheckpointRecord): Level | undefined {
  const { source, outer } = unedited(thread, checkpoint);
  // What precedes a subgraph's input is an earlier call of it.
  return outer && source === "input" ? undefined : parentLevel(thread, checkpoint);
}

function parentLevel(thread: Thread, checkpoint: CheckpointRecord): Level | undefined {
  const { parentId, via } = unedited(thread, checkpoint);
  if (parentId === null) return undefined;
  return { checkpoint: thread.checkpoint(parentId), execution: via === undefined ? undefined : thread.execution(via) };
}

/** The checkpoint that LangGraph wrote, before any edits of it. */
export function unedited(thread: Thread, checkpoint: CheckpointRecord): CheckpointRecord {
  return checkpoint.seedId === undefined ? checkpoint : thread.checkpoint(checkpoint.seedId);
}

/** The part of the way back that belongs to the position's own turn. */
export function* turnBack(thread: Thread, position: Position): Generator<Level> {
  for (const level of wayBack(thread, position)) {
    yield level;
    if (!level.checkpoint.outer && unedited(thread, level.checkpoint).source === "input") return;
  }
}

/** The checkpoint and its ancestors in its own namespace, newest first. */
export function* branchOf(thread: Thread, checkpoint: CheckpointRecord): Generator<CheckpointRecord> {
  for (let at = checkpoint; ; at = thread.checkpoint(at.parentId)) {
    yield at;
    if (at.parentId === null) return;
  }
}

/** The graph's own `interruptBefore` or `interruptAfter` has stopped the run here, and nothing has run since. */
export function awaitsApproval({ execution }: Level): boolean {
  if (!execution?.approvalAsked || execution.error) return false;
  return execution.tasks.every(({ status }) => status === "pending");
}

export function isWaitingForUser(thread: Thread, position: Position): boolean {
  return awaitsApproval(innermost(position)) || openInterrupts(thread, position).length > 0;
}

/** A task has failed after an answer, which a retry would give it again. */
export function failedOnAnswer(position: Position): boolean {
  return position.flatMap(tasksAt).some(({ status, answered }) => status === "failed" && answered !== undefined);
}

export function canAskAgain(thread: Thread, position: Position): boolean {
  return failedOnAnswer(position) || openInterrupts(thread, position).some(({ outdated }) => outdated);
}
