/** A thread's checkpoints as the timeline gets them, and the news of those that it has got already. */
import type { HistoryEntry } from "../../protocol/client/views";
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

export class HistoryNews {
  /** By checkpoint, the part of its entry that can change, as a client last had it. */
  private readonly told = new Map<string, string>();

  constructor(
    private readonly thread: Thread,
    private readonly shapes: () => Shapes,
    private readonly emit: Emit,
  ) {
    this.noteUnannounced();
  }

  added(record: CheckpointRecord): void {
    this.changed();
    this.told.set(record.id, this.changeable(record.id));
    this.emit({ name: "langgraph/checkpoint", body: historyEntry(this.thread, this.shapes(), record) });
  }

  /** To be called when something has been written. */
  changed(): void {
    const { thread, told } = this;
    for (const id of thread.takeChangedSteps()) {
      const record = thread.checkpoints.get(id);
      const now = record && told.has(id) ? this.changeable(id) : undefined;
      if (now === undefined || now === told.get(id)) continue;
      told.set(id, now);
      this.emit({ name: "langgraph/checkpointChanged", body: historyEntry(thread, this.shapes(), record!) });
    }
  }

  /** For the checkpoints that a client has from `langgraph/history` alone. */
  noteUnannounced(): void {
    for (const id of this.thread.checkpoints.keys()) if (!this.told.has(id)) this.told.set(id, this.changeable(id));
  }

  private changeable(id: string): string {
    return JSON.stringify([unfinishedAt(this.thread, id), this.thread.executionsOf(id).at(-1)?.findings ?? []]);
  }
}
