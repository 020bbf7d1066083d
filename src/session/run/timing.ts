/** What a stop does to time: it lifts timeouts, and changes how parallel tasks overlap. The user is told of both. */
import type { Gate, HostResult } from "../../protocol/runner/host-methods";
import type { Execution, TaskRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import type { Breakpoints } from "../breakpoints";
import { told, type Emit } from "../events";
import { innerByTask, innerExecutions } from "../position";
import { isCalledTask, nodeOf, pathOf } from "../shapes";
import { taskIn } from "../task-index";
import { dueTasks, enclosingTasks, type LiveTask, type Loop } from "./loop";
import type { Mode } from "./stepper";

/** Where a stop may come before the run's next gate in that graph. */
export interface Prospect {
  inside(task: TaskRecord): boolean;
  atHandlerOf(task: TaskRecord): boolean;
}

export const NO_STOPS: Prospect = { inside: () => false, atHandlerOf: () => false };

export function prospectIn(
  thread: Thread,
  { graphPath, shape, execution }: Loop,
  mode: Mode,
  breakpoints: Breakpoints,
  hasLineDebugger: boolean,
): Prospect {
  // A task of the functional API is no node of the graph, and any node may call it.
  function isInCalledTask(): boolean {
    const prefix = pathOf(graphPath, "");
    return breakpoints.all.some(({ reason, path }) => {
      const isAtTask = reason === "function breakpoint" && (shape.bareState || isCalledTask(thread.details, path));
      const isInNode = shape.nodes.some(({ name }) => `${path}/`.startsWith(`${pathOf(graphPath, name)}/`));
      return !isInNode && path.startsWith(prefix) && (isAtTask || path.includes("/", prefix.length));
    });
  }
  // After a rewind, an approval that LangGraph would pass is a stop of ours.
  function asksAgain(inner: Execution): boolean {
    const awaitsApproval = !inner.approvalAsked && thread.checkpoint(inner.checkpointId).halt === "interruptBefore";
    return awaitsApproval || innerExecutions(thread, inner).some(asksAgain);
  }
  let innerOf: ReturnType<typeof innerByTask> | undefined;
  return {
    inside: ({ id, name, dynamic }) =>
      hasLineDebugger ||
      breakpoints.anyAtCalls ||
      (innerOf ??= innerByTask(thread, execution!))(id).some(asksAgain) ||
      mode.kind === "stepIn" ||
      mode.from.includes(id) ||
      breakpoints.anyInside(pathOf(graphPath, name)) ||
      (!dynamic && isInCalledTask()),
    atHandlerOf({ name }) {
      const handler = nodeOf(shape, name)?.errorHandler;
      const path = handler && pathOf(graphPath, handler);
      return !!path && (breakpoints.anyAt(path) || breakpoints.anyInside(path));
    },
  };
}

export class Timing {
  /** The tasks and steps whose timeout is running. */
  private readonly timed = new WeakSet<TaskRecord | Execution>();
  private readonly disturbed = new WeakSet<Execution>();

  constructor(private readonly emit: Emit) {}

  /** A timeout that is already running cannot be lifted, so nothing stops inside it. */
  allowsStopIn(loop: Loop): boolean {
    return !enclosingTasks(loop).some((outer) => this.isTimed(outer));
  }

  allowsStopBefore({ loop, execution, task }: LiveTask): boolean {
    const caller = taskIn(execution.tasks, task.callerId);
    return caller
      ? this.allowsStopInside({ loop, execution, task: caller })
      : !this.timed.has(execution) && this.allowsStopIn(loop);
  }

  allowsStopInside(live: LiveTask): boolean {
    return !this.isTimed(live) && this.allowsStopIn(live.loop);
  }

  startStep(loop: Loop, gate: Gate, prospect: Prospect): Pick<HostResult<"gate">, "untimed" | "stepUntimed"> {
    const tasks = dueTasks(loop);
    const timed = new Set(gate.timed);
    const untimed = tasks.filter((task) => timed.has(task.id) && this.startTimedTask(loop, task, prospect));
    const stopped = tasks.find((task) => prospect.inside(task) || prospect.atHandlerOf(task));
    const stepUntimed = gate.stepTimed && stopped !== undefined && this.allowsStopIn(loop);
    if (stepUntimed) this.tellLifted(loop, stopped);
    else if (gate.stepTimed) this.timed.add(loop.execution!);
    return { untimed: untimed.map(({ id }) => id), stepUntimed };
  }

  /** Says whether its timeout is lifted. */
  startTimedTask(loop: Loop, task: TaskRecord, prospect: Prospect): boolean {
    const isLifted = prospect.inside(task) && this.allowsStopIn(loop);
    if (isLifted) this.tellLifted(loop, task);
    else this.timed.add(task);
    return isLifted;
  }

  /** A part of each of these steps has stood still, or has had a head start. */
  disturb(executions: Execution[]): void {
    for (const execution of executions) this.disturbed.add(execution);
  }

  noteFailure({ loop, execution, task }: LiveTask): void {
    if (task.dynamic || !this.disturbed.has(execution)) return;
    const others = execution.tasks.filter((other) => other !== task && !other.dynamic);
    if (others.length === 0 || !this.disturbed.delete(execution)) return;
    const names = [...new Set(others.map(({ name }) => pathOf(loop.graphPath, name)))].join(", ");
    this.emit(
      told(
        `${pathOf(loop.graphPath, task.name)} failed beside ${names}. A stop inside that step has changed their timing, so the rest of it may get further in a plain run, or less far.`,
      ),
    );
  }

  noteAskedAnew(paths: string[]): void {
    for (const path of new Set(paths)) {
      this.emit(
        told(
          `${path} had asked a question beside this stop. It starts again to ask it, once more than in a plain run.`,
        ),
      );
    }
  }

  /** `Promise.all` and `asyncio.gather` fail at the first error, while the other subgraphs go on for as long as the process does. */
  noteCutShort(loops: Loop[]): void {
    const running = loops.filter(({ halted, outer }) => !halted && outer?.task.status === "failed");
    for (const path of new Set(running.map(({ graphPath }) => pathOf(graphPath)))) {
      this.emit(
        told(
          `A subgraph of ${path} was still at work when that node failed. It is cut short here, where a plain run may let it go on, so Continue runs its last step again.`,
        ),
      );
    }
  }

  private isTimed({ loop, execution, task }: LiveTask): boolean {
    const caller = taskIn(execution.tasks, task.callerId);
    return (
      this.timed.has(execution) || this.timed.has(task) || (!!caller && this.isTimed({ loop, execution, task: caller }))
    );
  }

  private tellLifted({ graphPath }: Loop, { name }: TaskRecord): void {
    this.emit(told(`The timeout of ${pathOf(graphPath, name)} is lifted, as a stop may come inside it.`));
  }
}
