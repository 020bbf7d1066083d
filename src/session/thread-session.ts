/** One open thread: its cursor, its stop and its live run. Only the work in its mailbox changes them. */
import pLimit from "p-limit";
import type { MadeAt } from "../protocol/client/requests";
import type { StopCause } from "../protocol/client/status";
import type { TurnSettings } from "../protocol/client/turns";
import type { Thread } from "../store/thread";
import { beginsTurn } from "../store/turns";
import type { Call } from "./application/call";
import { returnBranch } from "./application/return-branch";
import { commitEdits } from "./edit/commit";
import { sessionErrors } from "./errors";
import { told } from "./events";
import { HistoryNews, progressOf } from "./inspect/history";
import type { Liveness } from "./liveness";
import { storeItemsFor } from "./long-term-store/supplied";
import type { Plan, Planner, Planning } from "./plan";
import { innermost } from "./position";
import type { RunContext, RunEnd, RunOwner } from "./run/context";
import type { RunPlan } from "./run/origins";
import { restingStop } from "./run/outcome";
import { commitStart, type PlannedRun } from "./run/planned-run";
import { Run } from "./run/run";
import type { Mode } from "./run/stepper";
import { sceneOf, statelessNodeOf, type Scene } from "./scene";
import { Shapes } from "./shapes";
import { debuggerError, type MadeStop, type Stop } from "./stop";
import type { Runner } from "./targets/runner-connection";
import { settingsAt, settingsOf } from "./turn-settings/in-force";

interface Standing {
  /** Nothing on a thread with no checkpoint. */
  cursor: string | undefined;
  stop: MadeStop;
}

type ThreadState =
  | ({ is: "resting" } & Standing)
  /** The run waits at the gate of the checkpoint `at`. The cursor may look elsewhere meanwhile. */
  | ({ is: "held"; run: Run; at: string } & Standing)
  | { is: "running"; run: Run; from: string | undefined }
  | { is: "closed" };

export interface Surroundings extends Omit<RunContext, "thread"> {
  nextStopId(): number;
  knowsOfFailedLoad(): boolean;
  /** The status has changed. With a stop, the thread has just made it. */
  announce(stop?: MadeStop): void;
  /** Something was written, which may have added to the diagram. */
  recorded(): void;
  /** A client shows the thread, and so wants the news of its checkpoints. */
  isWatched(): boolean;
}

export class ThreadSession {
  private state: ThreadState;
  /** The runner that last ran this thread, and so has its live objects. */
  private lastRunner?: Runner;
  private lastMode?: Mode;
  private readonly mailbox = pLimit(1);
  private history?: HistoryNews;
  /** The application's call that its run answers. */
  private call?: Call;
  /** The thread as it was opened or last followed. */
  private followed: { headId?: string; mark: string };

  constructor(
    readonly thread: Thread,
    readonly around: Surroundings,
  ) {
    this.state = this.atHead("open");
    this.followed = progressOf(thread);
  }

  /** Nothing while the graph runs. */
  get stop(): MadeStop | undefined {
    return "stop" in this.state ? this.state.stop : undefined;
  }

  get isHeld(): boolean {
    return this.state.is === "held";
  }

  /** How its run is going, or the last one went. */
  get mode(): Mode | undefined {
    return this.run?.mode ?? this.lastMode;
  }

  /** That lasts until the call's end has been announced. */
  get hasCall(): boolean {
    return this.call !== undefined;
  }

  /** The application waits for the run's answer. */
  get isCallOpen(): boolean {
    return this.hasCall && this.run !== undefined;
  }

