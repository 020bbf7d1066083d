/** A run's transactions, in order. Reports wait a moment, to share one with the question that follows them. */
import pLimit from "p-limit";
import type { Report } from "../../protocol/runner";
import type { Thread } from "../../store/thread";

export interface JournalOwner {
  record(report: Report): Promise<void>;
  /** The report is on disk. */
  recorded(report: Report): void;
  /** A report is lost. */
  failed(failure: unknown): void;
}

const GATHER_MS = 1;

export class Journal {
  private readonly inOrder = pLimit(1);
  private waiting: Report[] = [];
  private timer?: NodeJS.Timeout;
  private isClosed = false;

  constructor(
    private readonly thread: Thread,
    private readonly owner: JournalOwner,
  ) {}

  add(report: Report): void {
    this.waiting.push(report);
    this.timer ??= setTimeout(() => this.write(() => {}).catch(this.owner.failed), GATHER_MS);
  }

  /** With the reports that wait. */
  write<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const reports = this.waiting.splice(0);
    clearTimeout(this.timer);
    this.timer = undefined;
    return this.inOrder(async () => {
      if (this.isClosed) throw new Error("The run was given up.");
      try {
        const result = await this.thread.write(async () => {
          for (const report of reports) await this.owner.record(report);
          return work();
        });
        reports.forEach(this.owner.recorded);
        return result;
      } catch (failure) {
        if (reports.length > 0) this.owner.failed(failure);
        throw failure;
      }
    });
  }

  /** What is not yet written is dropped. */
  close(): void {
    this.isClosed = true;
  }
}
