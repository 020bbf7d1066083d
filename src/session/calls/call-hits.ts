/** Finds the breakpoint that holds a call, by its name, its condition and its hit count. */
import pLimit from "p-limit";
import { hitTest, namesCall } from "../../protocol/breakpoints";
import { messageOf } from "../../protocol/errors";
import type { CallGate } from "../../protocol/runner/call-gate";
import type { Hash } from "../../protocol/values";
import type { CheckpointRecord, TaskRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { inputSeenBy } from "../breakpoint-hits";
import type { Breakpoint, Breakpoints } from "../breakpoints";
import type { Evaluate } from "../inspect/evaluate";
import { positionIn, turnBack } from "../position";
import { pathTo, type LiveTask } from "../run/loop";
import type { Stop } from "../stop";

/** One for each run. */
export class CallHits {
  private readonly counts = new WeakMap<Breakpoint, number>();
  private readonly inOrder = pLimit(1);

  constructor(
    private readonly thread: Thread,
    private readonly breakpoints: Breakpoints,
    private readonly evaluate: Evaluate,
  ) {}

  stopBefore({ callKind, name, input }: CallGate, live: LiveTask): Promise<Stop | undefined> {
    return this.inOrder(async () => {
      let stop: Stop | undefined;
      // Each has to count the call, also where an earlier one holds it.
      for (const breakpoint of this.breakpoints.all.filter(({ path }) => namesCall([path], callKind, name))) {
        const hit = { reason: breakpoint.reason, breakpointIds: [breakpoint.id] };
        try {
          if (await this.holds(breakpoint, live, input)) stop ??= hit;
        } catch (error) {
          stop ??= {
            ...hit,
            problem: `The condition of the breakpoint on ${breakpoint.path} failed: ${messageOf(error)}`,
          };
        }
      }
      return stop;
    });
  }

  private async holds(breakpoint: Breakpoint, live: LiveTask, input: Hash): Promise<boolean> {
    const checkpoint = this.thread.checkpoint(live.execution.checkpointId);
    if (!(await this.meets(breakpoint, checkpoint, live.task, input))) return false;
    if (!breakpoint.hitCondition?.trim()) return true;
    const count = (this.counts.get(breakpoint) ?? (await this.hitsOnRecord(breakpoint, live))) + 1;
    this.counts.set(breakpoint, count);
    return hitTest(breakpoint.hitCondition)?.(count) ?? false;
  }

  private async meets(
    { condition }: Breakpoint,
    at: CheckpointRecord,
    task: TaskRecord,
    input: Hash,
  ): Promise<boolean> {
    return !condition?.trim() || (await this.evaluate(condition, at, inputSeenBy(this.thread, task), input)).truthy;
  }

  /** Hits count along the turn's branch, so they are the same after a rewind. */
  private async hitsOnRecord(breakpoint: Breakpoint, { loop }: LiveTask): Promise<number> {
    const { thread } = this;
    const made = [...turnBack(thread, positionIn(thread, pathTo(loop)))].flatMap(({ checkpoint, execution }) =>
      (execution?.tasks ?? []).flatMap((task) => (task.calls ?? []).map((id) => ({ checkpoint, task, id }))),
    );
    let hits = 0;
    for (const { checkpoint, task, id } of made) {
      const call = thread.calls.get(id);
      if (!call || call.again || !namesCall([breakpoint.path], call.callKind, call.name)) continue;
      if (await this.meets(breakpoint, checkpoint, task, call.originalInput ?? call.input).catch(() => false)) hits++;
    }
    return hits;
  }
}
