/** Finds the recorded call whose reply or result will do for a new one. */
import type { CallGate } from "../../protocol/runner/call-gate";
import type { CallRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import type { Values } from "../../store/values";
import { enclosingTasks, type LiveTask } from "../run/loop";
import type { Target } from "../targets/target";
import { placeIn } from "../task-index";
import { NearCalls } from "./near-calls";
import { digestOfSetup, Sameness } from "./sameness";
import { canStandIn } from "./tool-results";

/** Names a task alike on every branch, which its id does not. */
export function slotOf(thread: Thread, live: LiveTask): string {
  const parts = [...enclosingTasks(live.loop), live].map(({ execution, task }) => {
    const place = placeIn(execution.tasks, task.id)?.amongNamesakes;
    return `${thread.checkpoint(execution.checkpointId).step}:${task.name}:${place}`;
  });
  return parts.join("|");
}

/** As digests. */
interface Asked extends Pick<CallGate, "callKind"> {
  gate: CallGate;
  input: string;
  parameters?: string;
  setup?: string;
}

/** One for each run, as it remembers what it has handed out. */
export class Replies {
  private readonly given = new Set<string>();
  /** How often each task has asked for each call. */
  private readonly asked = new Map<string, number>();
  private readonly sameness: Sameness;
  readonly near: NearCalls;
  /** The ids of the thread's calls that have an output, by their input. */
  private readonly byInput = new Map<string, string[]>();
  private readonly indexed = { model: 0, tool: 0 };

  constructor(
    private readonly thread: Thread,
    values: Values,
    target: Target,
  ) {
    this.sameness = new Sameness(values, target.secrets);
    this.near = new NearCalls(thread, values, this.sameness, target);
  }

  has(gate: CallGate): boolean {
    return this.identicalTo(this.askedIn(gate)).length > 0;
  }

  /**
   * Identical calls may have had different replies. A call gets its own, the one that it got in this slot the last time,
   * so that a run repeats itself. In a new slot it gets the oldest that this run has not had, and after that the newest.
   */
  find(gate: CallGate, slot?: string): { call: CallRecord; isOwn: boolean } | undefined {
    const asked = this.askedIn(gate);
    const key = JSON.stringify([gate.taskId, asked.input, asked.parameters, asked.setup]);
    const repeat = this.asked.get(key) ?? 0;
    this.asked.set(key, repeat + 1);

    const identical = this.identicalTo(asked, slot);
    const inSlot = identical.filter((call) => slot !== undefined && call.slot === slot);
    const own = inSlot.findLast((call) => repeatOf(call, inSlot) === repeat);
    const paid = identical.filter(({ reused }) => !reused);
    const call = own ?? paid.find((each) => !this.given.has(answerOf(each))) ?? paid.at(-1);
    if (call) this.given.add(answerOf(call));
    return call && { call, isOwn: own !== undefined };
  }

  private askedIn(gate: CallGate): Asked {
    const { callKind, parameters, request } = gate;
    const model = request && {
      parameters: this.sameness.ofParameters(parameters ?? {}),
      setup: digestOfSetup(request.setup),
    };
    return { gate, callKind, input: this.inputOf(gate), ...model };
  }

  private inputOf({ callKind, name, input, request }: CallGate | CallRecord): string {
    if (callKind === "model") return this.sameness.ofMessages(request?.messages ?? input);
    return `${this.sameness.ofArguments(input)} ${name}`;
  }

  private identicalTo(asked: Asked, slot?: string): CallRecord[] {
    this.index(asked.callKind);
    const recorded = (ids: string[]): CallRecord[] => ids.flatMap((id) => this.thread.calls.get(id) ?? []);
    const exact = this.usableAmong(recorded(this.byInput.get(asked.input) ?? []), asked);
    if (exact.length > 0) return exact;
    // A tool that gets another id in another step is meant to do another thing.
    const mayStandIn = (call: CallRecord): boolean => asked.callKind === "model" || call.slot === slot;
    const near = [...this.byInput.values()]
      .map((ids) => recorded(ids).filter(mayStandIn))
      .filter(([call]) => call && this.near.isNear(call, asked.gate));
    return this.usableAmong(near.flat(), asked);
  }

  private usableAmong(recorded: CallRecord[], asked: Asked): CallRecord[] {
    const { sameness, thread } = this;
    if (asked.callKind === "tool") return recorded.filter((call) => canStandIn(thread, call));
    const alike = recorded.filter(
      ({ request, replyKey, parameters }) =>
        parameters !== undefined &&
        (request ? request.setup === asked.setup : replyKey !== undefined) &&
        sameness.ofParameters(thread.values.shown(parameters)) === asked.parameters,
    );
    // Format 1 kept no setup. Where its keys differ, the calls went to different models, and which is unknown.
    const keys = new Set(alike.flatMap(({ replyKey }) => replyKey ?? []));
    return keys.size > 1 ? alike.filter(({ request }) => request) : alike;
  }

  /** What the user has made up must not pass for what a model or a tool gave. */
  private index(kind: Asked["callKind"]): void {
    for (const call of this.thread.callsFrom(this.indexed[kind])) {
      this.indexed[kind]++;
      if (call.callKind !== kind || call.output === undefined || call.byHand === "answered") continue;
      const input = this.inputOf(call);
      if (!this.byInput.has(input)) this.byInput.set(input, []);
      this.byInput.get(input)!.push(call.id);
    }
  }
}

/** A reply has an id of its own, while a tool that is polled may give the same result several times. */
function answerOf({ callKind, id, output }: CallRecord): string {
  return callKind === "model" ? output! : id;
}

/** How many identical calls its task had started before it, in its run. */
function repeatOf(call: CallRecord, identical: CallRecord[]): number | undefined {
  const { callKind, executionId, request, repeat } = call;
  if (callKind === "tool") return identical.filter((other) => other.executionId === executionId).indexOf(call);
  if (!request) return repeat;
  return identical.filter((other) => other.request?.run === request.run && other.request.order < request.order).length;
}
