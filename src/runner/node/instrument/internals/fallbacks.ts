/** Reports when `withFallbacks` goes on to its next runnable, which need not be a call that would show. */
import type { Runnable } from "@langchain/core/runnables";
import { runningTasks } from "./separate-loop";

interface WithFallbacks {
  runnables?(): Iterable<unknown>;
}

const hooked = new WeakSet<object>();

/** `base` is any prototype from the copy of LangChain in question. */
export function hookFallbacks(base: Runnable): void {
  if (hooked.has(base)) return;
  hooked.add(base);
  const prototype = Object.getPrototypeOf(base.withFallbacks({ fallbacks: [] })) as WithFallbacks;
  const { runnables } = prototype;
  if (!runnables) return;
  prototype.runnables = function* () {
    let isFirst = true;
    for (const runnable of runnables.call(this)) {
      const task = runningTasks.getStore();
      if (!isFirst) task?.watched.run.link.report({ kind: "fellBack", taskId: task.id });
      isFirst = false;
      yield runnable;
    }
  };
}
