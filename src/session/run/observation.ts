/** Makes the checkpoints of an application's own call like those of a run that the host has started. */
import type { EventOf } from "../../protocol/runner/events";
import type { Hash, Json } from "../../protocol/values";
import type { TaskRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { isObject } from "../../values/forms";
import { previewOfInput } from "../input";
import { unedited } from "../position";
import { withCountedVersions, type VersionCounts } from "./channel-versions";
import { newId } from "./executions";
import type { Loop } from "./loop";

type Written = EventOf<"checkpoint">;

export class Observation {
  private readonly counts = new WeakMap<Loop, VersionCounts>();
  /** The ids of the checkpoints that another process's call had gone on from before they were reported. */
  private readonly standIns = new Map<string, string>();

  constructor(private readonly thread: Thread) {}

  withCountedVersions(loop: Loop, event: Written): Written {
    if (!this.counts.has(loop)) this.counts.set(loop, new Map());
    return { ...event, checkpoint: withCountedVersions(event.checkpoint, this.counts.get(loop)) };
  }

  /** The host has not seen it before. A resumed conversation stands for an input that was not recorded. */
  noteInput(input: Hash | undefined): void {
    const { thread } = this;
    if (input !== undefined && !thread.preview) thread.setPreview(previewOfInput(thread.values.shown(input)));
  }

  idOnRecord(checkpointId: string): string {
    return this.standIns.get(checkpointId) ?? checkpointId;
  }

  /** Nothing for the one that the loop goes on from, if that is on record. */
  toRecord(loop: Loop, event: Written): Written | undefined {
    const { thread } = this;
    const { loadedId, checkpoint, metadata } = event;
    if (loadedId === undefined) {
      if (thread.checkpoints.has(checkpoint.id)) this.standIns.set(checkpoint.id, newId());
      return { ...event, checkpoint: { ...checkpoint, id: this.idOnRecord(checkpoint.id) } };
    }
    if (loop.execution && unedited(thread, thread.checkpoint(loop.execution.checkpointId)).id === loadedId)
      return undefined;
    // The call's `Command` has changed it, as an edit would.
    if (thread.checkpoints.has(loadedId)) return { ...event, metadata: { ...metadata, source: "update" } };
    // It was written while nothing recorded, and the thread goes on from there.
    return { ...event, checkpoint: { ...checkpoint, id: loadedId }, metadata: { ...metadata, source: "input" } };
  }
}

/** For a call that resumes a checkpoint which it has changed, or which is not on record. Its questions are unknown. */
export function withAnswers(tasks: TaskRecord[], answer: Json | undefined): void {
  const byId = isObject(answer) ? Object.entries(answer).filter(([id]) => /^[\da-f]{32}$/.test(id)) : [];
  const given = byId.length > 0 ? byId.map(([, each]) => each) : answer === undefined ? [] : [answer];
  if (given.length === tasks.length) tasks.forEach((task, at) => (task.answered = [given[at]!]));
}
