/** The stream that a caller gets. After an edit or a rewind, it goes on with the chunks of the run that takes over. */
import type { CallOptions, Pregel } from "../instrument/internals/types";

type Chunks = AsyncGenerator<unknown>;
type Around = <Result>(start: () => Result) => Result;
type Interrupt = { id?: string };

export interface Leg {
  graph: Pregel;
  input: unknown;
  options: CallOptions;
  /** Gives the run its context. */
  around: Around;
  /** Only for a run that has taken over: it is told how that ended, and gives the interrupts' ids in the end. */
  end?(failure: { error: unknown } | undefined): Promise<Record<string, string>>;
}

export class Answer {
  private aborter?: AbortController;
  private next?: Promise<Leg>;
  private isOver = false;

  constructor(
    readonly options: CallOptions = {},
    private readonly stream: (graph: Pregel, input: unknown, options: CallOptions) => Chunks,
  ) {}

  get isOpen(): boolean {
    // LangChain asks a stream that has been cancelled for nothing more, and does not close it.
    return !this.isOver && !this.options.signal?.aborted;
  }

  async *chunks(graph: Pregel, input: unknown, around: Around): Chunks {
    const { options } = this;
    const abort = (): void => this.aborter?.abort(options.signal?.reason);
    options.signal?.addEventListener("abort", abort);
    this.next = Promise.resolve({ graph, input, options, around });
    try {
      while (this.next) {
        const { next } = this;
        const { signal } = (this.aborter = new AbortController());
        this.next = undefined;
        if (options.signal?.aborted) abort();
        yield* this.chunksOf(await next, signal);
      }
    } finally {
      this.isOver = true;
      options.signal?.removeEventListener("abort", abort);
      const error = new Error("The application no longer waits for this call.");
      this.next?.then(({ end }) => end?.({ error })).catch(() => {});
    }
  }

  /** Ends the present run with `reason`, of which the caller hears nothing. */
  takeOver(reason: Error, leg: Promise<Leg>): void {
    // It is looked at only when the caller asks for more.
    (this.next = leg).catch(() => {});
    this.aborter?.abort(reason);
  }

  private async *chunksOf({ graph, input, options, around, end }: Leg, signal: AbortSignal): Chunks {
    const chunks = this.stream(graph, input, { ...options, signal });
    const waiting: unknown[] = [];
    // After a cancellation this may stay at a chunk for good.
    signal.addEventListener("abort", () => void end?.({ error: signal.reason }));
    let failure: { error: unknown } | undefined = { error: new Error("The application has left the stream.") };
    let ids: Record<string, string> | undefined;
    try {
      for (let step = await around(() => chunks.next()); !step.done; step = await chunks.next()) {
        if (this.next) continue;
        if (end && (waiting.length > 0 || interruptsIn(step.value).length > 0)) waiting.push(step.value);
        else yield step.value;
      }
      failure = undefined;
    } catch (error) {
      failure = { error };
    } finally {
      await chunks.return(undefined);
      ids = await end?.(failure);
    }
    if (this.next) return;
    for (const interrupt of waiting.flatMap(interruptsIn)) interrupt.id &&= ids?.[interrupt.id] ?? interrupt.id;
    yield* waiting;
    if (failure) throw failure.error;
  }
}

/** A chunk may come behind its namespace and its mode. */
function interruptsIn(chunk: unknown): Interrupt[] {
  const { __interrupt__: found } = Object(Array.isArray(chunk) ? chunk.at(-1) : chunk) as { __interrupt__?: unknown };
  return Array.isArray(found) ? (found as Interrupt[]) : [];
}
