/** A model's call at its gate. LangChain has told of its start by then, and takes all of its attempts for one call. */
import type { BaseMessage } from "@langchain/core/messages";
import type { CallEvent } from "../../../../protocol/runner/events";
import type { HostLink } from "../../link/host-link";
import type { Libraries } from "../../loading/libraries";
import { GatedCall } from "../gated-call";

export type OpenCall = Omit<CallEvent, "kind" | "durationMs"> & { startedAt: number };

/** Each attempt has an event of its own. */
interface Attempts {
  end(error: unknown): void;
  reopen(): void;
}

export class GatedModelCall extends GatedCall<BaseMessage[]> {
  constructor(
    libraries: Libraries,
    link: HostLink,
    private readonly call: OpenCall,
    messages: BaseMessage[],
    private readonly signal: AbortSignal | undefined,
    private readonly attempts: Attempts,
  ) {
    const { taskId, callKind, name, parameters } = call;
    super(libraries, link, { taskId, callKind, name }, messages, () => ({ parameters, request: call.request }));
  }

  override async before(): Promise<void> {
    await super.before();
    this.beginAttempt();
  }

  async isMadeAgain(error: unknown, isPartial?: boolean): Promise<boolean> {
    if (!this.isAskedAfter(error, this.signal)) return false;
    this.attempts.end(error);
    if (!(await this.isTakenUpAgain(error, isPartial))) return false;
    this.attempts.reopen();
    this.beginAttempt();
    return true;
  }

  private beginAttempt(): void {
    const { call, marks } = this;
    Object.assign(call, marks, { startedAt: performance.now() });
    if (!marks.originalInput) return;
    call.input = this.link.hash(this.input);
    call.request = { ...call.request!, messages: call.input };
  }
}
