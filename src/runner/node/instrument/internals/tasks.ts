/** Reports how each task of a loop ends. */
import { setImmediate as nextTurn } from "node:timers/promises";
import type { EventOf } from "../../../../protocol/runner/events";
import { describeError } from "../../loading/locations";
import { Activity } from "../activity";
import { DirectWrites } from "../direct-writes";
import { reportConflicts } from "./conflicts";
import { isUnderWay, runningTasks } from "./separate-loop";
import { listened } from "../listened";
import { watchStore } from "./store-operations";
import { OutputWatch } from "./task-output";
import type { RunningTask, WatchedLoop } from "./watched-loop";
import type { Task } from "./types";

type Status = EventOf<"taskFinished">["status"];

/** LangGraph leaves such an attempt behind, and its own error never passes through it. */
const TIMED_OUT = { name: "NodeTimeoutError", message: "The attempt exceeded the node's timeout." };

/** Returns what to call with each task that is about to run. */
export function watchTasks(watched: WatchedLoop): (task: Task) => void {
  const { graph, loop, runner, namespace, run } = watched;
  const timings = new WeakMap<Task, { startedAt: number; attempts: number; output: OutputWatch }>();
  const activities = new WeakMap<Task, Activity>();
  let stepHasFailed = false;
  watchStore(loop);

  /** `before` is no part of the task's time. */
  function time(task: Task, before?: () => Promise<unknown>): void {
    if (timings.has(task)) return;
    const { proc } = task;
    const output = new OutputWatch(watched, task);
    const timing = { startedAt: performance.now(), attempts: 0, output };
    let attempt: { error?: unknown } = {};
    timings.set(task, timing);
    const running: RunningTask = {
      watched,
      id: task.id,
      name: task.name,
      output,
      directWrites: new DirectWrites(task.writes),
      separateRuns: 0,
      isFinished: false,
    };
    task.proc = {
      invoke(input, config) {
        const first = before;
        before = undefined;
        if (first) return first().then(() => this.invoke(input, config));
        if (timing.attempts++ === 0) timing.startedAt = performance.now();
        else {
          run.retried.add(task.id);
          const error = "error" in attempt ? run.link.guarded(() => describeError(attempt.error)) : TIMED_OUT;
          run.link.report({ kind: "taskRetried", taskId: task.id, error });
        }
        const current: typeof attempt = (attempt = {});
        output.startAttempt();
        running.isFinished = false;
        running.activity?.flush();
        running.activity = new Activity(run.link, task.id);
        activities.set(task, running.activity);
        config = running.activity.withWriter(config);
        const end = (): void => void (running.isFinished = true);
        const result = runningTasks.run(running, () => run.link.reading(task.id, () => proc.invoke(input, config)));
        const isOutermost = !namespace && task.name in graph.nodes;
        return listened(
          isOutermost ? run.link.unlessStranded(result) : result,
          end,
          (error) => ((current.error = error), end()),
        );
      },
    };
  }

  function announce(task: Task, origin: Pick<EventOf<"taskStarted">, "input" | "callerId" | "handles">): void {
    run.link.report({ kind: "taskStarted", namespace, taskId: task.id, name: task.name, ...origin });
  }

  async function passGate(task: Task): Promise<void> {
    const answer = await run.link
      .taskGate({ taskId: task.id, timed: Boolean(task.timeout) })
      .catch((error: unknown) => {
        // What a task has left running outlives the run.
        if (isUnderWay(watched.caller)) throw error;
      });
    if (answer?.untimed) task.timeout = undefined;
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
    // A router reads the state with its own node's writes, which may conflict among themselves.
    run.link.guarded(() => reportConflicts(watched, [task], error));
    commit(task, error);
    run.link.guarded(() => reportEnd(task, error));
  };

  function reportEnd(task: Task, error: Error | undefined): void {
    activities.get(task)?.flush();
    const status = statusOf(task, error);
    stepHasFailed ||= status === "failed";
    const { startedAt = performance.now(), attempts = 1, output } = timings.get(task) ?? {};
    run.link.report({
      kind: "taskFinished",
      taskId: task.id,
      status,
      durationMs: Math.round(performance.now() - startedAt),
      attempts,
      error: status === "failed" || status === "handled" ? describeError(error) : undefined,
      output: output?.result(error),
    });
  }

  const matchCachedWrites = loop._matchCachedWrites.bind(loop);
  loop._matchCachedWrites = () => listened(matchCachedWrites(), reportHits);

  function reportHits(hits: { task: Task }[]): void {
    for (const { task } of hits) {
      // A path that ends in `true` is a call of the functional API, which no gate has listed.
      if (task.path?.at(-1) === true) {
        const caller = Object.values(loop.tasks).find(({ path }) => path === task.path![1]);
        announce(task, { input: run.link.hash(task.input), callerId: caller?.id });
      }
      // LangGraph reports a hit's writes later, or in older versions never.
      void run.link.guarded(() => run.saver.putWrites(watched.writesConfig(), task.writes, task.id));
      run.link.report({
        kind: "taskFinished",
        taskId: task.id,
        status: "done",
        durationMs: 0,
        attempts: 0,
        cached: true,
      });
    }
  }

  const acceptPush = loop.acceptPush.bind(loop);
  loop.acceptPush = (caller, ...args) => {
    let gated: Promise<void> | undefined;
    const accepted = listened(acceptPush(caller, ...args), (task) => {
      if (!task || task.writes.length > 0) return;
      run.link.guarded(() => time(task));
      announce(task, { input: run.link.hash(task.input), callerId: caller.id });
      if (task.timeout || run.link.asksBeforeTask(task.id)) gated = passGate(task);
    });
    return run.link.mayHold ? accepted.then(async (task) => (await gated, task)) : accepted;
  };

  const scheduleErrorHandler = loop.scheduleErrorHandler?.bind(loop);
  if (scheduleErrorHandler) {
    loop.scheduleErrorHandler = (failed, storedError) => {
      // A resumed step has only the error's name and message, and would run a finished handler again.
      const isResumed = watched.isUnbroken && !timings.has(failed);
      const error = isResumed ? (run.earlier.get(namespace)?.errors?.get(failed.id) ?? storedError) : storedError;
      const place = run.places.at(namespace);
      (place.errors ??= new Map()).set(failed.id, error);
      const task = scheduleErrorHandler(failed, error);
      if (task && isResumed) loop._reapplyWritesToSucceededNodes?.({ [task.id]: task });
      if (!task || task.writes.length > 0) return task;
      // LangGraph starts it before it has saved the failure.
      time(task, () => nextTurn().then(() => passGate(task)));
      announce(task, { handles: failed.id });
      return task;
    };
  }

  return (task) => time(task);
}
