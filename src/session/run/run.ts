/** One call of the graph: how it starts, is steered and ends. */
import type { GraphError, GraphShape } from "../../protocol/graph";
import type { Holds, RunnerParams } from "../../protocol/runner/methods";
import type { Execution, TaskRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { hasSubgraphs } from "../position";
import { pathOf, Shapes } from "../shapes";
import { debuggerError, type HeldCall, type Stop } from "../stop";
import type { Runner } from "../targets/runner-connection";
import type { Registration, RunHandler } from "../targets/runs";
import type { RunContext, RunEnd, RunOwner } from "./context";
import { HoldNews, holdsFor } from "./holds";
import { Journal } from "./journal";
import { busyTasks, pathTo, type Loop } from "./loop";
import type { RunPlan } from "./origins";
import { forgetAnswers, recordOutcome } from "./outcome";
import { Reception } from "./reception";
import { Recorder } from "./recorder";
import { Stepper, type Mode } from "./stepper";
import { TaskNews } from "./task-news";
import { Timing } from "./timing";

export class Run {
  private readonly thread: Thread;
  private readonly registration: Registration;
  private readonly stepper: Stepper;
  private readonly recorder: Recorder;
  private readonly journal: Journal;
  private readonly news: TaskNews;
  private readonly timing: Timing;
  private readonly holds: HoldNews;
  private readonly reception: Reception;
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
    const { thread, target, emit } = context;
    this.thread = thread;
    this.recorder = new Recorder(thread, target.description.shape, plan, target);
    this.journal = new Journal(
      thread,
      (failure) => this.fail(failure),
      () => this.holds.update(),
    );
    this.news = new TaskNews(this.recorder.tasks, emit, thread.values);
    this.timing = new Timing(emit);
    if (plan.breaksStep) this.timing.disturb([...plan.resumed.values()].filter(hasSubgraphs));
    this.stepper = new Stepper(mode, this.recorder.loops, (loop, stop) => this.show(loop, stop));
    const { shape } = target.description;
    this.holds = new HoldNews(
      () => this.holdsIn(shape),
      (holds) => runner.request("hold", { runId: this.id, holds }),
    );
    const { recorder, journal, stepper, news, timing, holds } = this;
    this.reception = new Reception(
      context,
      { runner, plan, recorder, journal, stepper, news, timing, holds },
      {
        isOver: () => this.isOver,
        moveTip: (tip) => this.moveTip(tip),
        reached: (record) => {
          if (!stepper.isStopped) this.newestId = record.id;
          owner.checkpoint(record);
        },
        recorded: () => owner.recorded(),
        fail: (failure) => this.fail(failure),
      },
    );
    const handler: RunHandler = {
      ...this.reception.handlers(),
      replaced: () => this.finish({ how: "replaced" }),
      callEnded: (error) => this.callEnded(error),
      callLost: (cause) => void this.flush().then(() => this.fail(cause)),
    };
    this.registration = target.addRun(handler, plan.observed?.runId);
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

  private holdsIn(shape: GraphShape): Holds {
    const { breakpoints, lines, director } = this.context;
    const isEverywhere =
      Boolean(director?.holdsEverywhere) ||
      lines.isWantedIn(this.runner) ||
      (this.journal.isHeldUp && !this.plan.observed);
    const shapes = new Shapes(shape, this.thread.details);
    return { ...holdsFor(this.stepper, breakpoints.all, shapes, isEverywhere), ...this.reception.calls.holds };
  }

  private callEnded(error: GraphError | undefined): void {
    if (!this.plan.observed || this.hasRunnerEnded) return;
    this.hasRunnerEnded = true;
    this.end(error).catch((failure: unknown) => this.fail(failure));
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
