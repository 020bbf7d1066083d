/** The line to the host of a run that an application waits for. Whatever goes wrong, the run goes on without it. */
import { messageOf } from "../../../protocol/errors";
import type { CallVerdict } from "../../../protocol/runner/call-gate";
import type { Gate, HostMethod, HostParams, HostResult, TaskGate } from "../../../protocol/runner/host-methods";
import type { RunnerEvent } from "../../../protocol/runner/events";
import type { Hash } from "../../../protocol/values";
import { HostLink, type Orders } from "../link/host-link";
import { BEHIND, type Connection } from "./connection";

export class ApplicationLink extends HostLink {
  /** It is thrown at the gates of a run that has given way to another. */
  private replacement?: Error;
  private readonly waiting = new Set<(error: Error) => void>();
  private readonly atWork = new Set<(error: Error) => void>();

  /** Without `orders` it holds nowhere, and the host has nothing to tell it. */
  constructor(
    private readonly host: Connection,
    private readonly id: number,
    private readonly orders?: Orders,
    /** The application's own, with which it gives the call up. */
    private readonly cancellation?: AbortSignal,
  ) {
    super(host.peer, id, orders);
  }

  override get mayHold(): boolean {
    return this.orders !== undefined;
  }

  override abort(): void {
    super.abort();
    for (const reject of this.waiting) reject(this.signal.reason as Error);
  }

  replace(error: Error): void {
    this.replacement = error;
    this.abort();
  }

  /** For a fault of ours. */
  giveUp(message: string): void {
    if (this.signal.aborted) return;
    this.abort();
    this.host.trouble(message, this.id);
  }

  override guarded<Result>(work: () => Result): Result | undefined {
    if (this.signal.aborted) return undefined;
    const giveUp = (error: unknown): undefined =>
      void this.giveUp(`A call was not recorded to its end, through a fault of the debugger's: ${messageOf(error)}`);
    try {
      const result = work();
      return result instanceof Promise ? (result.catch(giveUp) as Result) : result;
    } catch (error) {
      return giveUp(error);
    }
  }

  override checkWanted(): void {
    if (this.replacement) throw this.replacement;
  }

  /** A node may have loaded the key that its error quotes. */
  override report(event: RunnerEvent): void {
    if ("error" in event && event.error) this.host.tellEnvironment();
    super.report(event);
  }

  override hash(value: unknown): Hash {
    return this.guarded(() => super.hash(value)) ?? "";
  }

  /** The terminal is the application's own. */
  override reading<Result>(_taskId: unknown, work: () => Promise<Result>): Promise<Result> {
    return work();
  }

  override async gate(gate: Gate): Promise<HostResult<"gate"> | void> {
    if (this.host.isBehind) return this.giveUp(BEHIND);
    return this.orders ? this.untilCancelled(super.gate(gate).catch(() => this.abort())) : this.send({ gate });
  }

  override async taskGate(gate: TaskGate): Promise<HostResult<"taskGate"> | void> {
    if (this.orders) return super.taskGate(gate).catch(() => (this.abort(), this.checkWanted()));
    this.send({ taskGate: gate });
  }

  override unlessStranded<Result>(work: Promise<Result>): Promise<Result> {
    if (!this.mayHold) return work;
    return new Promise((resolve, reject) => {
      this.atWork.add(reject);
      void work.then(resolve, reject).finally(() => this.atWork.delete(reject));
    });
  }

  protected override async withoutVerdict(): Promise<CallVerdict> {
    this.abort();
    if (!this.replacement) return { blobs: {} };
    for (const reject of this.atWork) reject(this.replacement);
    return super.withoutVerdict();
  }

  override ask<Method extends Exclude<HostMethod, "prompt">>(
    method: Method,
    params: Omit<HostParams<Method>, "runId">,
  ): Promise<HostResult<Method>> {
    return this.unlessAborted(super.ask(method, params));
  }

  /** It rejects once the recording has ended. */
  unlessAborted<Result>(answer: Promise<Result>): Promise<Result> {
    const raced = new Promise<Result>((resolve, reject) => {
      if (this.signal.aborted) reject(this.signal.reason as Error);
      this.waiting.add(reject);
      void answer.then(resolve, reject).finally(() => this.waiting.delete(reject));
    });
    return this.host.awaiting(raced);
  }

  /** A cancelled run leaves its gate, and LangGraph ends it before the next task. */
  private untilCancelled<Result>(answer: Promise<Result>): Promise<Result | void> {
    const { cancellation } = this;
    if (!cancellation) return answer;
    return new Promise((resolve) => {
      const leave = (): void => resolve();
      if (cancellation.aborted) leave();
      cancellation.addEventListener("abort", leave);
      void answer.then(resolve).finally(() => cancellation.removeEventListener("abort", leave));
    });
  }
}
