/** Answers a model call from the thread's record. */
import type { HostParams, HostResult } from "../../protocol/runner/methods";
import type { CallRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { enclosingTasks, type LiveTask } from "../run/loop";

/** Names a task alike on every branch, which its id does not. */
export function slotOf(thread: Thread, live: LiveTask): string {
  const parts = [...enclosingTasks(live.loop), live].map(({ execution, task }) => {
    const namesakes = execution.tasks.filter(({ name }) => name === task.name);
    return `${thread.checkpoint(execution.checkpointId).step}:${task.name}:${namesakes.indexOf(task)}`;
  });
  return parts.join("|");
}

/** One for each run, as it remembers what it has handed out. */
export class Replies {
  private readonly given = new Set<CallRecord["output"]>();

  constructor(private readonly thread: Thread) {}

  /**
   * Identical calls may have had different replies. A call gets the one that it got in this slot the last time, so that
   * a run repeats itself. In a new slot it gets the oldest that this run has not had, and after that the newest.
   */
  find({ replyKey, repeat }: HostParams<"findReply">, slot?: string): HostResult<"findReply"> {
    const identical = [...this.thread.calls.values()].filter((call) => call.replyKey === replyKey && call.output);
    const own = identical.findLast((call) => slot !== undefined && call.slot === slot && call.repeat === repeat);
    const paid = identical.filter(({ reused }) => !reused);
    const message = (own ?? paid.find(({ output }) => !this.given.has(output)) ?? paid.at(-1))?.output;
    if (message === undefined) return { blobs: {} };
    this.given.add(message);
    return { reply: { message, keepsId: own !== undefined }, blobs: this.thread.values.closure([message]) };
  }
}
