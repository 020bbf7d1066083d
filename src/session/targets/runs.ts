/** Hands each message of a runner to the run whose id it has. */
import type { GraphError } from "../../protocol/graph";
import type { HostHandlers } from "./runner-connection";

export interface RunHandler extends Partial<HostHandlers> {
  /** Its runner is being replaced. */
  replaced?(): void;
  /** It is an application's call, which has ended or whose process has. */
  callEnded?(error: GraphError | undefined): void;
  /** An application's call runs on, but its runner records it no further. */
  callLost?(cause: Error): void;
}

export interface Registration {
  runId: number;
  remove(): void;
}

export class Runs {
  private lastRunId = 0;
  private readonly runs = new Map<number, RunHandler>();

  get isEmpty(): boolean {
    return this.runs.size === 0;
  }

  add(handler: RunHandler, runId = ++this.lastRunId): Registration {
    this.runs.set(runId, handler);
    return { runId, remove: () => void this.runs.delete(runId) };
  }

  tellReplaced(): void {
    for (const run of [...this.runs.values()]) run.replaced?.();
  }

  /** Without an id, all that are under way. */
  tellEnded(error: GraphError | undefined, runId?: number): void {
    for (const run of runId === undefined ? [...this.runs.values()] : [this.runs.get(runId)]) run?.callEnded?.(error);
  }

  tellLost(runId: number, cause: Error): void {
    this.runs.get(runId)?.callLost?.(cause);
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
      callGate: (params) => run(params).callGate?.(params) ?? givenUp(),
      readStore: (params) => run(params).readStore?.(params) ?? givenUp(),
      listCheckpoints: (params) => run(params).listCheckpoints?.(params) ?? givenUp(),
    };
  }
}
