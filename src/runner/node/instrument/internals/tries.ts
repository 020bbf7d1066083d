/** Reports each try of `withRetry` and `withFallbacks`. The next one need not make the same calls, or any. */
import { AsyncLocalStorage } from "node:async_hooks";
import { randomUUID } from "node:crypto";
import type { Runnable } from "@langchain/core/runnables";
import { runningTasks } from "./separate-loop";

interface WithFallbacks {
  runnables?(): Iterable<unknown>;
}

interface WithRetry {
  _patchConfigForRetry?(attempt: number, config?: unknown, runManager?: { runId: string }): unknown;
}

const hooked = new WeakSet<object>();
const entered = new AsyncLocalStorage<string[]>();

/** The series whose tries the calling code is in. */
export function seriesAround(): string[] {
  return entered.getStore() ?? [];
}

/** `base` is any prototype from the copy of LangChain in question. */
export function hookTries(base: Runnable): void {
  if (hooked.has(base)) return;
  hooked.add(base);
  hookFallbacks(Object.getPrototypeOf(base.withFallbacks({ fallbacks: [] })) as WithFallbacks);
  hookRetries(Object.getPrototypeOf(base.withRetry()) as WithRetry);
}

function hookFallbacks(prototype: WithFallbacks): void {
  const { runnables } = prototype;
  if (!runnables) return;
  prototype.runnables = function* () {
    const series = randomUUID();
    for (const runnable of runnables.call(this)) {
      reportTry(series);
      yield runnable;
    }
  };
}

function hookRetries(prototype: WithRetry): void {
  const patchConfig = prototype._patchConfigForRetry;
  if (!patchConfig) return;
  prototype._patchConfigForRetry = function (attempt, config, runManager) {
    if (runManager) reportTry(runManager.runId);
    return patchConfig.call(this, attempt, config, runManager);
  };
}

function reportTry(series: string): void {
  const task = runningTasks.getStore();
  if (!task) return;
  // LangChain has awaited something by now, so this does not reach the caller's other work.
  entered.enterWith([...new Set([...seriesAround(), series])]);
  task.watched.run.link.report({ kind: "try", taskId: task.id, series });
}
