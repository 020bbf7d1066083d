/** Reports how each task of a loop ends, and what its step changed in place. */
import type { EventOf } from "../../../protocol/runner-events";
import { describeError } from "../loading/locations";
import { isCurrent, type Snapshot } from "../snapshots";
import type { WatchedLoop } from "./gate";
import type { Task } from "./types";

type Status = EventOf<"taskFinished">["status"];

/** Returns what to call with each task that is about to run. */
export function watchTasks(watched: WatchedLoop): (task: Task) => void {
  const { graph, loop, runner, namespace, run } = watched;
  const timings = new WeakMap<Task, { startedAt: number; attempts: number }>();
  let stepHasFailed = false;

  function time(task: Task): void {
    const { proc } = task;
    const timing = { startedAt: performance.now(), attempts: 0 };
    timings.set(task, timing);
    task.proc = {
      invoke(input, config) {
        if (timing.attempts++ === 0) timing.startedAt = performance.now();
        return proc.invoke(input, config);
      },
    };
  }

  function announce(task: Task | undefined, withInput: boolean): Task | undefined {
    if (!task || task.writes.length > 0) return task;
    time(task);
    const input = withInput ? run.link.hash(task.input) : undefined;
    run.link.report({ kind: "taskStarted", namespace, taskId: task.id, name: task.name, input });
    return task;
  }

  function statusOf(task: Task, error: Error | undefined): Status {
    const { isGraphInterrupt, isGraphBubbleUp } = run.libraries.langgraph;
    if (isGraphInterrupt(error)) return "interrupted";
    if (error === undefined || isGraphBubbleUp(error)) return "done";
    if (graph.nodes[task.name]?.errorHandlerNode) return "handled";
    return stepHasFailed && /abort/i.test(`${error.name} ${error.message}`) ? "cancelled" : "failed";
  }

  const commit = runner._commit.bind(runner);
  runner._commit = (task, error) => {
    commit(task, error);
    const status = statusOf(task, error);
    stepHasFailed ||= status === "failed";
    const { startedAt, attempts } = timings.get(task) ?? { startedAt: performance.now(), attempts: 1 };
    run.link.report({
      kind: "taskFinished",
      taskId: task.id,
      status,
      durationMs: Math.round(performance.now() - startedAt),
      attempts,
      error: status === "failed" || status === "handled" ? describeError(error) : undefined,
    });
  };

  const matchCachedWrites = loop._matchCachedWrites.bind(loop);
  loop._matchCachedWrites = async () => {
    const hits = await matchCachedWrites();
    for (const { task } of hits) {
      if (!timings.has(task)) announce({ ...task, writes: [] }, true);
      // LangGraph reports a hit's writes later, or in older versions never.
      await run.saver.putWrites(watched.writesConfig(), task.writes, task.id);
      run.link.report({
        kind: "taskFinished",
        taskId: task.id,
        status: "done",
        durationMs: 0,
        attempts: 0,
        cached: true,
      });
    }
    return hits;
  };

  const acceptPush = loop.acceptPush.bind(loop);
  loop.acceptPush = async (...args) => announce(await acceptPush(...args), true);
  const scheduleErrorHandler = loop.scheduleErrorHandler?.bind(loop);
  if (scheduleErrorHandler) loop.scheduleErrorHandler = (...args) => announce(scheduleErrorHandler(...args), false);

  return time;
}

/** To be called after a step's tasks and before its reducers, which may change values in place by right. */
export function reportMutations({ run, namespace, outerTaskId, shape }: WatchedLoop, tasks: Task[]): void {
  const { snapshots } = run.places.at(namespace);
  for (const key of shape.stateKeys) {
    const snapshot = snapshots[key];
    if (!snapshot || isCurrent(snapshot, true) || onlyReturnedItemsChanged(snapshot, key, tasks)) continue;
    // A subgraph shares its objects with the graph around it, and the inner node is the one to name.
    const namedInside = tasks.some(({ id }) => run.mutatingTasks.has(id));
    if (outerTaskId) run.mutatingTasks.add(outerTaskId);
    if (!namedInside) run.link.report({ kind: "mutation", namespace, key, taskIds: tasks.map(({ id }) => id) });
  }
}

/** Changing a message and returning it is how LangChain's own middleware edits one, and the write records it. */
function onlyReturnedItemsChanged(list: Snapshot, key: string, tasks: Task[]): boolean {
  const written = new Set(tasks.flatMap(({ writes }) => writes.flatMap(([to, value]) => (to === key ? value : []))));
  return isCurrent({ ...list, items: list.items.filter(({ source }) => !written.has(source)) }, true);
}
