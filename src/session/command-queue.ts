/** Takes commands one at a time, and keeps a command's events back until its caller has had the answer. */
import { setImmediate as nextTurn } from "node:timers/promises";
import pLimit from "p-limit";
import type { DebuggerEvent, Emit } from "./events";

/** The command at work may be waiting for the answer to a question. */
const NEVER_HELD = ["output", "transfer", "langgraph/prompt", "langgraph/promptWithdrawn"];

export class CommandQueue {
  private readonly oneAtATime = pLimit(1);
  private heldBack?: DebuggerEvent[];
  private runsBegun = 0;
  private isFailureTold = false;
  /** What the sender of the command at work can have heard of. */
  private heard = { runs: 0, ofFailedLoad: false };

  constructor(private readonly listener: Emit) {}

  get isBusy(): boolean {
    return this.oneAtATime.activeCount + this.oneAtATime.pendingCount > 0;
  }

  /** The command at work was given before its sender could hear of the last run, so it is not meant for that run's stop. */
  get predatesRun(): boolean {
    return this.heard.runs < this.runsBegun;
  }

  get knowsOfFailedLoad(): boolean {
    return this.heard.ofFailedLoad;
  }

  add<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const heard = { runs: this.runsBegun, ofFailedLoad: this.isFailureTold };
    return new Promise((resolve, reject) => {
      void this.oneAtATime(async () => {
        this.heard = heard;
        const events: DebuggerEvent[] = (this.heldBack = []);
        await Promise.resolve().then(work).then(resolve, reject);
        await nextTurn();
        this.heldBack = undefined;
        for (const event of events) this.deliver(event);
      });
    });
  }

  /** A slow load shows by its output and its status, so these do not wait for the command that needs it. */
  readonly emit: Emit = (event) => {
    if (event.name === "continued") this.runsBegun++;
    const isLoading = event.name === "langgraph/status" && event.body.code === "loading" && !this.heldBack?.length;
    if (this.heldBack && !NEVER_HELD.includes(event.name) && !isLoading) this.heldBack.push(event);
    else this.deliver(event);
  };

  private deliver(event: DebuggerEvent): void {
    if (event.name === "langgraph/status") this.isFailureTold = event.body.reloadError !== undefined;
    this.listener(event);
  }
}
