/**
 * Subgraphs that outlive their node: `Promise.all` rejects at the first interrupt, and the others go on and save their
 * steps. The run must last as long as they do, or a tool that one has called would run again after the answer.
 */
import { once } from "node:events";
import { setImmediate } from "node:timers/promises";

export class Stragglers {
  private readonly loops = new Set<Promise<unknown>>();

  add(loop: Promise<unknown>): void {
    const ended: Promise<unknown> = Promise.allSettled([loop]).then(() => this.loops.delete(ended));
    this.loops.add(ended);
  }

  /** What a finished step has left running is never resumed, so nothing waits for it. */
  forget(): void {
    this.loops.clear();
  }

  async ended(signal: AbortSignal): Promise<void> {
    const aborted = once(signal, "abort");
    while (this.loops.size > 0 && !signal.aborted) {
      await Promise.race([Promise.all(this.loops), aborted]);
      // A loop's last writes, and the call that follows it, come just after its end.
      await setImmediate();
    }
  }
}
