/**
 * To run from a past checkpoint inside a subgraph, the steps around it are taken up as they stood on its branch. Only
 * the task that called the subgraph goes back, and loses what may have followed from that call's result.
 */
import type { CheckpointRecord, Execution, TaskRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { branchOf, isFinished, positionIn, stepsBack, unedited, wayBack, type Level, type Position } from "../position";

export interface RewoundLevel extends Level {
  /** By task id, the execution whose writes a task keeps, if any, where that is not `execution`. */
  writers?: Map<string, string | undefined>;
}

export function rewound(thread: Thread, position: Position): RewoundLevel[] {
  if (position.length < 2 || position[0]!.execution) return position;
  let onTip: Level[] | undefined;
  const isOnTip = (candidate: Execution): boolean =>
    (onTip ??= [...wayBack(thread, positionIn(thread, thread.position.tip ?? []))]).some(
      ({ execution }) => execution === candidate,
    );
  const spent = position.at(-1)!.checkpoint.outer?.spent ?? [];
  return position.map((level, depth) => {
    const inner = position[depth + 1]?.checkpoint;
    if (!inner) return level;
    const { checkpoint } = level;
    // A step that was run more than once has several. The one that the thread last stood on wins, then the newest.
    const passing = executionsAround(thread, checkpoint, inner);
    const last = (passing.length > 1 && passing.find(isOnTip)) || passing.at(-1);
    const around = last && takenUp(thread, last, passing[0]!, inner);
    const tasks = checkpoint.tasks.map((task): TaskRecord => ({ ...task, status: "pending" }));
    const execution = around?.execution ?? { id: checkpoint.id, checkpointId: checkpoint.id, tasks };
    const caller = execution.tasks.find(({ id }) => id === inner.outer!.taskId);
    if (caller) caller.earlierCalls = inner.outer!.earlierCalls;
    execution.spent = spent[depth] ?? thread.execution(checkpoint.id).spent;
    // A question anywhere in the step has cost a plain run these, also one that is not asked again.
    execution.bookkeeping = (last ?? thread.execution(checkpoint.id)).bookkeeping;
    const writers = around?.writers ?? new Map(tasks.map(({ id }) => [id, undefined]));
    if (execution.checkpointId === checkpoint.id) return { checkpoint, execution, writers };
    // The values are the edit's, and what the tasks had done is on record before it.
    const earlier = execution.tasks.map(({ id }): [string, string] => [id, execution.id]);
    const edited = { ...execution, id: checkpoint.id, checkpointId: checkpoint.id };
    return { checkpoint, execution: edited, writers: new Map([...earlier, ...writers]) };
  });
}

/** A checkpoint that was edited in the past, together with its subgraph's, has had no go of its own. */
function executionsAround(thread: Thread, outer: CheckpointRecord, inner: CheckpointRecord): Execution[] {
  const passing = executionsThrough(thread, outer, inner);
  if (passing.length > 0 || outer.seedId === undefined) return passing;
  return executionsAround(thread, thread.checkpoint(outer.parentId!), inner);
}

/** The goes at a step in which its subgraph passed the checkpoint, oldest first. An edit that never ran has its parent's. */
function executionsThrough(thread: Thread, outer: CheckpointRecord, inner: CheckpointRecord): Execution[] {
  const passing = thread.executionsOf(outer.id).filter((execution) => {
    const reached = execution.inner?.[inner.namespace];
    if (!reached || reached.taskId !== inner.outer!.taskId) return false;
    return [...branchOf(thread, checkpointAt(thread, reached))].includes(inner);
  });
  if (passing.length > 0 || inner.seedId === undefined) return passing;
  return executionsThrough(thread, outer, thread.checkpoint(inner.parentId!));
}

/**
 * `first` is the go in which the checkpoint was written, and so has the answers that its task had been given by then.
 * Nothing comes of a record that does not say which task started which.
 */
function takenUp(
  thread: Thread,
  last: Execution,
  first: Execution,
  { namespace, outer }: CheckpointRecord,
): Required<Omit<RewoundLevel, "checkpoint">> | undefined {
  if (last.tasks.some(({ dynamic, callerId, handles }) => dynamic && !callerId && !handles)) return undefined;
  const byId = new Map(last.tasks.map((task) => [task.id, task]));
  const callers = new Set<string>();
  for (let id: string | undefined = outer!.taskId; id; id = byId.get(id)?.callerId) callers.add(id);

  // What began before the call had ended cannot depend on its result.
  const calls = Object.entries(last.inner!);
  const place = calls.findIndex(([other]) => other === namespace);
  const endedAt = unedited(thread, checkpointAt(thread, calls[place]![1])).createdAt;
  function stands({ id, callerId, handles, startedAt = endedAt }: TaskRecord): boolean {
    const starter = byId.get(callerId ?? handles ?? "");
    if (!starter || callers.has(id)) return true;
    return callers.has(starter.id) ? !handles && startedAt < endedAt : stands(starter);
  }
  const tasks = last.tasks.filter(stands);
  const standing = new Set(tasks.map(({ id }) => id));
  const inner = calls.filter(([, call], at) => {
    if (!callers.has(call.taskId)) return standing.has(call.taskId);
    return at <= place || startOf(thread, checkpointAt(thread, call)) < endedAt;
  });

  const execution: Execution = {
    id: last.id,
    checkpointId: last.checkpointId,
    tasks: tasks.map((task) => {
      if (callers.has(task.id)) return unstarted(first.tasks.find(({ id }) => id === task.id) ?? task);
      // One that left through `Command.PARENT` has no writes by which LangGraph could tell that it is done.
      return isFinished(task) && !task.update ? unstarted(task) : task;
    }),
    inner: Object.fromEntries(inner),
    mutations: last.mutations?.filter(({ taskIds }) => !taskIds.some((id) => callers.has(id))),
  };
  return { execution, writers: new Map([...callers].map((id) => [id, first.id])) };
}

export function unstarted(record: TaskRecord): TaskRecord {
  const { update, targets, interrupts, calls, events, storeOperations, wroteIn, error, cached, ...task } = record;
  return { ...task, status: "pending" };
}

function checkpointAt(thread: Thread, { executionId }: { executionId: string }): CheckpointRecord {
  return thread.checkpoint(thread.execution(executionId).checkpointId);
}

/** When the call of a subgraph that led to the checkpoint began. */
function startOf(thread: Thread, checkpoint: CheckpointRecord): string {
  const way = [...stepsBack(thread, { checkpoint })].map((level) => unedited(thread, level.checkpoint));
  return (way.find(({ source }) => source === "input") ?? way.at(-1)!).createdAt;
}
