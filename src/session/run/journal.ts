/** A run's transactions, in order. What nobody waits for is gathered, and shares the next one. */
import pLimit from "p-limit";
import type { Thread } from "../../store/thread";

/** It writes, and gives what to do once that is on disk. */
export type Entry = () => Promise<() => void> | (() => void);

const GATHER_MS = 12;

export class Journal {
  private readonly inOrder = pLimit(1);
  private readonly waiting: Entry[] = [];
  private timer?: NodeJS.Timeout;
  private isClosed = false;

  constructor(
    private readonly thread: Thread,
    private readonly onLost: (failure: unknown) => void,
  ) {}

  add(entry: Entry): void {
    this.waiting.push(entry);
    this.timer ??= setTimeout(() => this.write(() => {}).catch(this.onLost), GATHER_MS);
  }

  /** After the entries that wait. */
  write<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const entries = this.waiting.splice(0);
    clearTimeout(this.timer);
    this.timer = undefined;
    return this.inOrder(async () => {
      if (this.isClosed) throw new Error("The run was given up.");
      try {
        const sequels: (() => void)[] = [];
        const result = await this.thread.write(async () => {
          for (const entry of entries) sequels.push(await entry());
          return work();
        });
        if (!this.isClosed) for (const sequel of sequels) sequel();
        return result;
      } catch (failure) {
        if (entries.length > 0) this.onLost(failure);
        throw failure;
      }
    });
  }

  /** What is not yet written is dropped. */
  close(): void {
    this.isClosed = true;
  }
}
