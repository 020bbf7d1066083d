/** One open thread: its cursor, its stop and its live run. Only the work in its mailbox changes them. */
import pLimit from "p-limit";
import type { MadeAt } from "../protocol/client/requests";
import type { StopCause } from "../protocol/client/status";
import type { Thread } from "../store/thread";
import type { Call } from "./application/call";
import { commitEdits } from "./edit/commit";
import { sessionErrors } from "./errors";
import { told } from "./events";
import { HistoryNews, progressOf } from "./inspect/history";
import type { Liveness } from "./liveness";
import type { Plan, Planner, Planning } from "./plan";
import type { RunContext, RunEnd } from "./run/context";
import { restingStop } from "./run/outcome";
import type { Run } from "./run/run";
import type { Mode } from "./run/stepper";
import { sceneOf, statelessNodeOf, type Scene } from "./scene";
import { Shapes } from "./shapes";
import { debuggerError, type MadeStop, type Stop } from "./stop";
import { ThreadRuns, type RunSteering } from "./thread-runs";
import { checkPlace, cursorIn, runIn, stopIn, type Standing, type ThreadState } from "./thread-state";
import { settingsAt } from "./turn-settings/in-force";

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
  private readonly runs: ThreadRuns;
  private lastMode?: Mode;
  private readonly mailbox = pLimit(1);
  private history?: HistoryNews;
  /** The thread as it was opened or last followed. */
  private followed: { headId?: string; mark: string };

  constructor(
    readonly thread: Thread,
    readonly around: Surroundings,
  ) {
    this.runs = new ThreadRuns(thread, around, this.steering());
    this.state = this.atHead("open");
    this.followed = progressOf(thread);
  }

  /** Nothing while the graph runs. */
  get stop(): MadeStop | undefined {
    return stopIn(this.state);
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
    return this.runs.hasCall;
  }

  /** The application waits for the run's answer. */
  get isCallOpen(): boolean {
    return this.hasCall && this.run !== undefined;
  }

  get liveness(): Liveness {
    const { lastMode, state } = this;
    const hasRunHere = this.runs.hasLiveObjects;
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
        checkPlace(this.state, thread, madeAt);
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
    const run = this.runs.runOf(call, mode);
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
    this.runs.endCall({ how: "replaced" });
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
    return runIn(this.state);
  }

  private get cursor(): string | undefined {
    return cursorIn(this.state, this.thread);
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
    if (plan.do === "run") return this.runs.start(plan.run, plan.commit);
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
        this.runs.forgetLiveObjects();
        this.news?.noteUnannounced();
        return this.enter(this.atHead(plan.stop ? "edit" : "open", plan.stop));
      case "close":
        this.transition({ is: "closed" });
        return thread.release();
    }
  }

  private steering(): RunSteering {
    return {
      current: () => this.run,
      isClosed: () => this.state.is === "closed",
      goOn: (run, from = this.cursor) => this.goOn(run, from),
      added: (record) => this.news?.added(record),
      recorded: () => {
        this.news?.changed();
        this.around.recorded();
      },
      post: (run, news) => void this.mailbox(() => (this.run === run ? news() : undefined)),
      held: (run, at, stop) => this.enter({ is: "held", run, at, cursor: at, stop: this.made(stop, "run") }),
      ended: (end) => this.afterRun(end),
    };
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
    if (state.stop.cause === "run" && !this.hasCall) this.thread.store.emptyLog(state.is === "held");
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
