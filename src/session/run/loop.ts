/** The graph, or one call of a subgraph, as it runs. */
import type { GraphShape } from "../../protocol/graph";
import type { EventOf, WireCheckpoint } from "../../protocol/runner/events";
import type { Execution, TaskRecord } from "../../store/records";

/** A task, with the step and the loop that it is part of. */
export interface LiveTask {
  loop: Loop;
  execution: Execution;
  task: TaskRecord;
}

export interface Loop {
  namespace: string;
  graphPath: string[];
  shape: GraphShape;
  outer?: LiveTask;
  stateless?: boolean;
  /** Its newest checkpoint. */
  checkpointId?: string;
  /** The step that it is in. A loop that starts from an input has none before its first gate. */
  execution?: Execution;
  /** A checkpoint that is saved, and gets its record at the gate. */
  written?: EventOf<"checkpoint">;
  /** The last that it saved. */
  saved?: WireCheckpoint;
  halted?: boolean;
}

/** The tasks around a loop, from the root's inwards. */
export function enclosingTasks({ outer }: Loop): LiveTask[] {
  return outer ? [...enclosingTasks(outer.loop), outer] : [];
}

export function pathTo(loop: Loop): string[] {
  return [...enclosingTasks(loop).map(({ execution }) => execution.id), loop.execution!.id];
}

/** A loop is within itself. */
export function isWithin(loop: Loop, namespace: string): boolean {
  return loop.namespace === namespace || (loop.outer !== undefined && isWithin(loop.outer.loop, namespace));
}

/** With the versions that the runner has left out. */
export function completed({ saved }: Loop, { amends, ...event }: EventOf<"checkpoint">): EventOf<"checkpoint"> {
  if (!amends || !saved) return event;
  const channel_versions = { ...saved.channel_versions, ...event.checkpoint.channel_versions };
  const versions_seen = { ...saved.versions_seen, ...event.checkpoint.versions_seen };
  return { ...event, checkpoint: { ...event.checkpoint, channel_versions, versions_seen } };
}

export function isActive(loop: Loop): boolean {
  return !loop.halted && (!loop.outer || (loop.outer.task.status === "pending" && isActive(loop.outer.loop)));
}

export function dueTasks({ execution }: Loop): TaskRecord[] {
  return execution!.tasks.filter(({ status, dynamic }) => status === "pending" && !dynamic);
}

/** The tasks that wait for no subgraph. One that has called a task of the functional API may be waiting for that one's. */
export function busyTasks(loops: Loop[]): Omit<LiveTask, "execution">[] {
  const active = loops.filter(isActive);
  const callers = new Set(active.map(({ outer }) => outer?.task));
  const awaitingCalls = new Set(active.flatMap(({ outer }) => (outer?.task.dynamic ? outer.loop : [])));
  return active.flatMap((loop) => {
    const tasks = awaitingCalls.has(loop) ? [] : (loop.execution?.tasks ?? []);
    return tasks.filter((task) => !callers.has(task)).map((task) => ({ loop, task }));
  });
}
