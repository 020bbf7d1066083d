/** Knows where the host wants a run held, and follows the run's events far enough to tell which gates those are. */
import type { RunnerEvent } from "../../../protocol/runner/events";
import type { Gate, TaskGate } from "../../../protocol/runner/host-methods";
import type { Holds } from "../../../protocol/runner/methods";
import type { Hash } from "../../../protocol/values";

interface KnownLoop {
  namespace: string;
  /** What the paths of its nodes and keys begin with. Nothing if its task is not known. */
  prefix?: string;
  /** Its newest checkpoint, until that has come to its gate. */
  written?: { id: string; channel_values: Record<string, Hash> };
  /** As nodes got it at its last gate, if it has had one. */
  state?: Record<string, Hash | null>;
  /** It is in a step that it has resumed. */
  isResumed?: boolean;
}

export class HoldList {
  private readonly loops = new Map<string, KnownLoop>();
  private readonly tasks = new Map<string, { loop: KnownLoop; name: string }>();

  constructor(public holds: Holds) {}

  hasSeen(namespace: string): boolean {
    return this.loops.has(namespace);
  }

  note(event: RunnerEvent): void {
    if (event.kind === "loop") {
      const { namespace, outerTaskId = "" } = event;
      const outer = this.tasks.get(outerTaskId);
      const prefix = outer?.loop.prefix === undefined ? undefined : `${outer.loop.prefix}${outer.name}/`;
      this.loops.set(namespace, { namespace, prefix: namespace === "" ? "" : prefix });
    } else if (event.kind === "checkpoint") {
      const loop = this.loops.get(event.namespace);
      if (loop) loop.written = event.checkpoint;
    } else if (event.kind === "taskStarted") {
      const loop = this.loops.get(event.namespace);
      if (loop) this.tasks.set(event.taskId, { loop, name: event.name });
    } else if (event.kind === "taskFinished") {
      this.tasks.delete(event.taskId);
    }
  }

  /** To be asked once for each gate. */
  holdsAt({ namespace, checkpointId, tasks, views, timed, stepTimed }: Gate): boolean {
    const loop = this.loops.get(namespace);
    if (!loop) return true;
    const { written, state: before, prefix, isResumed: wasResumed } = loop;
    const state = { ...written?.channel_values, ...views };
    Object.assign(loop, { state, written: undefined, isResumed: written?.id !== checkpointId });
    for (const { id, name } of tasks) this.tasks.set(id, { loop, name });
    // The values of a checkpoint that was resumed are not known here.
    const hasChanged = (key: string): boolean => wasResumed || state[key] !== before?.[key];
    return (
      (!before && namespace !== "" && this.holds.subgraphs) ||
      this.holdsIn(loop, tasks, Boolean(timed?.length || stepTimed)) ||
      this.holds.keys.some((path) => path.startsWith(prefix!) && hasChanged(path.slice(prefix!.length)))
    );
  }

  holdsAtTask({ taskId, timed }: TaskGate): boolean {
    const task = this.tasks.get(taskId);
    return !task || this.holdsIn(task.loop, [task], timed);
  }

  namesTask(taskId: string): boolean {
    const task = this.tasks.get(taskId);
    return !!task && this.holds.nodes.includes(`${task.loop.prefix}${task.name}`);
  }

  private holdsIn({ namespace, prefix, isResumed }: KnownLoop, tasks: { name: string }[], isTimed: boolean): boolean {
    const { everywhere, namespaces, nodes, timeouts, anyTimeout } = this.holds;
    if (everywhere || isResumed || prefix === undefined || namespaces.includes(namespace)) return true;
    if (isTimed && (anyTimeout || timeouts.includes(prefix))) return true;
    return tasks.some(({ name }) => nodes.includes(prefix + name));
  }
}
