/** Reports one attempt's custom events and store operations, at a cost that stays small however many there are. */
import { ACTIVITY_INTERVAL_MS, KEPT_ACTIVITY } from "../../../protocol/limits";
import type { RunnerEvent } from "../../../protocol/runner/events";
import type { HostLink } from "../link/host-link";

/** Called only for an entry that is reported, since writing a value is most of the cost. */
type Entry = (place: { taskId: string; index: number }) => RunnerEvent;

class Feed {
  private count = 0;
  private readonly unsent: [Entry, number][] = [];
  private sentAt = performance.now();
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly link: HostLink,
    private readonly taskId: string,
  ) {}

  add(entry: Entry): void {
    const index = this.count++;
    if (index < KEPT_ACTIVITY) return this.send(entry, index);
    if (this.unsent.push([entry, index]) > KEPT_ACTIVITY) this.unsent.shift();
    if (performance.now() - this.sentAt >= ACTIVITY_INTERVAL_MS) this.sendNewest();
    else this.timer ??= setTimeout(() => this.sendNewest(), ACTIVITY_INTERVAL_MS).unref();
  }

  flush(): void {
    for (const waiting of this.unsent.splice(0)) this.send(...waiting);
  }

  private sendNewest(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const newest = this.unsent.pop();
    if (newest) this.send(...newest);
  }

  private send(entry: Entry, index: number): void {
    this.sentAt = performance.now();
    try {
      this.link.report(entry({ taskId: this.taskId, index }));
    } catch {
      // This is inside the user's own call, which must not fail for a value that cannot be written.
    }
  }
}

/** A subgraph's writer passes each chunk on to that of the task around it. */
let isPassingOn = false;

export class Activity {
  private events?: Feed;
  private operations?: Feed;

  constructor(
    readonly link: HostLink,
    readonly taskId: string,
  ) {}

  noteEvent(data: unknown, name?: string): void {
    const sent = asItIsNow(data);
    this.events ??= new Feed(this.link, this.taskId);
    this.events.add((place) => ({ kind: "custom", ...place, name, data: this.link.hash(sent) }));
  }

  noteOperation(entry: Entry): void {
    (this.operations ??= new Feed(this.link, this.taskId)).add(entry);
  }

  /** The task's config, with a stream writer that also tells of each chunk. */
  withWriter<Config>(config: Config): Config {
    const { writer } = config as { writer?: (...chunk: unknown[]) => unknown };
    if (typeof writer !== "function") return config;
    const watched = (...chunk: unknown[]): unknown => {
      if (isPassingOn) return writer(...chunk);
      this.noteEvent(chunk[0]);
      isPassingOn = true;
      try {
        return writer(...chunk);
      } finally {
        isPassingOn = false;
      }
    };
    return { ...config, writer: watched };
  }

  flush(): void {
    this.events?.flush();
    this.operations?.flush();
  }
}

/** A loop may send one object again and again, with other counts in it. */
function asItIsNow(data: unknown): unknown {
  try {
    return Object.getPrototypeOf(data ?? 0) === Object.prototype ? { ...(data as object) } : data;
  } catch {
    return data;
  }
}
