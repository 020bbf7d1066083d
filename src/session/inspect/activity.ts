/** The store operations and custom events of a step's tasks. */
import type { RequestArguments } from "../../protocol/client/requests";
import type { TaskActivity } from "../../protocol/client/activity";
import type { Hash, Json } from "../../protocol/values";
import type { ActivityLog, Execution, TaskRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { wayInside } from "../position";
import type { Scene } from "../scene";
import { pathOf } from "../shapes";
import { abbreviatedValue, SHOWN_SIZE } from "./abbreviation";

export function countOf(log: ActivityLog<{ index: number }> | undefined): number | undefined {
  return log && log.entries.at(-1)!.index + 1;
}

export function activityAt(
  { thread, position }: Scene,
  { pending, taskId }: RequestArguments<"langgraph/activity">,
): TaskActivity[] {
  const level = position.at(-1);
  if (!level) return [];
  const { id, via } = level.checkpoint;
  const step = pending ? (level.execution ?? thread.lastExecutionOf(id)) : via && thread.execution(via);
  return step ? activityOf(thread, step, taskId) : [];
}

/** Of one task, or of all that have any, with those of the step's subgraphs. The more there is, the less of each value is shown. */
function activityOf(thread: Thread, step: Execution, taskId?: string): TaskActivity[] {
  const inner = taskId === undefined ? [...wayInside(thread, step)].reverse() : [];
  const active = [step, ...inner.flatMap(({ execution }) => execution ?? [])].flatMap(({ checkpointId, tasks }) =>
    tasks
      .filter(({ id, events, storeOperations }) => (events ?? storeOperations) && id === (taskId ?? id))
      .map((task) => ({ task, path: pathOf(thread.checkpoint(checkpointId).graphPath, task.name) })),
  );
  const sizeOf = ({ events, storeOperations }: TaskRecord): number =>
    (events?.entries.length ?? 0) + (storeOperations?.entries.length ?? 0);
  const room = SHOWN_SIZE / active.reduce((sum, { task }) => sum + sizeOf(task), 0);
  const show = (hash: Hash | null | undefined): Json | undefined =>
    hash && abbreviatedValue(thread.values, hash, false, room);
  return active.map(({ task, path }) => ({
    taskId: task.id,
    path,
    storeOperations: entriesOf(task.storeOperations).map(({ at, options, value, before, ...entry }) => ({
      ...entry,
      options: show(options),
      value: show(value),
      before: show(before),
    })),
    events: entriesOf(task.events).map((entry) => ({ ...entry, data: show(entry.data) ?? null })),
  }));
}

function entriesOf<Entry extends { index: number }>(
  log: ActivityLog<Entry> | undefined,
): (Entry & { isRestart?: true })[] {
  return (log?.entries ?? []).map((entry) =>
    log!.restarts?.includes(entry.index) ? { ...entry, isRestart: true } : entry,
  );
}
