/**
 * What an application's processes have sent, and the host has not yet handled. Pipes are read as fast as they fill, so
 * that a backlog takes none of the application's memory and does not delay its exit.
 */
import { PassThrough, type Readable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import { frameCutter } from "../../protocol/frames";
import { Spool } from "./spool";

/** What is handled between two looks at the pipes: while they are busy, and while they are not. */
const SHORT_TURN_BYTES = 16_000;
const LONG_TURN_BYTES = 256_000;
/** A message names its method within so many bytes. */
const HEAD_BYTES = 48;

/** One process's messages. */
class Inbox {
  readonly output = new PassThrough();
  /** Counts of chunks. */
  added = 0;
  taken = 0;
  private readonly spool = new Spool();
  private readonly messages: Buffer[] = [];
  private readonly cut = frameCutter((body) => this.messages.push(body));

  constructor(
    readonly pipe: Readable,
    readonly onHandled: () => void,
  ) {}

  add(chunk: Buffer): void {
    this.added++;
    this.spool.add(chunk);
    if (this.spool.isFull) this.pipe.pause();
  }

  get next(): Buffer | undefined {
    for (let chunk; this.messages.length === 0 && (chunk = this.spool.take()); this.taken++) this.cut(chunk);
    if (!this.spool.isFull) this.pipe.resume();
    return this.messages[0];
  }

  /** Gives its length. */
  handOn(): number {
    const body = this.messages.shift()!;
    this.output.write(Buffer.concat([Buffer.from(`Content-Length: ${body.length}\r\n\r\n`), body]));
    return body.length;
  }

  drop(): void {
    this.spool.clear();
    this.messages.length = 0;
  }
}

export class Backlog {
  private readonly inboxes = new Set<Inbox>();
  private turn?: NodeJS.Immediate;
  private hasRead = false;

  /** It stands in for a process's pipe. `handled` resolves once that has closed, and all that it brought is handed on. */
  add(pipe: Readable): { messages: Readable; handled: Promise<void> } {
    let inbox!: Inbox;
    const handled = new Promise<void>((resolve) => (inbox = new Inbox(pipe, resolve)));
    this.inboxes.add(inbox);
    inbox.output.on("close", () => (pipe.destroy(), inbox.drop()));
    pipe.on("close", () => this.schedule());
    pipe.on("data", (chunk: Buffer) => {
      inbox.add(chunk);
      this.hasRead = true;
      this.schedule();
    });
    this.schedule();
    return { messages: inbox.output, handled };
  }

  /** Resolves when all that has been read by now is handed on. A process that is still there may never fall silent. */
  async caughtUp(): Promise<void> {
    const goals = [...this.inboxes].map((inbox) => ({ inbox, added: inbox.added }));
    while (goals.some(({ inbox, added }) => inbox.next && inbox.taken <= added)) await nextTurn();
  }

  /** What has not been handed on is dropped. */
  close(): void {
    for (const { output } of this.inboxes) output.destroy();
  }

  private schedule(): void {
    this.turn ??= setImmediate(() => this.takeTurn());
  }

  private takeTurn(): void {
    let left = this.hasRead ? SHORT_TURN_BYTES : LONG_TURN_BYTES;
    [this.turn, this.hasRead] = [undefined, false];
    const due = this.due();
    if (!due) return;
    do left -= due.handOn();
    while (left > 0 && due.next && this.due() === due);
    // The others go first next time, so a busy process holds none of them up.
    this.inboxes.delete(due);
    this.inboxes.add(due);
    this.schedule();
  }

  /** A call may go on from where one in another process has ended. So it begins only after all that was sent before it. */
  private due(): Inbox | undefined {
    for (const inbox of this.inboxes)
      if (inbox.pipe.closed && !inbox.next && this.inboxes.delete(inbox)) inbox.onHandled();
    const waiting = [...this.inboxes].filter(({ next }) => next);
    if (waiting.length < 2) return waiting[0];
    const times = waiting.map(({ next }) => beginningOf(next!));
    return waiting[times.indexOf(Math.min(...times))];
  }
}

/** The time of a `began`. Any other message is due at once. */
function beginningOf(message: Buffer): number {
  if (!message.subarray(0, HEAD_BYTES).includes('"began"')) return 0;
  try {
    return Number((JSON.parse(message.toString()) as { params: { at: unknown } }).params.at) || 0;
  } catch {
    // The connection says what is wrong with it.
    return 0;
  }
}
