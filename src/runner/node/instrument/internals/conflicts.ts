/** Finds the keys behind an `InvalidUpdateError`: those that got several values in one step, and can take one. */
import type { Channel, Task } from "./types";
import type { WatchedLoop } from "./watched-loop";

const OVERWRITE = "__overwrite__";

export function reportConflicts({ run, loop, namespace }: WatchedLoop, tasks: Task[], error: unknown): void {
  if ((error as Error | undefined)?.name !== "InvalidUpdateError") return;
  const writers = new Map<string, string[]>();
  for (const { id, writes } of tasks) {
    for (const [key, value] of writes) {
      if (!takesOne(loop.channels[key]) && !isOverwrite(value)) continue;
      if (!writers.has(key)) writers.set(key, []);
      writers.get(key)!.push(id);
    }
  }
  for (const [key, taskIds] of writers) {
    if (taskIds.length < 2) continue;
    run.link.report({ kind: "conflict", namespace, key, taskIds, hasReducer: !takesOne(loop.channels[key]) });
  }
}

function takesOne(channel: Channel | undefined): boolean {
  return channel?.lc_graph_name === "LastValue" || channel?.guard === true;
}

function isOverwrite(value: unknown): boolean {
  return (
    typeof value === "object" && value !== null && (OVERWRITE in value || Reflect.get(value, "type") === OVERWRITE)
  );
}
