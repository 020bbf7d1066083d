/** A run's transactions, in order. What nobody waits for is gathered, and shares the next one. */
import pLimit from "p-limit";
import type { Thread } from "../../store/thread";

/** It writes, and gives what to do once that is on disk. */
export type Entry = () => Promise<() => void> | (() => void);

/** The least time between two transactions that nobody waits for. */
const GATHER_MS = 25;

export class Journal {
  private readonly inOrder = pLimit(1);
  private readonly waiting: Entry[] = [];
  private timer?: NodeJS.Timeout;
  private writtenAt = -Infinity;
  private isClosed = false;
  private keepsQueued = false;
  private waitsForStore = false;

  /** `onHeldUp` is called when `isHeldUp` becomes true, and the wait for the store begins once it has resolved. */
  constructor(
    private readonly thread: Thread,
    private readonly onLost: (failure: unknown) => void,
    private readonly onHeldUp: () => Promise<void>,
  ) {}

  /** Another process has the store. The run must not get ahead meanwhile, as its steps may never be written. */
  get isHeldUp(): boolean {
    return this.waitsForStore;
  }

  get hasWaiting(): boolean {
    return this.waiting.length > 0;
  }

  add(entry: Entry): void {
    this.waiting.push(entry);
    this.timer ??= setTimeout(() => void this.flush(), Math.max(0, this.writtenAt + GATHER_MS - performance.now()));
  }

  /** Resolves when the entries so far are on disk, or lost. */
  flush(): Promise<void> {
    return this.hasWaiting ? this.write(() => {}).catch(this.onLost) : this.inOrder(() => {});
  }

  /** After the entries that wait. */
  write<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const entries = this.waiting.splice(0);
    clearTimeout(this.timer);
    this.timer = undefined;
    return this.inOrder(async () => {
      if (this.isClosed && !this.keepsQueued) throw new Error("The run was given up.");
      try {
        const sequels: (() => void)[] = [];
        const result = await this.thread.write(
          async () => {
            this.waitsForStore = false;
            for (const entry of entries) sequels.push(await entry());
            return work();
          },
          () => {
            this.waitsForStore = true;
            return this.onHeldUp();
          },
        );
        if (!this.isClosed) for (const sequel of sequels) sequel();
        this.writtenAt = performance.now();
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

  /** What is not yet written still will be, though it is not announced. */
  async closeAfterWriting(): Promise<void> {
    const written = this.flush();
    this.isClosed = this.keepsQueued = true;
    await written;
    this.keepsQueued = false;
  }
}
