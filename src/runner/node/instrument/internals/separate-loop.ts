/**
 * Older versions of LangGraph take a graph that a node calls with a `configurable` of its own for a separate run. It
 * runs as it would anyway, and is recorded as a subgraph that cannot be run from its middle.
 */
import { AsyncLocalStorage } from "node:async_hooks";
import type { RunningTask } from "./watched-loop";

export const runningTasks = new AsyncLocalStorage<RunningTask | undefined>();

/** What a task leaves running after its end is no part of the run. */
export function isUnderWay(task: RunningTask | undefined): boolean {
  return task === undefined || (!task.isFinished && isUnderWay(task.watched.caller));
}

export function isInSeparateRun({ watched }: RunningTask): boolean {
  return watched.caller !== undefined;
}

export function namespaceIn(caller: RunningTask): string {
  const own = `${caller.name}:${caller.id}:${caller.separateRuns++}`;
  return caller.watched.namespace ? `${caller.watched.namespace}|${own}` : own;
}
