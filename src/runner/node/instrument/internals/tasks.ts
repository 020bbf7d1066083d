/** Reports how each task of a loop ends. */
import type { EventOf } from "../../../../protocol/runner/events";
import { describeError } from "../../loading/locations";
import { runningTasks } from "./separate-loop";
import type { WatchedLoop } from "./watched-loop";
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
    const running = { watched, id: task.id, name: task.name, separateRuns: 0, isFinished: false };
    task.proc = {
      async invoke(input, config) {
        if (timing.attempts++ === 0) timing.startedAt = performance.now();
        else {
          run.retried.add(task.id);
          run.link.report({ kind: "taskRetried", taskId: task.id });
        }
        running.isFinished = false;
        try {
          return await runningTasks.run(running, () => proc.invoke(input, config));
        } finally {
          running.isFinished = true;
        }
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
      // A path that ends in `true` is a call of the functional API, which no gate has listed.
      if (task.path?.at(-1) === true) announce({ ...task, writes: [] }, true);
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
