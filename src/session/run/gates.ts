/** Records a run's arrival at each gate. Where the runner holds, it finds the stop that is due, and lets the tasks start. */
import type { Gate, HostResult, TaskGate } from "../../protocol/runner/host-methods";
import type { CheckpointRecord } from "../../store/records";
import { sessionErrors } from "../errors";
import { evaluatorOf } from "../inspect/evaluate";
import { positionIn, type Position } from "../position";
import { nodeOf } from "../shapes";
import type { HeldCall, Stop } from "../stop";
import type { Runner } from "../targets/runner-connection";
import type { RunContext } from "./context";
import type { Journal } from "./journal";
import { dueTasks, enclosingTasks, pathTo, type LiveTask, type Loop } from "./loop";
import type { Recorder } from "./recorder";
import type { Stepper } from "./stepper";
import type { TaskNews } from "./task-news";
import { NO_STOPS, prospectIn, type Prospect, type Timing } from "./timing";

interface RunParts extends RunContext {
  runner: Runner;
  recorder: Recorder;
  journal: Journal;
  stepper: Stepper;
  news: TaskNews;
  timing: Timing;
  /** An application has begun the run, so the user has not yet stood at a step that it resumes. */
  isObserved: boolean;
}

interface GatedRun {
  isOver(): boolean;
  moveTip(tip: string[]): void;
  announceCheckpoint(record: CheckpointRecord): void;
}

interface Arrival {
  loop: Loop;
  isNew: boolean;
  needsApproval: boolean;
}

export class Gates {
  private hasLineDebugger = false;

  constructor(
    private readonly parts: RunParts,
    private readonly run: GatedRun,
  ) {}

  /** To be called in a transaction. It gives what announces the step, once that is on disk. */
  notePassed(gate: Gate): () => void {
    const { loop, isNew } = this.arrive(gate) ?? {};
    if (!loop && this.parts.isObserved) return () => {};
    if (!loop) throw sessionErrors.runnerProtocol("a gate has no checkpoint");
    // Later steps may be written before this one is announced.
    const checkpoint = this.parts.thread.checkpoint(loop.checkpointId!);
    if (gate.halt) loop.halted = true;
    else this.parts.timing.startStep(loop, gate, NO_STOPS);
    const announceTasks = gate.halt ? undefined : this.parts.news.start(loop);
    return () => {
      if (isNew) this.run.announceCheckpoint(checkpoint);
      announceTasks?.();
    };
  }

  /** Likewise. */
  notePassedTask({ taskId, timed }: TaskGate): (() => void) | undefined {
    const live = this.parts.recorder.tasks.get(taskId);
    if (live && timed) this.parts.timing.startTimedTask(live.loop, live.task, NO_STOPS);
    return live?.task.handles ? this.parts.news.begin(live) : undefined;
  }

  async holdBeforeStep(gate: Gate): Promise<HostResult<"gate">> {
    const arrival = await this.parts.journal.write(() => this.arrive(gate));
    if (!arrival) return { untimed: [] };
    const { loop, isNew, needsApproval } = arrival;
    if (isNew) this.run.announceCheckpoint(this.parts.thread.checkpoint(loop.checkpointId!));

    if (this.parts.timing.allowsStopIn(loop)) {
      const stop = needsApproval
        ? ({ reason: "interrupt" } as const)
        : isNew || this.parts.isObserved
          ? await this.stopAt(loop, gate)
          : undefined;
      if (stop || !gate.halt || this.parts.stepper.hasLateCall) await this.hold(loop, stop, enclosingTasks(loop));
    }
    this.checkNotOver();
    if (!gate.halt) return this.startTasks(loop, gate);
    loop.halted = true;
    this.parts.stepper.review();
    return { untimed: [] };
  }

  async holdBeforeTask({ taskId, timed }: TaskGate): Promise<HostResult<"taskGate">> {
    const live = await this.parts.journal.write(() => this.parts.recorder.tasks.get(taskId));
    if (!live) return { untimed: false };
    await this.holdInStep(live);
    if (live.task.handles) this.parts.news.begin(live)();
    return { untimed: timed && this.parts.timing.startTimedTask(live.loop, live.task, this.prospectIn(live.loop)) };
  }

