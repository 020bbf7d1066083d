/** An old interrupt names the tasks that it came through, in `ns`. Python reads that list as an id, which is its hash. */
import type { Hash, JsonObject } from "../../protocol/values";
import type { Values } from "../../store/values";
import { isObject } from "../../values/forms";
import type { Runner } from "../targets/runner-connection";
import { callerOf } from "./steps";
import type { CopiedCheckpoint } from "./thread-source";

function interruptsAt({ pendingWrites }: CopiedCheckpoint, values: Values): [string, Hash, JsonObject][] {
  return pendingWrites
    .filter(([, channel]) => channel === "__interrupt__")
    .flatMap(([taskId, , written]) =>
      (values.items(written) ?? [written]).flatMap((hash): [string, Hash, JsonObject][] => {
        const interrupt = values.shown(hash);
        return isObject(interrupt) ? [[taskId, hash, interrupt]] : [];
      }),
    );
}

const tasksIn = ({ ns }: JsonObject): string[] => (Array.isArray(ns) ? ns.map(String) : []);

/** In place. Early in LangGraph.js 0.2 only the root saved an interrupt, and an answer must find the task that asked. */
export function handDownInterrupts(checkpoints: CopiedCheckpoint[], values: Values): void {
  const newest = new Map(checkpoints.map((saved) => [saved.namespace, saved]));
  for (const [, hash, interrupt] of checkpoints.flatMap((saved) => interruptsAt(saved, values))) {
    const tasks = tasksIn(interrupt);
    for (let depth = 1; depth < tasks.length; depth++) {
      const inner = newest.get(tasks.slice(0, depth).join("|"));
      const { name, id } = callerOf(tasks[depth]!);
      if (!inner || id === undefined || !inner.tasks.some((task) => task.name === name)) continue;
      const hasEnded = inner.pendingWrites.some(([by, channel]) => by === id && channel !== "__resume__");
      if (!hasEnded) inner.pendingWrites.push([id, "__interrupt__", hash]);
    }
  }
}

/** The names of the tasks that asked, by their old ids. Such a task has written nothing else that tells. */
export async function askersAt(saved: CopiedCheckpoint, values: Values, runner: Runner): Promise<Map<string, string>> {
  const askers = new Map<string, string>();
  for (const [taskId, , interrupt] of interruptsAt(saved, values)) {
    for (const name of new Set(saved.tasks.map((task) => task.name))) {
      const task = `${name}:${taskId}`;
      const namespace = [saved.namespace, task].filter(Boolean).join("|");
      const isAsker =
        tasksIn(interrupt).includes(task) ||
        interrupt.id === (await runner.request("interruptId", { namespace, answered: 0 })).id;
      if (isAsker) askers.set(taskId, name);
    }
  }
  return askers;
}
