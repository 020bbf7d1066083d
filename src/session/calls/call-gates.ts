/** Gives the verdict on each call that a run asks about: the user's where it stops, else the record's, else to go on. */
import { randomUUID } from "node:crypto";
import type { CallGate, CallVerdict } from "../../protocol/runner/call-gate";
import type { Holds } from "../../protocol/runner/methods";
import { isCallName } from "../../protocol/breakpoints";
import type { Thread } from "../../store/thread";
import type { Breakpoints } from "../breakpoints";
import { told, type Emit } from "../events";
import type { Evaluate } from "../inspect/evaluate";
import type { Director } from "../run/director";
import type { Journal } from "../run/journal";
import type { LiveTask } from "../run/loop";
import type { Recorder } from "../run/recorder";
import type { Timing } from "../run/timing";
import type { Settings } from "../settings";
import type { HeldCall, Stop } from "../stop";
import type { Target } from "../targets/target";
import type { TakenReply } from "../tries/taken-reply";
import { CallHits } from "./call-hits";
import { slotOf } from "./replies";
import { Reuse } from "./reuse";

interface RunParts {
  thread: Thread;
  target: Target;
  settings: Settings;
  breakpoints: Breakpoints;
  emit: Emit;
  recorder: Recorder;
  journal: Journal;
  timing: Timing;
  evaluate: Evaluate;
  taken?: TakenReply;
  director?: Director;
  /** Resolves when the user lets it go on, and rejects if the run is given up. */
  hold(call: HeldCall, stop: Stop): Promise<void>;
}

const isCancelled = ({ task }: LiveTask): boolean => task.status === "cancelled";

export class CallGates {
  private readonly reuse: Reuse;
  private readonly hits: CallHits;
  private readonly failures = new Map<string, number>();

  constructor(private readonly parts: RunParts) {
    const { thread, target, settings, breakpoints, evaluate } = parts;
    this.reuse = new Reuse(thread, target, settings);
    this.hits = new CallHits(thread, breakpoints, evaluate);
  }

  get holds(): Pick<Holds, "calls" | "failedCalls" | "anyTimeout"> {
    const { breakpoints } = this.parts;
    return {
      calls: [
        ...breakpoints.all.map(({ path }) => path).filter(isCallName),
        ...this.reuse.calls,
        ...(this.parts.taken?.calls ?? []),
        ...(this.parts.director?.calls ?? []),
      ],
      failedCalls: breakpoints.stopsAtFailedCalls,
      anyTimeout: breakpoints.anyAtCalls,
    };
  }

  async verdictOn(gate: CallGate): Promise<CallVerdict> {
    const { thread, journal, recorder } = this.parts;
    const live = await journal.write(() => recorder.tasks.get(gate.taskId));
    if (this.parts.director?.calls.length) return this.parts.director.verdictOn(gate, live);
    const taken = live && this.parts.taken?.verdictOn(gate, slotOf(thread, live));
    if (taken) return taken;
    const verdict = (live && (await this.usersVerdict(gate, live))) ?? { blobs: {} };
    if (gate.error || verdict.output !== undefined || verdict.error !== undefined) return verdict;
    return this.reuse.completed(gate, verdict, live && slotOf(thread, live));
  }

  private countFailure({ taskId, name, toolCallId, input, originalInput = input }: CallGate): number {
    const key = JSON.stringify([taskId, name, toolCallId, originalInput]);
    const count = (this.failures.get(key) ?? 0) + 1;
    this.failures.set(key, count);
    return count;
  }

  private async usersVerdict(gate: CallGate, live: LiveTask): Promise<CallVerdict | undefined> {
    const { breakpoints, timing, emit } = this.parts;
    const { error } = gate;
    const failed = breakpoints.stopsAtFailedCalls ? ({ reason: "exception", error } as const) : undefined;
    const stop = error ? failed : await this.hits.stopBefore(gate, live);
    // What a task leaves running after its end is no part of the run.
    if (!stop || live.task.status !== "pending") return undefined;
    if (!timing.allowsStopInside(live)) {
      emit(told(`The call of ${gate.name} is not held, as a timeout around it was running already.`));
      return undefined;
    }
    const failures = error && this.countFailure(gate);
    const call: HeldCall = { id: randomUUID(), gate, live, failures, isOnRecord: () => !error && this.reuse.has(gate) };
    await this.parts.hold(call, { ...stop, call });
    if (call.verdict || error || !isCancelled(live)) return call.verdict;
    // It may never have been shown.
    return { error: "The call was not made, as its task was cancelled.", blobs: {} };
  }
}