  get liveness(): Liveness {
    const { lastRunner, lastMode, state } = this;
    const hasRunHere = lastRunner !== undefined && lastRunner === this.around.target.liveRunner;
    if (state.is !== "held" || !state.run.heldAt(state.at))
      return { lastMode, hasRunHere, isHeld: false, busyNodes: [] };
    const { run, at } = state;
    const statelessNode = statelessNodeOf(this.scene(at));
    return {
      lastMode,
      hasRunHere,
      isHeld: run.heldAt(this.cursor) !== undefined,
      isCallOpen: this.isCallOpen,
      statelessNode,
      busyNodes: run.busyNodes,
      heldCall: run.heldCall,
      isAtCall: run.heldCall !== undefined && this.cursor === at,
      waitingCalls: run.waitingCalls,
    };
  }

  /** At the cursor, or at another checkpoint. */
  scene(checkpointId?: string): Scene {
    const { thread, run } = this;
    thread.refresh();
    const id = checkpointId ?? this.cursor;
    const scene = sceneOf(thread, this.around.target.description.shape, id, run?.heldAt(id));
    const error = id === this.cursor ? this.stop?.error : undefined;
    return { ...scene, error, isRunning: (task) => run?.isRunning(task) ?? false };
  }

  /** Plan, commit, transition, emit. Up to the end of the commit, a failure leaves all as it was. */
  command<Result = void>(madeAt: MadeAt | "anywhere", planner: Planner<Result>): Promise<Result> {
    return this.mailbox(async () => {
      const { thread } = this;
      const wasClaimed = thread.isClaimed;
      try {
        this.checkPlace(madeAt);
        await this.run?.flush();
        // What it tells of is what changes from here on.
        void this.news;
        const plan: Plan & { result?: Result } = await planner(this.planning());
        await this.carryOut(plan);
        return plan.result as Result;
      } catch (error) {
        if (!wasClaimed) thread.release();
        throw error;
      }
    });
  }

  /** Takes in what another process, such as a coding agent's, has done to a thread that this one only looks at. */
  followStore(): Promise<void> {
    return this.mailbox(() => {
      const { state, thread, followed, news } = this;
      if (state.is !== "resting" || thread.isClaimed) return;
      thread.refresh();
      this.followed = progressOf(thread);
      if (this.followed.mark === followed.mark) return;
      news?.caughtUp();
      if (state.cursor === followed.headId) this.enter(this.atHead("elsewhere"));
      else this.around.announce();
    });
  }

  /** For a new session: its run is a call that the application has begun. */
  observe(call: Call, mode: Mode): void {
    const { runner, plan, settings } = call;
    [this.call, this.lastRunner] = [call, runner];
    const run = this.newRun({ runner, mode, settings }, plan);
    this.transition({ is: "running", run, from: undefined });
    run.observe();
  }

  /** Gives the place where it rests another reason. */
  standAs(stop: Stop, cause: StopCause): void {
    if (this.state.is === "resting") this.stopAt(this.cursor, stop, cause);
  }

  /** This and the next two do not queue, or a command that waits for the runner would hold them up. */
  async pause(): Promise<void> {
    if (this.state.is === "running") this.state.run.pause();
    await this.updateHolds();
  }

  followLineDebugger(move: "continued" | "stepped"): void {
    if (this.state.is === "running") this.state.run.followLineDebugger(move);
  }

  /** To be called when the breakpoints or the line debugger have changed. It resolves when the run goes by them. */
  async updateHolds(): Promise<void> {
    await this.run?.updateHolds();
  }

  /** Nothing, unless steps have been reported and not yet written. */
  catchUp(): Promise<void> | undefined {
    return this.run?.hasUnwritten ? this.run.flush() : undefined;
  }

  /** Takes hold at once, and resolves when the work in the mailbox has noticed. */
  async close(): Promise<void> {
    const written = this.run?.close();
    this.transition({ is: "closed" });
    await written;
    this.endCall({ how: "replaced" });
    await this.mailbox(() => this.thread.release());
  }

  private get news(): HistoryNews | undefined {
    const { thread, around } = this;
    if (!around.isWatched()) return (this.history = undefined);
    return (this.history ??= new HistoryNews(
      thread,
      () => new Shapes(around.target.description.shape, thread.details),
      around.emit,
    ));
  }

