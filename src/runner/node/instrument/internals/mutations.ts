/** Finds state that a step's nodes changed in place, and which of them did it. */
import { isCurrent, type Snapshot } from "../../values/snapshots";
import type { WatchedLoop } from "./watched-loop";
import type { Task } from "./types";
import { MAX_PROBED_TASKS } from "../../../../protocol/limits";

/** To be called before the tasks start. What it returns reports, after them and before the reducers. */
export function watchMutations({ run, namespace, outerTaskId, shape, loop }: WatchedLoop, tasks: Task[]): () => void {
  const { snapshots } = run.places.at(namespace);
  const suspects = new Map<string, Task[]>();
  const running = new Set<Task>();

  function look(candidates: Task[]): void {
    // What an entrypoint has saved is its own to change, as it saves the whole again.
    for (const key of shape.bareState ? [] : shape.stateKeys) {
      const snapshot = snapshots[key];
      if (snapshot && !suspects.has(key) && !isCurrent(snapshot, true)) suspects.set(key, candidates);
    }
  }

  if (tasks.length <= MAX_PROBED_TASKS && tasks.some(({ name }) => name !== tasks[0]!.name)) {
    for (const task of tasks) {
      wrapFunction(task, (call) => {
        look(running.size > 0 ? [...running] : tasks);
        running.add(task);
        const result = call();
        // Nothing else has run since the last look. After an await, others may have.
        look([task]);
        const settle = (): void => {
          running.delete(task);
          look([task, ...running]);
        };
        if (result instanceof Promise) result.then(settle, settle);
        else running.delete(task);
        return result;
      });
    }
  }

  return () => {
    look(tasks);
    // LangGraph's own reducer changes no message, which spares the checkpoint a second look at a long conversation.
    const isHarmless = (key: string): boolean =>
      loop.channels[key]?.lc_graph_name === "LastValue" ||
      loop.channels[key]?.operator === run.libraries.langgraph.messagesStateReducer;
    const written = Object.values(loop.tasks).flatMap(({ writes }) => writes.map(([key]) => key));
    const areAllHarmless =
      !shape.bareState && written.every((key) => !shape.stateKeys.includes(key) || isHarmless(key));
    for (const key of shape.stateKeys) {
      if (snapshots[key]) snapshots[key].isVouchedFor = areAllHarmless && !suspects.has(key);
    }
    for (const [key, candidates] of suspects) {
      if (onlyReturnedItemsChanged(snapshots[key]!, key, tasks)) continue;
      // A subgraph shares its objects with the graph around it, and the inner node is the one to name.
      const isNamedInside = tasks.some(({ id }) => run.mutationsInside.has(`${id} ${key}`));
      run.mutationsInside.add(`${outerTaskId} ${key}`);
      if (!isNamedInside)
        run.link.report({ kind: "mutation", namespace, key, taskIds: candidates.map(({ id }) => id) });
    }
  };
}

/** On copies, as every task of a node shares its runnables. */
function wrapFunction(task: Task, around: (call: () => unknown) => unknown): void {
  const { first } = task.proc;
  const func = first?.func;
  if (first?.constructor.name !== "RunnableCallable" || typeof func !== "function") return;
  const wrapped = (...args: unknown[]): unknown => around(() => Reflect.apply(func, first, args));
  const copy = Object.assign(Object.create(first) as typeof first, { func: wrapped });
  task.proc = Object.assign(Object.create(task.proc) as Task["proc"], { first: copy });
}

/** Changing a message and returning it is how LangChain's own middleware edits one, and the write records it. */
function onlyReturnedItemsChanged(list: Snapshot, key: string, tasks: Task[]): boolean {
  const written = new Set(tasks.flatMap(({ writes }) => writes.flatMap(([to, value]) => (to === key ? value : []))));
  const items = list.items.filter(({ source }) => !written.has(source));
  // The items of a long list are only watched group by group.
  const isReturned = (source: unknown): boolean => typeof source === "object" && written.has(source);
  const groups = list.groups?.filter(({ sources }) => !Array.isArray(list.source) || !sources.some(isReturned));
  return isCurrent({ ...list, items, groups }, true);
}
