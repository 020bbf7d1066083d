/** Starts the runs of one open thread, and ends the application's call that they answer. */
import type { CheckpointRecord } from "../store/records";
import type { Thread } from "../store/thread";
import { beginsTurn } from "../store/turns";
import type { Call } from "./application/call";
import { returnBranch } from "./application/return-branch";
import { told } from "./events";
import { storeItemsFor } from "./long-term-store/supplied";
import type { Plan } from "./plan";
import { innermost } from "./position";
import type { RunContext, RunEnd, RunOwner } from "./run/context";
import type { RunPlan } from "./run/origins";
import { commitStart, type PlannedRun } from "./run/planned-run";
import { Run } from "./run/run";
import type { Mode } from "./run/stepper";
import type { Stop } from "./stop";
import type { Runner } from "./targets/runner-connection";
import { settingsOf } from "./turn-settings/in-force";

/** What the thread's session, which alone moves the cursor, does for its runs. */
export interface RunSteering {
  /** The run that the thread has. */
  current(): Run | undefined;
  isClosed(): boolean;
  /** The run takes the place of any other. `from` is left out for a new turn. */
  goOn(run: Run, from?: string): void;
  added(record: CheckpointRecord): void;
  recorded(): void;
  /** Queues news, which is dropped if the run is no longer the thread's by then. */
  post(run: Run, news: () => void | Promise<void>): void;
  held(run: Run, at: string, stop: Stop): void;
  ended(end: RunEnd): void;
}

export class ThreadRuns {
  /** The runner that last ran this thread, and so has its live objects. */
  private lastRunner?: Runner;
  /** The application's call that its run answers. */
  private call?: Call;

  constructor(
    private readonly thread: Thread,
    private readonly around: Omit<RunContext, "thread">,
    private readonly session: RunSteering,
  ) {}

  get hasCall(): boolean {
    return this.call !== undefined;
  }

  get hasLiveObjects(): boolean {
    return this.lastRunner !== undefined && this.lastRunner === this.around.target.liveRunner;
  }

  forgetLiveObjects(): void {
    this.lastRunner = undefined;
  }

  /** For a call that the application has begun. */
  runOf(call: Call, mode: Mode): Run {
    const { runner, plan, settings } = call;
    [this.call, this.lastRunner] = [call, runner];
    return this.newRun({ runner, mode, settings }, plan);
  }

  async start(planned: PlannedRun, commit: Plan["commit"]): Promise<void> {
    const { thread, around, session } = this;
    const { runner, from, warning } = planned;
    const { plan, start, mayTakeOver, storeNews } = await thread.write(() =>
      commitStart(thread, around.target, planned),
    );
    await commit?.();
    if (session.isClosed()) return;
    const takesOver = mayTakeOver && runner === this.lastRunner;
    this.lastRunner = runner;
    const replaces = this.call && session.current()?.id;
    const storeItems = this.call ? undefined : storeItemsFor(thread, around.target.description);
    const run = this.newRun(planned, { ...plan, replaces });
    const settings = around.settings.forRun(planned.settings, thread.id);
    // A call whose run was given up before it is replaced would run on. Any other old run has to make room first.
    if (this.call) run.start({ start, takesOver, storeItems, settings });
    session.goOn(run, "input" in from ? undefined : innermost(from.position).checkpoint.id);
    for (const text of [warning, storeNews]) if (text) around.emit(told(text));
    if (!this.call) run.start({ start, takesOver, storeItems, settings });
  }

  endCall(end: RunEnd): void {
    const { call } = this;
    this.call = undefined;
    call?.ended(end);
  }

  private newRun({ runner, mode, settings }: Omit<PlannedRun, "from">, plan: RunPlan): Run {
    const { thread, around, session } = this;
    const owner: RunOwner = {
      checkpoint: (record) => {
        if (beginsTurn(record)) around.settings.began(settingsOf(thread, thread.execution(record.id))!, settings);
        session.added(record);
      },
      recorded: () => session.recorded(),
      held: (at, stop) => session.post(run, () => session.held(run, at, stop)),
      ended: (end) =>
        session.post(run, async () => {
          if (plan.replaces !== undefined)
            await returnBranch(this.call!, end, (text) => around.emit(told(text, "important")));
          session.ended(end);
          this.endCall(end);
        }),
    };
    const run: Run = new Run({ ...around, thread }, runner, owner, plan, mode);
    return run;
  }
}