  private get run(): Run | undefined {
    return "run" in this.state ? this.state.run : undefined;
  }

  /** Another process may have begun the thread, or deleted it. */
  private get cursor(): string | undefined {
    const { state, thread } = this;
    const id =
      state.is === "running" ? (state.run.reachedId ?? state.from) : "cursor" in state ? state.cursor : undefined;
    return thread.checkpoints.has(id ?? "") ? id : thread.position.headId;
  }

  private checkPlace(madeAt: MadeAt | "anywhere"): void {
    if (this.state.is === "closed") throw sessionErrors.closed();
    if (madeAt === "anywhere") return;
    const { stopId = this.stop?.id, checkpointId = this.cursor } = madeAt;
    if (stopId !== this.stop?.id || checkpointId !== this.cursor) throw sessionErrors.movedOn();
    if (this.state.is === "running") throw sessionErrors.running();
  }

  private planning(): Planning {
    const { target, settings, emit } = this.around;
    return {
      target,
      settings,
      scene: (checkpointId) => this.scene(checkpointId),
      claimedScene: (checkpointId) => (this.thread.claim(), this.scene(checkpointId)),
      liveness: () => this.liveness,
      knowsOfFailedLoad: this.around.knowsOfFailedLoad(),
      tell: (text) => emit(told(text)),
    };
  }

  private async carryOut(plan: Plan): Promise<void> {
    const { state, thread, cursor } = this;
    if (state.is === "closed") throw sessionErrors.closed();
    if (plan.do === "run") return this.startRun(plan.run, plan.commit);
    const edited = plan.do === "edit" ? await thread.write(() => commitEdits(thread, plan.edit)) : [];
    await plan.commit?.();
    switch (plan.do) {
      case "nothing":
        return;
      case "move":
        return this.stopAt(plan.to, plan.stop, "move");
      case "edit":
        for (const record of edited) this.news?.added(record);
        return this.stopAt(edited.at(-1)!.id, { reason: "goto" }, "edit");
      case "release":
        this.goOn(this.run!, cursor);
        return this.run!.release(cursor, plan.mode);
      case "reload": {
        // A failure that is on no record went with the old runner.
        const why = this.stop!.error ? restingStop(thread, this.scene().position) : this.stop!;
        const stop: MadeStop = { ...why, id: this.stop!.id, cause: "reload" };
        this.transition({ is: "resting", cursor, stop });
        return this.around.announce({ id: stop.id, cause: stop.cause, reason: "goto" });
      }
      case "reopen":
        this.lastRunner = undefined;
        this.news?.noteUnannounced();
        return this.enter(this.atHead(plan.stop ? "edit" : "open", plan.stop));
      case "close":
        this.transition({ is: "closed" });
        return thread.release();
    }
  }

  private async startRun(planned: PlannedRun, commit: Plan["commit"]): Promise<void> {
    const { thread, around } = this;
    const { runner, from, warning } = planned;
    const { plan, start, mayTakeOver, storeNews } = await thread.write(() =>
      commitStart(thread, around.target, planned),
    );
    await commit?.();
    if (this.state.is === "closed") return;
    const takesOver = mayTakeOver && runner === this.lastRunner;
    this.lastRunner = runner;
    const replaces = this.call && this.run?.id;
    const storeItems = this.call ? undefined : storeItemsFor(thread, around.target.description);
    const run = this.newRun(planned, { ...plan, replaces });
    const settings = around.settings.forRun(planned.settings, thread.id);
    // A call whose run was given up before it is replaced would run on. Any other old run has to make room first.
    if (this.call) run.start({ start, takesOver, storeItems, settings });
    this.goOn(run, "input" in from ? this.cursor : innermost(from.position).checkpoint.id);
    for (const text of [warning, storeNews]) if (text) around.emit(told(text));
    if (!this.call) run.start({ start, takesOver, storeItems, settings });
  }

