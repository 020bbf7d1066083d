/** The calls that one task has made, by which those of a second go at it are known again. */
import type { CallGate, CallVerdict } from "../../protocol/runner/call-gate";
import type { Hash, JsonObject } from "../../protocol/values";
import type { CallRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { digestOfSetup, type Sameness } from "../calls/sameness";
import { canStandIn, resultFor, wholeResult, writtenBy } from "../calls/tool-results";
import { Draft } from "../edit/draft";
import { callsOf } from "../inspect/calls";
import { writesToRepeat } from "../long-term-store/tool-writes";
import { tryErrors } from "./errors";
import { callersAt, type Recorded } from "./recorded";

export const ALL_CALLS = ["model:*", "tool:*"];
/** A failure is acted out with an error of no special class. */
const PLAIN_ERRORS = ["Error", "Exception"];

export interface Known {
  call: CallRecord;
  /** Else it is only the likeliest, as when a prompt has changed. */
  isSame: boolean;
  /** It had ended before the call that is wanted. A tool that had not may be the one which made that call. */
  isEarlier: boolean;
}

/** Those of the node's task, of the tasks that it started, and of their subgraphs. */
function callsUnder(thread: Thread, recorded: Recorded, depth: number): CallRecord[] {
  const execution = thread.execution(recorded.position[depth]!.execution!.id);
  const ids = new Set([callersAt(recorded, depth).at(-1)!.id]);
  for (const { id, callerId } of execution.tasks) if (ids.has(callerId ?? "")) ids.add(id);
  const inner = Object.entries(execution.inner ?? {}).filter(([, { taskId }]) => ids.has(taskId));
  const tasks = execution.tasks.filter(({ id }) => ids.has(id));
  return callsOf(thread, { ...execution, tasks, inner: Object.fromEntries(inner) });
}

export class Script {
  private readonly left: CallRecord[];
  private readonly earlier: Set<CallRecord>;

  constructor(
    private readonly thread: Thread,
    private readonly sameness: Sameness,
    recorded: Recorded,
    depth: number,
  ) {
    const wanted = recorded.call;
    const own = new Set([...callsUnder(thread, recorded, depth), wanted]);
    const byEnd = [...thread.calls.values()].filter((call) => own.has(call));
    this.earlier = new Set(byEnd.slice(0, byEnd.indexOf(wanted)));
    // A task that was interrupted has made its first calls twice. Models that run side by side count as they began.
    const models = byEnd
      .filter(({ request }) => request?.run === wanted.request.run)
      .sort((first, second) => first.request!.order - second.request!.order);
    this.left = [...models, ...byEnd.filter((call) => !models.includes(call))];
  }

  /** Each is given once. `slot` is that of the task which asks, where that is known. */
  next(gate: CallGate, slot?: string): Known | undefined {
    const ofKind = this.left.filter(
      (call) => call.callKind === gate.callKind && (slot === undefined || (call.slot ?? slot) === slot),
    );
    const alike = ofKind.filter((call) =>
      gate.request
        ? isSameClient(this.thread, this.sameness, call, { ...gate.request, ...gate })
        : call.name === gate.name,
    );
    const digestOf = (input: Hash): string =>
      gate.request ? this.sameness.ofMessages(input) : this.sameness.ofArguments(input);
    const asked = digestOf(gate.input);
    const hasInput = ({ request, input, originalInput }: CallRecord): boolean =>
      digestOf(originalInput ?? request?.messages ?? input) === asked;
    // A failure that a retry has dealt with need not be acted out again.
    const identical = alike.filter(hasInput);
    const same = identical.find((call) => !call.error || !this.earlier.has(call)) ?? identical[0];
    const call = same ?? (gate.request ? (ofKind.find(hasInput) ?? alike[0] ?? ofKind[0]) : alike[0]);
    if (!call) return undefined;
    this.left.splice(this.left.indexOf(call), 1);
    return { call, isSame: same !== undefined, isEarlier: this.earlier.has(call) };
  }

  /** Nothing for a tool that was interrupted. */
  outcomeOf(call: CallRecord, { toolCallId }: CallGate): CallVerdict | undefined {
    const { thread } = this;
    if (call.output === undefined) return call.error && { error: call.error.message, blobs: {} };
    const draft = new Draft(thread.values);
    const whole = call.callKind === "tool" ? wholeResult(thread, call) : undefined;
    const result = canStandIn(thread, call) ? resultFor(thread, call, toolCallId) : whole;
    const output = result === undefined ? call.output : draft.addValue(result);
    return { output, stateWrites: call.stateWrites, blobs: draft.values.closure([output, ...writtenBy(call)]) };
  }

  /** For a run that is recorded. What the user did to the call stays on it. */
  replayOf(call: CallRecord, gate: CallGate): CallVerdict | undefined {
    const outcome = this.outcomeOf(call, gate);
    if (!outcome) return undefined;
    const { byHand, originalInput, request, input } = call;
    const changed = originalInput === undefined ? undefined : (request?.messages ?? input);
    return {
      ...outcome,
      byHand,
      reused: byHand === undefined || byHand === "changed" || undefined,
      input: changed === undefined ? undefined : { value: changed, kept: {} },
      storeItems: writesToRepeat(this.thread, call),
      blobs: { ...outcome.blobs, ...this.thread.values.closure(changed === undefined ? [] : [changed]) },
    };
  }

  /** Throws if the node could not be given again just what an earlier call gave it. */
  checkReplayable(): void {
    for (const call of this.earlier) {
      const { callKind, name, output, error, byHand } = call;
      if (callKind === "tool" && output !== undefined && wholeResult(this.thread, call) === undefined)
        throw tryErrors.resultNotKept(name);
      if (error && byHand !== "failed" && !PLAIN_ERRORS.includes(error.name) && !this.isMadeGood(call))
        throw tryErrors.failureNotKept(name, error.name);
    }
  }

  /** By a retry, or by a model to fall back on. */
  private isMadeGood(failed: CallRecord): boolean {
    const askedIn = ({ callKind, name, request, input, originalInput }: CallRecord): string =>
      callKind === "model"
        ? this.sameness.ofMessages(originalInput ?? request?.messages ?? input)
        : `${this.sameness.ofArguments(originalInput ?? input)} ${name}`;
    return this.left.some((call) => (!call.error || !this.earlier.has(call)) && askedIn(call) === askedIn(failed));
  }
}

/** The same model with the same settings and tools. `client` is without its credentials. */
export function isSameClient(
  { values }: Thread,
  sameness: Sameness,
  { request, parameters }: CallRecord,
  client: { setup: JsonObject; parameters?: JsonObject },
): boolean {
  if (request?.setup !== digestOfSetup(client.setup)) return false;
  if (!client.parameters || parameters === undefined) return true;
  return sameness.ofParameters(values.shown(parameters)) === sameness.ofParameters(client.parameters);
}
