/** Work with a server that may take long. It tells how far it is, and ends when the user cancels or the session closes. */
import { told, type Emit, type TransferNews } from "./events";

export interface Transfer {
  signal: AbortSignal;
  report(text: string, percentage: number): void;
  /** An editor shows it even while its console is closed. */
  warn(text: string): void;
}

export class Transfers {
  private readonly open = new Map<string, AbortController>();
  private count = 0;

  constructor(private readonly emit: Emit) {}

  async during<Result>(title: string, work: (transfer: Transfer) => Promise<Result>): Promise<Result> {
    const id = `transfer-${++this.count}`;
    const controller = new AbortController();
    const tell = (stage: TransferNews["stage"], text: string, percentage?: number): void =>
      this.emit({ name: "transfer", body: { id, stage, text, percentage } });
    this.open.set(id, controller);
    tell("start", title);
    try {
      return await work({
        signal: controller.signal,
        report: (text, percentage) => tell("update", text, percentage),
        warn: (text) => this.emit(told(text, "important")),
      });
    } finally {
      this.open.delete(id);
      tell("end", title);
    }
  }

  /** Without an id, all of them. */
  cancel(id?: string): void {
    for (const [each, controller] of this.open) if (id === undefined || id === each) controller.abort();
  }
}