  private newRun({ runner, mode, settings }: Omit<PlannedRun, "from">, plan: RunPlan): Run {
    const owner = this.ownerOf(() => run, settings, plan);
    const run: Run = new Run({ ...this.around, thread: this.thread }, runner, owner, plan, mode);
    return run;
  }

  private ownerOf(run: () => Run, settings: TurnSettings, { replaces }: RunPlan): RunOwner {
    const post = (news: () => void | Promise<void>): void =>
      void this.mailbox(() => (this.run === run() ? news() : undefined));
    return {
      checkpoint: (record) => {
        if (beginsTurn(record))
          this.around.settings.began(settingsOf(this.thread, this.thread.execution(record.id))!, settings);
        this.news?.added(record);
      },
      recorded: () => {
        this.news?.changed();
        this.around.recorded();
      },
      held: (cursor, stop) =>
        post(() => this.enter({ is: "held", run: run(), at: cursor, cursor, stop: this.made(stop, "run") })),
      ended: (end) =>
        post(async () => {
          if (replaces !== undefined)
            await returnBranch(this.call!, end, (text) => this.around.emit(told(text, "important")));
          this.afterRun(end);
          this.endCall(end);
        }),
    };
  }

  private endCall(end: RunEnd): void {
    const { call } = this;
    this.call = undefined;
    call?.ended(end);
  }

  private afterRun(end: RunEnd): void {
    const { cursor, stop } = this;
    if (end.how === "recorded") {
      this.around.settings.ended(settingsAt(sceneOf(this.thread, this.around.target.description.shape)), end.error);
      return this.enter(this.atHead("run"));
    }
    if (end.how === "failed") {
      const failed = this.made({ reason: "exception", error: end.error }, stop ? "exit" : "run");
      return this.enter({ is: "resting", cursor, stop: failed });
    }
    if (!stop) return this.enter({ is: "resting", cursor, stop: this.made({ reason: "pause" }, "reload") });
    this.transition({ is: "resting", cursor, stop });
    this.around.announce();
  }

  /** Where the thread's records say that it stands. If they cannot be read, that is the stop. */
  private atHead(cause: StopCause, given?: Stop): ThreadState & Standing {
    const { thread } = this;
    let stop: Stop;
    try {
      stop = given ?? restingStop(thread, sceneOf(thread, this.around.target.description.shape).position);
    } catch (failure) {
      if (cause === "open") throw failure;
      stop = { reason: "exception", error: debuggerError(failure) };
    }
    return { is: "resting", cursor: thread.position.headId, stop: this.made(stop, cause) };
  }

  private made(stop: Stop, cause: StopCause): MadeStop {
    return { ...stop, cause, id: this.around.nextStopId() };
  }

  /** A held run stays held. */
  private stopAt(cursor: string | undefined, stop: Stop, cause: StopCause): void {
    const standing = { cursor, stop: this.made(stop, cause) };
    this.enter(this.state.is === "held" ? { ...this.state, ...standing } : { is: "resting", ...standing });
  }

  private enter(state: ThreadState & Standing): void {
    if (!this.transition(state)) return;
    if (state.stop.cause === "run" && !this.call) this.thread.store.emptyLog(state.is === "held");
    this.around.announce(state.stop);
  }

  private goOn(run: Run, from: string | undefined): void {
    this.transition({ is: "running", run, from });
    this.around.emit({ name: "continued", body: {} });
    this.around.announce();
  }

  /** A run that the next state does not have is given up. Nothing follows `closed`. */
  private transition(next: ThreadState): boolean {
    const { run } = this;
    if (this.state.is === "closed") return false;
    if (this.state.is === "running") this.lastMode = this.state.run.mode;
    this.state = next;
    if (next.is !== "closed") this.news?.settled();
    if (run !== this.run) run?.giveUp();
    return true;
  }
}
