/** A thread's checkpoints as the timeline gets them, and the news of those that it has got already. */
import type { HistoryEntry } from "../../protocol/client/history";
import type { CheckpointRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import type { Emit } from "../events";
import { pathOf, type Shapes } from "../shapes";
import { findingsAt } from "./state";
import { storyOf, unfinishedAt } from "./story/story";

export function historyEntry(thread: Thread, shapes: Shapes, record: CheckpointRecord): HistoryEntry {
  const {
    seedId,
    routed,
    basis,
    restores,
    changedSettings,
    graphName,
    box,
    outer,
    state,
    tasks,
    via,
    halt,
    stateless,
    ...shared
  } = record;
  return {
    ...shared,
    outerId: outer?.checkpointId,
    graphPath: pathOf(record.graphPath),
    next: tasks.map(({ name }) => name),
    findings: findingsAt(record, thread.lastExecutionOf(record.id)),
    story: storyOf(thread, shapes, record),
  };
}

/** `mark` changes whenever a run gets further, fails or asks. */
export function progressOf(thread: Thread): { headId?: string; mark: string } {
  const { headId, tip = [] } = thread.position;
  const steps = tip.map((id) => thread.execution(id));
  const outcomes = steps.map(({ error, approvalAsked, tasks }) => [
    error,
    approvalAsked,
    tasks.map(({ status }) => status),
  ]);
  return { headId, mark: JSON.stringify([headId, tip, thread.checkpoints.size, outcomes]) };
}

/** A step of more tasks is told of again only when the run stands still, and not as each of them fails or asks. */
const WIDE_STEP = 32;

export class HistoryNews {
  /** By checkpoint, the part of its entry that can change, as a client last had it. */
  private readonly told = new Map<string, string>();
  private readonly postponed = new Set<string>();

  constructor(
    private readonly thread: Thread,
    private readonly shapes: () => Shapes,
    private readonly emit: Emit,
  ) {
    this.noteUnannounced();
  }

  added(record: CheckpointRecord): void {
    this.changed(record.parentId);
    this.told.set(record.id, this.changeable(record.id));
    this.emit({ name: "langgraph/checkpoint", body: historyEntry(this.thread, this.shapes(), record) });
  }

  /** To be called when something has been written. The step at `endedAt` is over. */
  changed(endedAt: string | null = null): void {
    const { thread, postponed } = this;
    for (const id of thread.takeChangedSteps()) {
      if ((thread.executionsOf(id).at(-1)?.tasks.length ?? 0) > WIDE_STEP) postponed.add(id);
      else this.tellChange(id);
    }
    if (endedAt !== null && postponed.delete(endedAt)) this.tellChange(endedAt);
  }

  /** To be called when a run starts or stands still. */
  settled(): void {
    this.changed();
    for (const id of this.postponed) this.tellChange(id);
    this.postponed.clear();
  }

  /** To be called when another process has written the thread. */
  caughtUp(): void {
    for (const record of this.thread.checkpoints.values()) {
      if (this.told.has(record.id)) this.tellChange(record.id);
      else this.added(record);
    }
  }

  /** For the checkpoints that a client has from `langgraph/history` alone. */
  noteUnannounced(): void {
    for (const id of this.thread.checkpoints.keys()) if (!this.told.has(id)) this.told.set(id, this.changeable(id));
  }

  private tellChange(id: string): void {
    const { thread, told } = this;
    const record = thread.checkpoints.get(id);
    const now = record && told.has(id) ? this.changeable(id) : undefined;
    if (now === undefined || now === told.get(id)) return;
    told.set(id, now);
    this.emit({ name: "langgraph/checkpointChanged", body: historyEntry(thread, this.shapes(), record!) });
  }

  private changeable(id: string): string {
    return JSON.stringify([unfinishedAt(this.thread, id), this.thread.executionsOf(id).at(-1)?.findings ?? []]);
  }
}
