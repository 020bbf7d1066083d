/** One call of the graph: it joins the runner's messages to the recorder, the breakpoints and the stepper. */
import type { GraphError } from "../../protocol/graph";
import type { HostParams, HostResult, Report, RunnerParams } from "../../protocol/runner/methods";
import type { CheckpointRecord, TaskRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import type { Breakpoints } from "../breakpoints";
import { Replies, slotOf } from "../calls/replies";
import { sessionErrors } from "../errors";
import type { Emit } from "../events";
import { evaluatorOf } from "../inspect/evaluate";
import { hasSubgraphs, positionIn, type Position } from "../position";
import { nodeOf, pathOf } from "../shapes";
import { debuggerError, type Stop } from "../stop";
import type { LineDebugging } from "../targets/line-debugging";
import type { RunnerConnection } from "../targets/runner-connection";
import type { RunHandler, Target } from "../targets/target";
import { Differences } from "./differences";
import { Journal } from "./journal";
import { busyTasks, dueTasks, enclosingTasks, pathTo, type LiveTask, type Loop } from "./loop";
import type { RunPlan } from "./origins";
import { forgetAnswers, recordOutcome } from "./outcome";
import { Recorder } from "./recorder";
import { Stepper, type Mode } from "./stepper";
import { TaskNews } from "./task-news";
import { NO_STOPS, prospectIn, Timing, type Prospect } from "./timing";

/** What a run needs of the debugger around it. */
export interface RunContext {
  thread: Thread;
  target: Target;
  breakpoints: Breakpoints;
  lines: LineDebugging;
  emit: Emit;
}

/** A run tells its thread's session these, and never moves the cursor itself. */
export interface RunOwner {
  /** The checkpoint is on disk. */
  checkpoint(record: CheckpointRecord): void;
  /** Something was written, which may have added to the diagram. */
  recorded(): void;
  held(checkpointId: string, stop: Stop): void;
  ended(end: RunEnd): void;
}

/**
 * `recorded`: the thread's position says how it ended. `failed`: with an error that is on no record. `replaced`: its
 * runner gave way to another.
 */
export type RunEnd =
  { how: "recorded"; error?: GraphError } | { how: "failed"; error: GraphError } | { how: "replaced" };

interface Arrival {
  loop: Loop;
  isNew: boolean;
  needsApproval: boolean;
}

/** In a long run that nothing would stop, the runner goes on while its steps are written, by at most this much. */
const RUN_AHEAD_MS = 20;
const LONG_RUN_GATES = 30;

export class Run implements RunHandler {
  private readonly thread: Thread;
  private readonly registration: ReturnType<Target["addRun"]>;
  private readonly stepper: Stepper;
  private readonly recorder: Recorder;
  private readonly journal: Journal;
  private readonly replies: Replies;
  private readonly news: TaskNews;
  private readonly timing: Timing;
  private hasLineDebugger = false;
  private readonly differences: Differences;
  /** In a row, at which no step or breakpoint could have stopped the run. */
  private openGates = 0;
  private isOver = false;
  /** The newest checkpoint that it wrote while no stop was shown. */
  private newestId?: string;

  constructor(
    private readonly context: RunContext,
    private readonly runner: RunnerConnection,
    private readonly owner: RunOwner,
    private readonly plan: RunPlan,
    mode: Mode,
  ) {
    const { thread, target } = context;
    this.thread = thread;
    this.registration = target.addRun(this);
    this.recorder = new Recorder(thread, target.description.shape, plan);
    this.journal = new Journal(thread, (failure) => this.fail(failure));
    this.replies = new Replies(thread, target.secrets);
    this.news = new TaskNews(this.recorder.tasks, context.emit);
    this.timing = new Timing(context.emit);
    if (plan.breaksStep) this.timing.disturb([...plan.resumed.values()].filter(hasSubgraphs));
    this.differences = new Differences(context.target, context.emit);
    this.stepper = new Stepper(mode, this.recorder.loops, (loop, stop) => this.show(loop, stop));
  }

  start(params: Omit<RunnerParams<"run">, "runId">): void {
    const resumedRoot = this.plan.resumed.get("");
    const resumed = [...this.plan.resumed.values()];
    const end = async (error?: GraphError): Promise<void> => {
      // The runner died while the run stood still. No step has failed, and an edit may have moved the tip since.
      if (error && this.stepper.isStopped) return this.finish({ how: "failed", error });
      const isRecorded = await this.journal.write(() => {
        const root = this.recorder.loops.get("")?.execution ?? resumedRoot;
        if (!error) forgetAnswers(this.thread, resumed);
        if (root) this.moveTip(recordOutcome(this.thread, root, error));
        return root !== undefined;
      });
      this.finish(error && !isRecorded ? { how: "failed", error } : { how: "recorded", error });
    };
    this.runner
      .request("run", { ...params, runId: this.registration.runId })
      // A task may fail while the user looks at another. That shows when they go on, or their Continue would retry it.
      .then((result) => this.stepper.released().then(() => result))
      .catch((failure: unknown) => ({ error: debuggerError(failure) }))
      .then(({ error }) => end(error))
      .catch((failure: unknown) => this.fail(failure));
  }

  /** Where it has got to since it was started or last released. */
  get reachedId(): string | undefined {
    return this.newestId;
  }

  /** The executions that lead to a gate at which it waits. */
  heldAt(checkpointId: string | undefined): string[] | undefined {
    const loop = this.runner.isOpen ? this.stepper.heldAt(checkpointId) : undefined;
    return loop && pathTo(loop);
  }

  /** The paths of the nodes that are at work beside its stops. Giving the run up would cut them short. */
  get busyNodes(): string[] {
    return this.isOver
      ? []
      : busyTasks([...this.recorder.loops.values()]).flatMap(({ loop, task }) =>
          this.isRunning(task) ? pathOf(loop.graphPath, task.name) : [],
        );
  }

  release(checkpointId: string | undefined, mode: Mode): void {
    this.newestId = undefined;
    this.stepper.release(this.stepper.heldAt(checkpointId)!, mode);
  }

  pause(): void {
    this.stepper.pause();
  }

  /** After a line debugger's Continue the graph runs on too, and after its step it stops once the node has ended. */
  followLineDebugger(move: "continued" | "stepped"): void {
    this.timing.disturb([...this.recorder.loops.values()].flatMap(({ execution }) => execution ?? []));
    if (move === "continued") this.stepper.mode = { kind: "continue", from: "" };
    else if (this.stepper.mode.kind === "continue") this.stepper.mode = { kind: "next", from: "" };
  }

  replaced(): void {
    this.finish({ how: "replaced" });
  }

  /** Whatever the runner still sends is dropped. */
  giveUp(): void {
    if (this.isOver) return;
    this.isOver = true;
    this.journal.close();
    this.registration.remove();
    this.runner.request("abort", { runId: this.registration.runId }).catch(() => {
      // The runner has ended, and the run with it.
    });
    this.stepper.dispose();
  }

  isRunning(task: TaskRecord): boolean {
    return !this.isOver && this.news.isRunning(task);
  }

  report(report: Report): void {
    this.journal.add(async () => {
      await this.recorder.record(report);
      return () => this.announce(report);
    });
  }

  getCheckpoint(params: HostParams<"getCheckpoint">): Promise<HostResult<"getCheckpoint">> {
    return this.journal.write(() => this.recorder.origins.get(params));
  }

  listCheckpoints(params: HostParams<"listCheckpoints">): Promise<HostResult<"listCheckpoints">> {
    return this.journal.write(() => this.recorder.origins.list(params));
  }

  findReply(params: HostParams<"findReply">): Promise<HostResult<"findReply">> {
    return this.journal.write(() => {
      const live = this.recorder.tasks.get(params.taskId);
      return this.replies.find(params, live && slotOf(this.thread, live));
    });
  }

  async gate(params: HostParams<"gate">): Promise<HostResult<"gate">> {
    try {
      const answer = params.passed ? this.notePassage(params) : await this.holdAtGate(params);
      const { breakpoints, lines } = this.context;
      const mayStop = this.stepper.mode.kind !== "continue" || breakpoints.all.length > 0 || lines.isWanted;
      this.openGates = mayStop ? 0 : this.openGates + 1;
      return this.openGates > LONG_RUN_GATES ? { ...answer, passFor: RUN_AHEAD_MS } : answer;
    } catch (failure) {
      // Told to the user directly: inside a subgraph, the graph's own code could catch it.
      this.fail(failure);
      throw failure;
    }
  }

  async taskGate({ taskId, timed }: HostParams<"taskGate">): Promise<HostResult<"taskGate">> {
    try {
      const live = await this.journal.write(() => this.recorder.tasks.get(taskId));
      if (!live) return { untimed: false };
      if (live.task.handles) await this.holdAtHandler(live);
      return { untimed: timed && this.timing.startTimedTask(live.loop, live.task, this.prospectIn(live.loop)) };
    } catch (failure) {
      this.fail(failure);
      throw failure;
    }
  }

  /** A run that takes up the step again does not stop at the same handler. */
  private async holdAtHandler(live: LiveTask): Promise<void> {
    const { loop, task } = live;
    if (this.recorder.firstStarts.has(task) && this.timing.allowsStopBefore(live)) {
      const position = positionIn(this.thread, pathTo(loop));
      const level = position.pop()!;
      // The step's own breakpoints have had their turn at its gate.
      const checkpoint = { ...level.checkpoint, tasks: [task], nodes: [] };
      const stop = await this.breakpointStop([...position, { ...level, checkpoint }]);
      if (stop) {
        await this.hold(loop, stop, [...enclosingTasks(loop), live]);
      }
    }
    if (this.isOver) throw new Error("The run was given up.");
    this.news.begin(live);
  }

  private async hold(loop: Loop, stop: Stop | undefined, around: LiveTask[]): Promise<void> {
    if (stop || this.stepper.isStopped) this.timing.disturb(around.map(({ execution }) => execution));
    const since = performance.now();
    await this.stepper.pass(loop, stop);
    this.recorder.discount(around, performance.now() - since);
  }

  private notePassage(params: HostParams<"gate">): HostResult<"gate"> {
    this.journal.add(() => {
      const loop = this.arrive(params)?.loop;
      if (!loop) throw sessionErrors.runnerProtocol("a gate has no checkpoint");
      // Later steps may be written before this one is announced.
      const checkpoint = this.thread.checkpoint(loop.checkpointId!);
      this.timing.startStep(loop, params, NO_STOPS);
      const announceTasks = this.news.start(loop);
      return () => {
        this.announceCheckpoint(checkpoint);
        announceTasks();
      };
    });
    return { untimed: [] };
  }

  private async holdAtGate(params: HostParams<"gate">): Promise<HostResult<"gate">> {
    const arrival = await this.journal.write(() => this.arrive(params));
    if (!arrival) return { untimed: [] };
    const { loop, isNew, needsApproval } = arrival;
    if (isNew) this.announceCheckpoint(this.thread.checkpoint(loop.checkpointId!));

    if (this.timing.allowsStopIn(loop)) {
      const stop = needsApproval
        ? ({ reason: "interrupt" } as const)
        : isNew
          ? await this.stopAt(loop, params)
          : undefined;
      if (stop || !params.halt) await this.hold(loop, stop, enclosingTasks(loop));
    }
    if (this.isOver) throw new Error("The run was given up.");
    if (!params.halt) return this.startTasks(loop, params);
    loop.halted = true;
    this.stepper.review();
    return { untimed: [] };
  }

  private arrive(params: HostParams<"gate">): Arrival | undefined {
    const loop = this.recorder.loops.get(params.namespace);
    // A subgraph that is called with no input ends without a checkpoint.
    if (!loop || !(loop.written ?? loop.execution)) return undefined;
    const isNew = this.recorder.reachGate(loop, params) === "new";
    if (isNew && !this.stepper.isStopped) this.moveTip(pathTo(loop));
    // LangGraph takes any resume for an approval, so after a rewind the asking is ours to do.
    const execution = loop.execution!;
    const isGuarded = execution.tasks.some(({ name }) => nodeOf(loop.shape, name)?.interruptBefore);
    const needsApproval = !isNew && !execution.approvalAsked && isGuarded;
    if (needsApproval) execution.approvalAsked = true;
    return { loop, isNew, needsApproval };
  }

  private async stopAt(loop: Loop, { halt }: HostParams<"gate">): Promise<Stop | undefined> {
    if (halt && halt !== "end") return undefined;
    const stepStop = (): Stop | undefined => (halt ? undefined : this.stepper.stepStop(loop));
    if (this.stepper.mode.kind === "entry") return stepStop();
    return (await this.breakpointStop(positionIn(this.thread, pathTo(loop)))) ?? stepStop();
  }

  private breakpointStop(position: Position): Promise<Stop | undefined> {
    const { thread } = this;
    return this.context.breakpoints.stopAt(
      thread,
      position,
      evaluatorOf(thread, () => this.runner),
    );
  }

  private async startTasks(loop: Loop, gate: HostParams<"gate">): Promise<HostResult<"gate">> {
    const tasks = dueTasks(loop);
    const { kind, from } = this.stepper.mode;
    const first = tasks[0] && nodeOf(loop.shape, tasks[0].name);
    const entersCode = kind === "stepIn" && from === loop.namespace && !!first?.source && !first.subgraph;
    this.hasLineDebugger = await this.context.lines.prepare(this.runner, entersCode);
    if (this.isOver) throw new Error("The run was given up.");
    this.news.start(loop)();
    return {
      ...this.timing.startStep(loop, gate, this.prospectIn(loop)),
      earlierCalls: Object.fromEntries(
        tasks.flatMap(({ id, earlierCalls }) => (earlierCalls ? [[id, earlierCalls]] : [])),
      ),
      enter: this.hasLineDebugger && entersCode ? tasks[0]?.id : undefined,
    };
  }

  private prospectIn(loop: Loop): Prospect {
    return prospectIn(this.thread, loop, this.stepper.mode, this.context.breakpoints, this.hasLineDebugger);
  }

  private announceCheckpoint(record: CheckpointRecord): void {
    if (!this.stepper.isStopped) this.newestId = record.id;
    this.owner.checkpoint(record);
  }

  private announce(report: Report): void {
    this.differences.reported(report);
    this.news.reported(report);
    for (const event of report.events) {
      const failed =
        event.kind === "taskFinished" && event.status === "failed" && this.recorder.tasks.get(event.taskId);
      if (failed) this.timing.noteFailure(failed);
    }
    this.owner.recorded();
    this.stepper.review();
  }

  private show(loop: Loop, stop: Stop): void {
    this.journal
      .write(() => this.moveTip(pathTo(loop)))
      .then(() => this.owner.held(loop.checkpointId!, stop))
      .catch((failure: unknown) => this.fail(failure));
  }

  private moveTip(tip: string[]): void {
    this.thread.setPosition({ tip, headId: this.thread.execution(tip.at(-1)!).checkpointId });
  }

  private finish(end: RunEnd): void {
    if (this.isOver) return;
    this.giveUp();
    this.owner.ended(end);
  }

  private fail(failure: unknown): void {
    this.finish({ how: "failed", error: debuggerError(failure) });
  }
}
