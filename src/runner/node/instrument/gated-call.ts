/** One model or tool call at its gate: it asks the host where the holds say so, and keeps the verdict. */
import { setTimeout as sleep } from "node:timers/promises";
import type { CallGate, CallVerdict } from "../../../protocol/runner/call-gate";
import type { CallEvent } from "../../../protocol/runner/events";
import type { HostLink } from "../link/host-link";
import type { Libraries } from "../loading/libraries";
import { describeError } from "../loading/locations";
import { Decoder } from "../values/decode";
import { actedError } from "./acted-errors";
import { runningTasks } from "./internals/separate-loop";
import { writeAgain } from "./long-term-store";

export type Marks = Pick<CallEvent, "reused" | "byHand" | "originalInput" | "toolCallId" | "again">;
type Callee = Pick<CallGate, "taskId" | "callKind" | "name">;

/** An error stops once, and not again at each tool that it passes through. One that the user made never does. */
const known = new WeakSet<object>();

export class GatedCall<Input> {
  /** For the call's event. */
  marks: Marks = {};
  /** If there is one, the call is not made. It returns the answer, or throws. */
  standIn?: () => unknown;
  checksArguments = false;

  /** `details` is called only when the host is asked. */
  constructor(
    private readonly libraries: Libraries,
    protected readonly link: HostLink,
    readonly callee: Callee,
    public input: Input,
    private readonly details: () => Partial<CallGate>,
  ) {}

  get isAskedBefore(): boolean {
    return this.link.asksBefore(this.callee.callKind, this.callee.name);
  }

  async before(): Promise<void> {
    await this.ask({});
  }

  isAskedAfter(error: unknown, signal: AbortSignal | undefined): boolean {
    if (!this.link.asksAfterFailure || signal?.aborted || known.has(error as object)) return false;
    return !this.libraries.langgraph.isGraphBubbleUp(error as Error);
  }

  async isTakenUpAgain(error: unknown, isPartial?: boolean): Promise<boolean> {
    const { again = false } = await this.ask({ error: describeError(error), isPartial });
    if (!again && error instanceof Object) known.add(error);
    return again;
  }

  private actOut(
    { questions = [], stateWrites = [], output, error, errorType }: CallVerdict,
    decoder: Decoder,
  ): unknown {
    for (const question of questions) this.libraries.langgraph.interrupt(question);
    if (error !== undefined) fail(actedError(error, errorType));
    runningTasks.getStore()?.directWrites.repeat(stateWrites.map(([channel, hash]) => [channel, decoder.load(hash)]));
    return decoder.load(output!);
  }

  private async ask(failure: Pick<CallGate, "error" | "isPartial">): Promise<CallVerdict> {
    const input = this.link.hash(this.input);
    let { originalInput } = this.marks;
    const gate = { ...this.callee, ...this.details(), input, originalInput, ...failure };
    const verdict = await this.link.callGate(gate);
    const { output, error, reused, byHand, again, storeItems } = verdict;
    if (verdict.delayMs) await sleep(verdict.delayMs, undefined, { ref: false });
    if (storeItems) await writeAgain(storeItems);
    const decoder = new Decoder(this.libraries, verdict.blobs, "copy");
    if (verdict.input) {
      originalInput ??= input;
      const changed = decoder.load(verdict.input.value) as Input & object;
      for (const [key, old] of Object.entries(verdict.input.kept))
        Reflect.set(changed, key, Reflect.get(this.input as object, old));
      this.input = changed;
    }
    this.marks = { reused, byHand, originalInput, toolCallId: byHand && gate.toolCallId, again: again || undefined };
    this.checksArguments = Boolean(verdict.checksArguments);
    this.standIn = error !== undefined || output ? () => this.actOut(verdict, decoder) : undefined;
    return verdict;
  }
}

function fail(error: Error): never {
  known.add(error);
  throw error;
}
