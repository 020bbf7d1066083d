/** Hands each message of a runner to the run whose id it has. */
import type { HostHandlers } from "./runner-connection";

export interface RunHandler extends Partial<HostHandlers> {
  /** Its runner is being replaced. */
  replaced?(): void;
}

export class Runs {
  private lastRunId = 0;
  private readonly runs = new Map<number, RunHandler>();

  add(handler: RunHandler): { runId: number; remove(): void } {
    const runId = ++this.lastRunId;
    this.runs.set(runId, handler);
    return { runId, remove: () => void this.runs.delete(runId) };
  }

  tellReplaced(): void {
    for (const run of [...this.runs.values()]) run.replaced?.();
  }

  /** The messages of a run that was given up are dropped. */
  handlers(): HostHandlers {
    const givenUp = (): Promise<never> => Promise.reject(new Error("The run was given up."));
    const run = ({ runId }: { runId: number }): RunHandler => this.runs.get(runId) ?? {};
    return {
      report: (report) => run(report).report?.(report),
      gate: (params) => run(params).gate?.(params) ?? givenUp(),
      taskGate: (params) => run(params).taskGate?.(params) ?? givenUp(),
      getCheckpoint: (params) => run(params).getCheckpoint?.(params) ?? givenUp(),
      findReply: (params) => run(params).findReply?.(params) ?? givenUp(),
      listCheckpoints: (params) => run(params).listCheckpoints?.(params) ?? givenUp(),
    };
  }
}
