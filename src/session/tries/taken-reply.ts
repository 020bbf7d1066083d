/** Gives a run the reply that the user has taken. Up to that call, what its node had called already is not called again. */
import type { CallGate, CallVerdict } from "../../protocol/runner/call-gate";
import type { Report } from "../../protocol/runner/host-methods";
import { callersAt, type Recorded } from "./recorded";
import { ALL_CALLS, type Script } from "./script";

const UNUSED =
  "The reply was not used, as the step did not make that call again. Its code has changed, or the tool that made it was answered from the record.";

export class TakenReply {
  private isOpen = true;

  constructor(
    private readonly recorded: Recorded,
    private readonly script: Script,
    private readonly verdict: CallVerdict,
    private readonly tell: (text: string) => void,
  ) {}

  /** As the runner's holds name them. */
  get calls(): string[] {
    return this.isOpen ? ALL_CALLS : [];
  }

  /** Nothing for a call that is to go as in any run. */
  verdictOn(gate: CallGate, slot: string): CallVerdict | undefined {
    const known = this.isOpen && !gate.error ? this.script.next(gate, slot) : undefined;
    if (known?.call === this.recorded.call) return ((this.isOpen = false), this.verdict);
    if (!known?.isSame || !known.isEarlier) return undefined;
    return this.script.replayOf(known.call, gate);
  }

  reported({ events }: Report): void {
    if (!this.isOpen) return;
    const { id } = callersAt(this.recorded, 0).at(-1)!;
    if (!events.some((event) => event.kind === "taskFinished" && event.taskId === id)) return;
    this.isOpen = false;
    this.tell(UNUSED);
  }
}