  async holdAtCall({ live }: HeldCall, stop: Stop): Promise<void> {
    await this.hold(live.loop, stop, [...enclosingTasks(live.loop), live]);
    this.checkNotOver();
  }

  /** For an error handler or a call of the functional API. A run that takes up the step again does not stop at the same. */
  private async holdInStep(live: LiveTask): Promise<void> {
    const { loop, task } = live;
    if (this.parts.recorder.firstStarts.has(task) && this.parts.timing.allowsStopBefore(live)) {
      const position = positionIn(this.parts.thread, pathTo(loop));
      const level = position.pop()!;
      // The step's own breakpoints have had their turn at its gate.
      const checkpoint = { ...level.checkpoint, tasks: [task], nodes: [] };
      const stop = await this.breakpointStop([...position, { ...level, checkpoint }]);
      if (stop)
        await this.hold(loop, { ...stop, task: task.handles ? undefined : task }, [...enclosingTasks(loop), live]);
    }
    this.checkNotOver();
  }

  private async hold(loop: Loop, stop: Stop | undefined, around: LiveTask[]): Promise<void> {
    if (stop || this.parts.stepper.isStopped) this.parts.timing.disturb(around.map(({ execution }) => execution));
    const since = performance.now();
    await this.parts.stepper.pass(loop, stop);
    this.parts.recorder.discount(around, performance.now() - since);
  }

  private arrive(gate: Gate): Arrival | undefined {
    const loop = this.parts.recorder.loops.get(gate.namespace);
    // A subgraph that is called with no input ends without a checkpoint.
    if (!loop || !(loop.written ?? loop.execution)) return undefined;
    const isNew = this.parts.recorder.reachGate(loop, gate) === "new";
    if (isNew && !this.parts.stepper.isStopped) this.run.moveTip(pathTo(loop));
    // LangGraph takes any resume for an approval, so after a rewind the asking is ours to do.
    const execution = loop.execution!;
    const isGuarded = execution.tasks.some(({ name }) => nodeOf(loop.shape, name)?.interruptBefore);
    const needsApproval = !isNew && !execution.approvalAsked && isGuarded && !this.parts.isObserved;
    if (needsApproval) execution.approvalAsked = true;
    return { loop, isNew, needsApproval };
  }

  private async stopAt(loop: Loop, { halt }: Gate): Promise<Stop | undefined> {
    if (halt && halt !== "end") return undefined;
    if (this.parts.director?.stopsAt(positionIn(this.parts.thread, pathTo(loop)))) return { reason: "pause" };
    const stepStop = (): Stop | undefined => (halt ? undefined : this.parts.stepper.stepStop(loop));
    if (this.parts.stepper.mode.kind === "entry") return stepStop();
    return (await this.breakpointStop(positionIn(this.parts.thread, pathTo(loop)))) ?? stepStop();
  }

  private breakpointStop(position: Position): Promise<Stop | undefined> {
    const { thread } = this.parts;
    return this.parts.breakpoints.stopAt(
      thread,
      position,
      evaluatorOf(thread, this.parts, () => this.parts.runner),
    );
  }

  private async startTasks(loop: Loop, gate: Gate): Promise<HostResult<"gate">> {
    const tasks = dueTasks(loop);
    const { kind, from } = this.parts.stepper.mode;
    const first = tasks[0] && nodeOf(loop.shape, tasks[0].name);
    const entersCode = kind === "stepIn" && from === loop.namespace && !!first?.source && !first.subgraph;
    this.hasLineDebugger = await this.parts.lines.prepare(this.parts.runner, entersCode);
    this.checkNotOver();
    this.parts.news.start(loop)();
    return {
      ...this.parts.timing.startStep(loop, gate, this.prospectIn(loop)),
      earlierCalls: Object.fromEntries(
        tasks.flatMap(({ id, earlierCalls }) => (earlierCalls ? [[id, earlierCalls]] : [])),
      ),
      enter: this.hasLineDebugger && entersCode ? tasks[0]?.id : undefined,
    };
  }

  private prospectIn(loop: Loop): Prospect {
    return prospectIn(this.parts.thread, loop, this.parts.stepper.mode, this.parts.breakpoints, this.hasLineDebugger);
  }

  private checkNotOver(): void {
    if (this.run.isOver()) throw new Error("The run was given up.");
  }
}
