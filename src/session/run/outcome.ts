/** Finds where a run that has ended stands: in the innermost subgraph that failed or asked. */
import type { GraphError } from "../../protocol/graph";
import type { Execution, TaskRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import {
  awaitsApproval,
  innerByTask,
  innermost,
  interruptsOf,
  isAtEnd,
  isWaitingForUser,
  positionIn,
  type Position,
} from "../position";
import type { Stop } from "../stop";

/** Records the error, and returns the executions that lead to it or to the interrupt. */
export function recordOutcome(thread: Thread, execution: Execution, error: GraphError | undefined): string[] {
  delete execution.withholdsQuestions;
  thread.touch(execution);
  const culprits = execution.tasks.filter(({ status }) => status === (error ? "failed" : "interrupted"));
  // Another task may have failed too, before the run had ended.
  const throwers = error ? culprits.filter((task) => task.error?.message === error.message) : [];
  const innerOf = innerByTask(thread, execution);
  for (const task of throwers.length > 0 ? throwers : culprits) {
    const inner = causeInside(thread, innerOf(task.id), task);
    if (inner) return [execution.id, ...recordOutcome(thread, inner, task.error)];
  }
  // The task's own record has the stack as it was thrown.
  if (error) execution.error = throwers[0]?.error ?? error;
  return [execution.id];
}

/** An answer holds for one call of the graph. If that never got to its task, LangGraph asks again. */
export function forgetAnswers(thread: Thread, resumed: Execution[]): void {
  for (const { id } of resumed) {
    const execution = thread.execution(id);
    for (const task of execution.tasks) delete task.answers;
    thread.touch(execution);
  }
}

/** Of subgraphs that a task calls side by side, the one that ended it need not be the last. */
function causeInside(thread: Thread, called: Execution[], task: TaskRecord): Execution | undefined {
  const causes = called.filter((inner) => isCause(thread, inner, task.error));
  if (task.error) return causes.at(-1);
  const questionsOf = (asker: TaskRecord): string[] => interruptsOf(thread, asker).map(({ id }) => id);
  const raised = questionsOf(task);
  const asking = causes.find(({ tasks }) => tasks.flatMap(questionsOf).some((id) => raised.includes(id)));
  return (
    asking ?? causes.findLast((inner) => inner === called.at(-1) || awaitsApproval(positionIn(thread, [inner.id])[0]!))
  );
}

function isCause(thread: Thread, execution: Execution, error: GraphError | undefined): boolean {
  const checkpoint = thread.checkpoint(execution.checkpointId);
  if (checkpoint.stateless) return false;
  if (!error)
    return awaitsApproval({ checkpoint, execution }) || execution.tasks.some(({ status }) => status === "interrupted");
  if (checkpoint.halt === "recursionLimit") return error.name === "GraphRecursionError";
  return execution.tasks.some((task) => task.status === "failed" && task.error?.message === error.message);
}

/** Why a thread that no run holds stands where it does. */
export function restingStop(thread: Thread, position: Position): Stop {
  if (position.length === 0) return { reason: "entry" };
  if (innermost(position).execution?.error) return { reason: "exception" };
  if (isWaitingForUser(thread, position)) return { reason: "interrupt" };
  return { reason: isAtEnd(position[0]!) ? "end" : "entry" };
}
