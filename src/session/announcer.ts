/** Turns a change of the session into its events: the status, and at a stop the stop. */
import type { Status } from "../protocol/client/status";
import { messageOf } from "../protocol/errors";
import type { Thread } from "../store/thread";
import { told, type Emit } from "./events";
import { statusOf, stopEventOf, type StatusSources } from "./inspect/status";
import { debuggerError, type MadeStop } from "./stop";

export class Announcer {
  private lastStopId = 0;
  private drawn = { version: 0, shape: "", details: {} };
  private lastNotices = "";

  constructor(
    private readonly sources: () => StatusSources,
    private readonly emit: Emit,
  ) {}

  nextStopId(): number {
    return ++this.lastStopId;
  }

  status(): Status {
    const sources = this.sources();
    return {
      ...statusOf(sources),
      stopId: sources.stop?.id ?? this.lastStopId,
      diagramVersion: this.diagramVersion(sources),
    };
  }

  /** Never throws. Where the thread cannot be read, the client still learns that the run has stopped, and why. */
  announce(stop?: MadeStop): void {
    try {
      const status = this.status();
      const { scene, liveness } = this.sources();
      const stopped = stop && stopEventOf(scene, stop, liveness);
      if (stopped && !status.graph.key) stopped.description = status.description;
      this.emit({ name: "langgraph/status", body: status });
      if (stop) this.tellNotices(stop, status.notices.join("\n"));
      if (stopped) this.emit({ name: "stopped", body: stopped });
    } catch (cause) {
      if (!stop) return this.emit(told(messageOf(cause)));
      const failure = {
        error: stop.error ?? debuggerError(cause),
        advice: `The thread cannot be read: ${messageOf(cause)}`,
      };
      this.emit({ name: "stopped", body: { reason: "exception", cause: stop.cause, description: "Failed", failure } });
    }
  }

  /** Whether a run has added to the diagram since the last status. */
  hasOutdatedDiagram({ details }: Thread): boolean {
    return this.drawn.details !== details;
  }

  /** Says in the console what running from the cursor would do, but not again while the user scrubs. */
  private tellNotices({ cause }: MadeStop, notices: string): void {
    const isChosen = cause !== "run" && cause !== "open";
    if (isChosen && notices && notices !== this.lastNotices) this.emit(told(notices));
    this.lastNotices = isChosen ? notices : "";
  }

  private diagramVersion({ scene }: StatusSources): number {
    const { root, details } = scene.shapes;
    const shape = JSON.stringify([scene.thread.graph, root, details.subgraphs, details.edges, details.called]);
    this.drawn = { version: this.drawn.version + (shape === this.drawn.shape ? 0 : 1), shape, details };
    return this.drawn.version;
  }
}
