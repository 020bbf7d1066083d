/** One call of the graph: it joins the runner's messages to the recorder and the gates. */
import type { GraphError } from "../../protocol/graph";
import type { HostParams, HostResult, Report } from "../../protocol/runner/host-methods";
import type { RunnerParams } from "../../protocol/runner/methods";
import type { CheckpointRecord, Execution, TaskRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import type { Breakpoints } from "../breakpoints";
import { CallGates } from "../calls/call-gates";
import type { Emit } from "../events";
import { evaluatorOf } from "../inspect/evaluate";
import { noteWritesIn } from "../long-term-store/in-memory";
import { hasSubgraphs } from "../position";
import type { Settings } from "../settings";
import { pathOf, Shapes } from "../shapes";
import { debuggerError, type HeldCall, type Stop } from "../stop";
import type { LineDebugging } from "../targets/line-debugging";
import type { Runner } from "../targets/runner-connection";
import type { Registration, RunHandler } from "../targets/runs";
import type { Target } from "../targets/target";
import { Differences } from "./differences";
import type { Director } from "./director";
import { FindingNews } from "./finding-news";
import { Gates } from "./gates";
import { HoldNews, holdsFor } from "./holds";
import { Journal } from "./journal";
import { busyTasks, pathTo, type Loop } from "./loop";
import type { RunPlan } from "./origins";
import { forgetAnswers, recordOutcome } from "./outcome";
import { Recorder } from "./recorder";
import { Stepper, type Mode } from "./stepper";
import { TaskNews } from "./task-news";
import { Timing } from "./timing";

/** What a run needs of the debugger around it. */
export interface RunContext {
  thread: Thread;
  target: Target;
  settings: Settings;
  breakpoints: Breakpoints;
  lines: LineDebugging;
  emit: Emit;
  director?: Director;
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
  | { how: "recorded"; error?: GraphError }
  | { how: "failed"; error: GraphError; isOwnFault?: boolean }
  | { how: "replaced" };

export class Run implements RunHandler {
  private readonly thread: Thread;
  private readonly registration: Registration;
  private readonly stepper: Stepper;
  private readonly recorder: Recorder;
  private readonly journal: Journal;
  private readonly calls: CallGates;
  private readonly news: TaskNews;
  private readonly findings: FindingNews;
  private readonly timing: Timing;
  private readonly gates: Gates;
  private readonly holds: HoldNews;
  private readonly differences: Differences;
  private isOver = false;
  private hasRunnerEnded = false;
  /** The plan's, which the loops use up. */
  private resumed = new Map<string, Execution>();
  /** The newest checkpoint that it wrote while no stop was shown. */
  private newestId?: string;

  constructor(
    private readonly context: RunContext,
    private readonly runner: Runner,
    private readonly owner: RunOwner,
    private readonly plan: RunPlan,
    mode: Mode,
  ) {
    const { thread, target } = context;
    this.thread = thread;
    this.registration = target.addRun(this, plan.observed?.runId);
    this.recorder = new Recorder(thread, target.description.shape, plan, target);
    this.journal = new Journal(
      thread,
      (failure) => this.fail(failure),
      () => this.holds.update(),
    );
    this.news = new TaskNews(this.recorder.tasks, context.emit, thread.values);
    this.findings = new FindingNews([...plan.resumed.values()], context.emit);
    this.timing = new Timing(context.emit);
    if (plan.breaksStep) this.timing.disturb([...plan.resumed.values()].filter(hasSubgraphs));
    this.differences = new Differences(context.target, context.emit);
    this.stepper = new Stepper(mode, this.recorder.loops, (loop, stop) => this.show(loop, stop));
    const { recorder, journal, stepper, news, timing } = this;
    const { breakpoints, lines } = context;
    const { shape } = target.description;
    this.calls = new CallGates({
      ...context,
      recorder,
      journal,
      timing,
      taken: plan.taken,
      evaluate: evaluatorOf(thread, context, () => runner),
      hold: (call, stop) => this.gates.holdAtCall(call, stop),
    });
    this.holds = new HoldNews(
      () => ({
        ...holdsFor(
          stepper,
          breakpoints.all,
          new Shapes(shape, thread.details),
          Boolean(context.director?.holdsEverywhere) ||
            lines.isWantedIn(runner) ||
            (journal.isHeldUp && !plan.observed),
        ),
        ...this.calls.holds,
      }),
      (holds) => runner.request("hold", { runId: this.registration.runId, holds }),
    );
    this.gates = new Gates(
      { ...context, runner, recorder, journal, stepper, news, timing, isObserved: plan.observed !== undefined },
      {
        isOver: () => this.isOver,
        moveTip: (tip) => this.moveTip(tip),
        announceCheckpoint: (record) => this.announceCheckpoint(record),
      },
    );
  }

  start(params: Omit<RunnerParams<"run">, "runId" | "holds" | "resumes" | "replaces">): void {
    const { askedAnew = [], resumed, replaces } = this.plan;
    this.timing.noteAskedAnew(askedAnew);
    this.resumed = new Map(resumed);
    const orders = { holds: this.holds.first(), resumes: [...resumed.keys()], replaces };
    this.runner
      .request("run", { ...params, ...orders, runId: this.id })
      .finally(() => (this.hasRunnerEnded = true))
      // A task may fail while the user looks at another. That shows when they go on, or their Continue would retry it.
      .then((result) => (result.isCancelled ? result : this.stepper.released().then(() => result)))
      .catch((failure: unknown) => ({ error: debuggerError(failure) }))
      .then(({ error }) => this.end(error))
      .catch((failure: unknown) => this.fail(failure));
  }

  /** In place of `start`, for a call that an application has begun. */
  observe(): void {
    const { prepare, mayHold } = this.plan.observed!;
    this.journal.add(async () => {
      await prepare();
      this.resumed = new Map(this.plan.resumed);
      return () => {};
    });
    if (mayHold) void this.holds.update();
    else this.holds.first();
  }

  callEnded(error: GraphError | undefined): void {
    if (!this.plan.observed || this.hasRunnerEnded) return;
    this.hasRunnerEnded = true;
    this.end(error).catch((failure: unknown) => this.fail(failure));
  }

  callLost(cause: Error): void {
    void this.flush().then(() => this.fail(cause));
  }

  get id(): number {
    return this.registration.runId;
  }

  get mode(): Mode {
    return this.stepper.mode;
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
    const calling = new Set(this.stepper.heldCalls.flatMap(({ live: { task } }) => [task.id, task.callerId]));
    return this.isOver
      ? []
      : busyTasks([...this.recorder.loops.values()]).flatMap(({ loop, task }) =>
          this.isRunning(task) && !calling.has(task.id) ? pathOf(loop.graphPath, task.name) : [],
        );
  }

  get heldCall(): HeldCall | undefined {
    return this.stepper.shownCall;
  }

  get waitingCalls(): number {
    return this.stepper.heldCalls.filter((call) => call !== this.heldCall).length;
  }

  release(checkpointId: string | undefined, mode: Mode): void {
    this.newestId = undefined;
    this.stepper.release(this.stepper.heldAt(checkpointId)!, mode);
    void this.holds.update();
  }

  pause(): void {
    this.stepper.pause();
  }

  /** After a pause or a change of breakpoints. Once it resolves, each step that began without them has been announced. */
  async updateHolds(): Promise<void> {
    if (!this.isOver) await this.holds.update();
    await this.flush();
  }

  get hasUnwritten(): boolean {
    return this.journal.hasWaiting;
  }

  /** Writes the steps that have been reported. */
  flush(): Promise<void> {
    return this.journal.flush();
  }

  /** As `giveUp`, but the steps that have been reported are kept. */
  async close(): Promise<void> {
    const written = this.isOver ? undefined : this.journal.closeAfterWriting();
    this.giveUp();
    await written;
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
    if (!this.hasRunnerEnded)
      this.runner.request("abort", { runId: this.id }).catch(() => {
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
      const announceTasks = this.news.reported(report);
      const { gate, taskGate } = report;
      const announceStart = gate ? this.gates.notePassed(gate) : taskGate && this.gates.notePassedTask(taskGate);
      return () => {
        if (!this.plan.observed) this.differences.reported(report);
        noteWritesIn(report, this.context.target.description);
        this.plan.taken?.reported(report);
        announceTasks();
        this.announceFaults(report);
        announceStart?.();
        this.owner.recorded();
        this.stepper.review();
      };
    });
  }

  getCheckpoint(params: HostParams<"getCheckpoint">): Promise<HostResult<"getCheckpoint">> {
    return this.journal.write(() => this.recorder.origins.get(params));
  }

  listCheckpoints(params: HostParams<"listCheckpoints">): Promise<HostResult<"listCheckpoints">> {
    return this.journal.write(() => this.recorder.origins.list(params));
  }

  callGate({ gate }: HostParams<"callGate">): Promise<HostResult<"callGate">> {
    return this.answered(this.calls.verdictOn(gate));
  }

  readStore({ read }: HostParams<"readStore">): Promise<HostResult<"readStore">> {
    return this.journal.write(() => this.context.director!.readStore(read, this.recorder.tasks.get(read.taskId ?? "")));
  }

  gate({ gate }: HostParams<"gate">): Promise<HostResult<"gate">> {
    return this.answered(this.gates.holdBeforeStep(gate));
  }

  taskGate({ gate }: HostParams<"taskGate">): Promise<HostResult<"taskGate">> {
    return this.answered(this.gates.holdBeforeTask(gate));
  }

  /** A failure is told to the user directly: inside a subgraph, the graph's own code could catch it. */
  private async answered<Answer>(waiting: Promise<Answer>): Promise<Answer> {
    try {
      const answer = await waiting;
      // A resumed run may be back in the loop that it steps from, and a line debugger may have come or gone.
      void this.holds.update();
      return answer;
    } catch (failure) {
      this.fail(failure);
      throw failure;
    }
  }

  private announceCheckpoint(record: CheckpointRecord): void {
    if (!this.stepper.isStopped) this.newestId = record.id;
    this.owner.checkpoint(record);
    this.context.director?.checkpoint(record);
    this.findings.tell(record.id, record.findings);
  }

  private announceFaults(report: Report): void {
    this.findings.reported(report, this.recorder.tasks);
    for (const event of report.events) {
      const failed =
        event.kind === "taskFinished" && event.status === "failed" && this.recorder.tasks.get(event.taskId);
      if (failed) this.timing.noteFailure(failed);
    }
  }

  private show(loop: Loop, stop: Stop): void {
    // The subgraphs beside it come to a stand first. With none, a step is spared the two messages.
    const standing = this.recorder.loops.size > 1 ? this.holds.update() : Promise.resolve();
    standing
      .then(() => this.journal.write(() => this.moveTip(pathTo(loop))))
      .then(() => this.owner.held(loop.checkpointId!, stop))
      .catch((failure: unknown) => this.fail(failure));
  }

  private moveTip(tip: string[]): void {
    this.thread.setPosition({ tip, headId: this.thread.execution(tip.at(-1)!).checkpointId });
  }

  private async end(error?: GraphError): Promise<void> {
    const { thread, plan, resumed } = this;
    // The runner died while the run stood still. No step has failed, and an edit may have moved the tip since.
    if (error && this.stepper.isStopped) return this.finish({ how: "failed", error });
    const isRecorded = await this.journal.write(() => {
      const root = this.recorder.loops.get("")?.execution ?? resumed.get("");
      if (!error) forgetAnswers(thread, [...resumed.values()]);
      if (!root) return false;
      const tip = recordOutcome(thread, root, error);
      this.moveTip(tip);
      if (plan.observed || plan.replaces !== undefined) thread.setDetails({ applicationTip: tip });
      return true;
    });
    if (error && !this.isOver) this.timing.noteCutShort([...this.recorder.loops.values()]);
    this.finish(error && !isRecorded ? { how: "failed", error } : { how: "recorded", error });
  }

  private finish(end: RunEnd): void {
    if (this.isOver) return;
    this.giveUp();
    this.owner.ended(end);
  }

  private fail(failure: unknown): void {
    this.finish({ how: "failed", error: debuggerError(failure), isOwnFault: true });
  }
}
