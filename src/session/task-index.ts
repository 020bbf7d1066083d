/** Finds a task among those of its step, which may be thousands. */
import type { PendingTask } from "../store/records";

interface Index {
  /** By id: its place in the step, and among the tasks of its name. */
  places: Map<string, { inStep: number; amongNamesakes: number }>;
  counts: Map<string, number>;
  length: number;
}

/** A step's list of tasks only ever grows. Any other change makes a new list. */
const indexes = new WeakMap<PendingTask[], Index>();

export function placeIn(tasks: PendingTask[], id: string): { inStep: number; amongNamesakes: number } | undefined {
  const index: Index = indexes.get(tasks) ?? { places: new Map(), counts: new Map(), length: 0 };
  indexes.set(tasks, index);
  for (; index.length < tasks.length; index.length++) {
    const { id, name } = tasks[index.length]!;
    const amongNamesakes = index.counts.get(name) ?? 0;
    index.counts.set(name, amongNamesakes + 1);
    index.places.set(id, { inStep: index.length, amongNamesakes });
  }
  return index.places.get(id);
}

export function taskIn<Task extends PendingTask>(tasks: Task[], id: string | undefined): Task | undefined {
  return id === undefined ? undefined : tasks[placeIn(tasks, id)?.inStep ?? -1];
}
