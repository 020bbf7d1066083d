/** Tells the client of each mistake that a run finds, once however often the run makes it. */
import { mistakeOf } from "../../protocol/client/findings";
import type { Report } from "../../protocol/runner/host-methods";
import type { CheckpointRecord, Execution } from "../../store/records";
import type { Emit } from "../events";
import type { LiveTask } from "./loop";

export class FindingNews {
  private readonly told: Set<string>;

  /** The run before has told those of the steps that are `resumed`. */
  constructor(
    resumed: Execution[],
    private readonly emit: Emit,
  ) {
    this.told = new Set(resumed.flatMap(({ findings = [] }) => findings.map(mistakeOf)));
  }

  /** A step that fails or asks makes no checkpoint to tell of. */
  reported({ events }: Report, tasks: ReadonlyMap<string, LiveTask>): void {
    for (const event of events) {
      const taskId = event.kind === "taskFinished" ? event.taskId : event.kind === "conflict" && event.taskIds[0];
      const execution = taskId && tasks.get(taskId)?.execution;
      if (execution) this.tell(execution.checkpointId, execution.findings);
    }
  }

  tell(checkpointId: string, findings: CheckpointRecord["findings"] = []): void {
    for (const found of findings) {
      if (this.told.has(mistakeOf(found))) continue;
      this.told.add(mistakeOf(found));
      this.emit({ name: "finding", body: { ...found, checkpointId } });
    }
  }
}
