/** Answers a model call from the thread's record. */
import type { HostParams, HostResult } from "../../protocol/runner/host-methods";
import type { Blobs } from "../../protocol/values";
import type { CallRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import type { Secrets } from "../credentials/secrets";
import { enclosingTasks, type LiveTask } from "../run/loop";
import { placeIn } from "../task-index";
import { digestOfSetup, Sameness } from "./sameness";

/** Names a task alike on every branch, which its id does not. */
export function slotOf(thread: Thread, live: LiveTask): string {
  const parts = [...enclosingTasks(live.loop), live].map(({ execution, task }) => {
    const place = placeIn(execution.tasks, task.id)?.amongNamesakes;
    return `${thread.checkpoint(execution.checkpointId).step}:${task.name}:${place}`;
  });
  return parts.join("|");
}

/** One for each run, as it remembers what it has handed out. */
export class Replies {
  private readonly given = new Set<CallRecord["output"]>();
  /** How often each task has asked for each call. */
  private readonly asked = new Map<string, number>();
  private readonly unstored = new Map<string, string>();
  private readonly sameness: Sameness;
  /** The ids of the thread's model calls that have a reply, by their messages. */
  private readonly byMessages = new Map<string, string[]>();
  private indexed = 0;

  constructor(
    private readonly thread: Thread,
    secrets: Secrets,
  ) {
    this.sameness = new Sameness(thread.values.with(this.unstored), secrets);
  }

  /** For a run whose values are not recorded. */
  addBlobs(blobs: Blobs): void {
    for (const [hash, text] of Object.entries(blobs)) this.unstored.set(hash, text);
  }

  /**
   * Identical calls may have had different replies. A call gets the one that it got in this slot the last time, so that
   * a run repeats itself. In a new slot it gets the oldest that this run has not had, and after that the newest.
   */
  find({ taskId, parameters, request }: HostParams<"findReply">, slot?: string): HostResult<"findReply"> {
    const asked = {
      messages: this.sameness.ofMessages(request.messages),
      parameters: this.sameness.ofParameters(parameters),
      setup: digestOfSetup(request.setup),
    };
    const key = JSON.stringify([taskId, asked]);
    const repeat = this.asked.get(key) ?? 0;
    this.asked.set(key, repeat + 1);

    const identical = this.identicalTo(asked);
    const inSlot = identical.filter((call) => slot !== undefined && call.slot === slot);
    const own = inSlot.findLast((call) => repeatOf(call, inSlot) === repeat);
    const paid = identical.filter(({ reused }) => !reused);
    const message = (own ?? paid.find(({ output }) => !this.given.has(output)) ?? paid.at(-1))?.output;
    if (message === undefined) return { blobs: {} };
    this.given.add(message);
    return { reply: { message, keepsId: own !== undefined }, blobs: this.thread.values.closure([message]) };
  }

  private identicalTo(asked: Record<"messages" | "parameters" | "setup", string>): CallRecord[] {
    const { sameness, thread } = this;
    for (const { id, request, replyKey, input, output } of thread.callsFrom(this.indexed)) {
      this.indexed++;
      if (output === undefined || (!request && replyKey === undefined)) continue;
      const messages = sameness.ofMessages(request?.messages ?? input);
      if (!this.byMessages.has(messages)) this.byMessages.set(messages, []);
      this.byMessages.get(messages)!.push(id);
    }
    const alike = (this.byMessages.get(asked.messages) ?? [])
      .flatMap((id) => thread.calls.get(id) ?? [])
      .filter(
        ({ request, parameters }) =>
          parameters !== undefined &&
          (!request || request.setup === asked.setup) &&
          sameness.ofParameters(thread.values.shown(parameters)) === asked.parameters,
      );
    // Format 1 kept no setup. Where its keys differ, the calls went to different models, and which is unknown.
    const keys = new Set(alike.flatMap(({ replyKey }) => replyKey ?? []));
    return keys.size > 1 ? alike.filter(({ request }) => request) : alike;
  }
}

/** How many identical calls its task had started before it, in its run. */
function repeatOf({ request, repeat }: CallRecord, identical: CallRecord[]): number | undefined {
  if (!request) return repeat;
  return identical.filter((other) => other.request?.run === request.run && other.request.order < request.order).length;
}
