/** The questions that a past step asked, which can be answered anew without running up to them first. */
import type { State } from "../protocol/client/views";
import type { Execution, TaskRecord } from "../store/records";
import type { Thread } from "../store/thread";
import { innerByTask, innermost, interruptsOf, openInterrupts, type Position } from "./position";
import type { Scene } from "./scene";

/** The position with its step as that stood at its first questions. Nothing at the tip, or where none was asked. */
export function atPastQuestions({ thread, position }: Scene): Position | undefined {
  const level = position.at(-1);
  if (!level || level.execution || position.some(({ checkpoint }) => checkpoint.stateless)) return undefined;
  const execution = thread.executionsOf(level.checkpoint.id).findLast((each) => isAtFirstQuestions(thread, each));
  return execution && position.with(-1, { ...level, execution });
}

function isAtFirstQuestions(thread: Thread, execution: Execution): boolean {
  const { tasks, withholdsQuestions, error } = execution;
  if (withholdsQuestions || error || tasks.some(({ answered, outdated }) => answered ?? outdated)) return false;
  const innerOf = innerByTask(thread, execution);
  // A subgraph's question belongs to its own checkpoint.
  const asksItself = ({ id, status }: TaskRecord): boolean =>
    status === "interrupted" &&
    innerOf(id).every((inner) => inner.tasks.every((task) => task.status !== "interrupted"));
  return tasks.some((task) => asksItself(task) && interruptsOf(thread, task).length > 0);
}

export function pastInterruptsAt(scene: Scene): State["pastInterrupts"] {
  const { thread } = scene;
  const position = atPastQuestions(scene);
  if (!position) return undefined;
  const { checkpoint, execution } = innermost(position);
  const everyGo = thread.executionsOf(checkpoint.id).flatMap(({ tasks }) => tasks);
  const firstAnswers = new Map(everyGo.flatMap(({ id, answered }) => (answered ? [[id, answered[0]]] : [])));
  const askers = new Map(
    execution!.tasks.toReversed().flatMap((task) => interruptsOf(thread, task).map(({ id }) => [id, task.id])),
  );
  return openInterrupts(thread, position).map(({ id, value, node }) => ({
    id,
    value,
    node,
    answer: firstAnswers.get(askers.get(id) ?? ""),
  }));
}
