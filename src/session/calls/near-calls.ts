/** Tells whether a recorded call differs from a new one only by the date of its run and by fresh ids. */
import type { CallGate } from "../../protocol/runner/call-gate";
import type { Hash, Value } from "../../protocol/values";
import type { CallRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import type { Values } from "../../store/values";
import { inlined, split } from "../../values/inline";
import type { Draft } from "../edit/draft";
import type { Target } from "../targets/target";
import { givenTo, type Given } from "./given";
import type { Sameness } from "./sameness";
import { isPartOfName } from "./short-ids";
import { Tolerance } from "./tolerance";

export class NearCalls {
  private readonly tolerance: Tolerance;
  private compared?: CallRecord;
  private hasFoundAny = false;
  private known?: { given: Given; calls: number };

  constructor(
    private readonly thread: Thread,
    private readonly values: Values,
    private readonly sameness: Sameness,
    private readonly target: Target,
  ) {
    this.tolerance = new Tolerance({
      recordedAt: () => this.timesUpTo(thread.findExecution(this.compared?.executionId ?? "")?.startedAt ?? ""),
      runsAt: () => [...this.timesUpTo(new Date().toJSON()), new Date()],
      given: () => this.given(),
      // A replay has a second run to judge by. This has only the look.
      mayBeFresh: isPartOfName,
    });
  }

  isNear(call: CallRecord, gate: CallGate): boolean {
    const isModel = gate.callKind === "model";
    if (call.callKind !== gate.callKind || (!isModel && call.name !== gate.name)) return false;
    const partsOf = ({ request, input }: CallRecord | CallGate): Hash[] =>
      (isModel && this.values.items(request?.messages ?? input)) || [input];
    const [old, now] = [partsOf(call), partsOf(gate)];
    if (old.length !== now.length) return false;
    const changed = [...old.keys()].filter((at) => old[at] !== now[at]);
    const sent = (parts: Hash[]): Value => changed.map((at) => this.sameness.sent(parts[at]!, isModel));
    this.compared = call;
    const isNear = !this.tolerance.mismatch(sent(old), sent(now));
    this.hasFoundAny ||= isNear;
    return isNear;
  }

  withNewIds(output: Hash, draft: Draft): Hash {
    if (!this.hasFoundAny) return output;
    const { read } = draft.values;
    return draft.addValue(split(this.tolerance.renamed(inlined(read(output), read)), draft.addBlob, new Map()));
  }

  /** The state may hold the time of any earlier step. */
  private timesUpTo(last: string): Date[] {
    const times = [...this.thread.checkpoints.values()].map(({ createdAt }) => createdAt).filter((at) => at <= last);
    return [...new Map([...times, last].filter(Boolean).map((at) => [at.slice(0, 16), new Date(at)])).values()];
  }

  private given(): Given {
    const { thread } = this;
    if (this.known?.calls !== thread.calls.size) {
      this.known = { given: givenTo(thread), calls: thread.calls.size };
      this.known.given.noteSource(this.target.files);
    }
    return this.known.given;
  }
}
