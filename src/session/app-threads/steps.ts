/** Puts a source's flat list of checkpoints back together: which step ran which subgraph, and how each task ended. */
import type { GraphError } from "../../protocol/graph";
import type { Hash } from "../../protocol/values";
import type { TaskRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { isObject } from "../../values/forms";
import { writesByTask } from "../../values/writes";
import { targetsOf } from "../run/discoveries";
import { markOf, markOfCheckpoint, type CopiedCheckpoint } from "./thread-source";

export interface Step {
  saved: CopiedCheckpoint;
  /** A checkpoint follows from its tasks. */
  hasRun: boolean;
  /** The checkpoints of the subgraphs that it ran, oldest first. */
  inner: Step[];
}

/** The writes of a call itself, such as its `Command({ resume })`. */
export const NO_TASK = "00000000-0000-0000-0000-000000000000";
const OUTCOMES = ["__interrupt__", "__resume__", "__error__", "__error_source_node__", "__scheduled__"];

/** The root graph's steps. A subgraph's checkpoint whose enclosing one was never saved is in none. */
export function stepsOf(checkpoints: CopiedCheckpoint[]): Step[] {
  const steps = new Map(checkpoints.map((saved) => [saved.checkpoint.id, { saved, hasRun: false, inner: [] } as Step]));
  const byTask = new Map([...steps.values()].flatMap((step) => step.saved.tasks.map(({ id }) => [id, step] as const)));
  for (const step of steps.values()) {
    const { namespace, parentId, metadata } = step.saved;
    const parent = steps.get(parentId ?? "");
    if (parent && metadata.source === "loop") parent.hasRun = true;
    if (namespace === "") continue;
    const around = Object.entries(isObject(metadata.parents) ? metadata.parents : {})
      .filter(([outer]) => depthOf(outer) === depthOf(namespace) - 1)
      .map(([, id]) => steps.get(String(id)));
    (byTask.get(callerOf(namespace).id ?? "") ?? around.at(-1))?.inner.push(step);
  }
  return [...steps.values()].filter(({ saved }) => saved.namespace === "");
}

/** A second call of a subgraph by one task adds a number to the namespace. */
function tasksIn(namespace: string): string[] {
  return namespace.split("|").filter((part, index) => part !== "" && (index === 0 || !/^\d+$/.test(part)));
}

function depthOf(namespace: string): number {
  return tasksIn(namespace).length;
}

/** A subgraph that was compiled with `checkpointer: true` has no task id in its namespace. */
export function callerOf(namespace: string): { name: string; id?: string } {
  const [name = "", id] = tasksIn(namespace).at(-1)?.split(":") ?? [];
  return { name, id };
}

export function markOfStep({ saved, hasRun, inner }: Step): string {
  return markOf([markOfCheckpoint(saved), hasRun, inner.map(markOfStep)]);
}

export function tasksOf(thread: Thread, { saved, hasRun }: Step, pending: Omit<TaskRecord, "status">[]): TaskRecord[] {
  const byTask = writesByTask(saved.pendingWrites);
  const listed = new Set(pending.map(({ id }) => id));
  // The source does not keep the names of the functional API's calls.
  const calls = [...byTask]
    .filter(([id]) => id !== NO_TASK && !listed.has(id))
    .filter(([, writes]) => writes.some(([channel]) => channel === "__return__" || channel === "__resume__"))
    .map(([id]) => ({ id, name: "task", triggers: [], dynamic: true }));

  const hasOutput = (id: string): boolean => (byTask.get(id) ?? []).some(([channel]) => !OUTCOMES.includes(channel));
  // An output beside an error is of a retry that worked, unless nothing else held the step up: then a router threw.
  const routerThrew = pending.every(({ id }) => hasOutput(id));

  return [...pending, ...calls].map((task): TaskRecord => {
    const writes = byTask.get(task.id) ?? [];
    const last = (wanted: string): Hash | undefined => writes.findLast(([channel]) => channel === wanted)?.[1];
    const [interrupts, failure] = [last("__interrupt__"), last("__error__")];
    if (hasRun || (hasOutput(task.id) && !(failure && routerThrew))) {
      const update = writes.filter(([key]) => key === "__return__" || saved.shape.stateKeys.includes(key));
      return { ...task, status: "done", update, targets: targetsOf(thread, writes) };
    }
    // Both stay on record. A task that has an answer went on to fail, and one that has none went on to ask.
    if (interrupts && !(failure && last("__resume__"))) return { ...task, status: "interrupted", interrupts };
    if (!failure) return { ...task, status: "pending" };
    const error = errorOf(thread, failure);
    // LangGraph.js saves the way out through `Command.PARENT` as an error.
    if (error.name === "ParentCommand") return { ...task, status: "done" };
    const isCancelled = ["AbortError", "CancelledError"].includes(error.name) || error.message === "Abort";
    return isCancelled ? { ...task, status: "cancelled" } : { ...task, status: "failed", error };
  });
}

function errorOf({ values }: Thread, hash: Hash): GraphError {
  const error = values.shown(hash);
  if (!isObject(error)) return { name: "Error", message: String(error) };
  return { name: String(error.name ?? "Error"), message: String(error.message ?? "") };
}
