/** Asks for one line after another, for as long as someone listens. */
import type { EventEmitter } from "node:events";
import { listenerSite, type ReadSite } from "./terminal";

/** Code that has had its line gets this long to stop listening, or to print its next prompt. */
const SETTLE_MS = 25;
/** A listener that stands by gets a question once code has seemed to wait for it at two looks this far apart. */
const LOOK_MS = 150;

export class Listening {
  private site?: ReadSite;
  private asking?: AbortController;
  private looking?: NodeJS.Timeout;
  /** It was added at load, and listens for good: that alone does not say that a line is wanted now. */
  private standsBy = (): boolean => false;
  private readonly removals: (() => void)[] = [];

  constructor(
    private readonly isWanted: () => boolean,
    private readonly deliver: (line: string) => void,
  ) {}

  /** A listener to one of `events` wants a line. Those to `others` only go with it. */
  follow(emitter: EventEmitter, events: string[], others: string[] = []): void {
    emitter.on("newListener", (event: string, listener: () => void) => {
      const remove = (): void => void emitter.removeListener(event, listener);
      if (others.includes(event)) this.removals.push(remove);
      if (!events.includes(event)) return;
      const site = listenerSite();
      if (!site.mayRead()) return;
      this.site = site;
      const mayStandBy = site.awaited !== undefined && (event === "line" || event === "data");
      const isOnce = (): boolean => emitter.rawListeners(event).some((each) => "listener" in each);
      this.standsBy = () => mayStandBy && !isOnce() && others.every((other) => emitter.listenerCount(other) === 0);
      if (!mayStandBy) this.removals.push(remove);
      this.review();
    });
    for (const event of ["removeListener", "pause", "resume", "close"]) emitter.on(event, () => this.review());
  }

  private review(): void {
    setTimeout(() => {
      clearTimeout(this.looking);
      if (this.site && this.isWanted())
        return void (this.asking ?? (this.standsBy() ? this.look(this.site) : this.ask(this.site)));
      this.stopAsking();
    }, SETTLE_MS);
  }

  private stopAsking(): void {
    this.asking?.abort();
    this.asking = undefined;
  }

  private look(site: ReadSite, seen?: ReadSite): void {
    this.looking = setTimeout(() => {
      const waiting = site.awaited!();
      if (!waiting || waiting.ended !== seen?.ended) return this.look(site, waiting);
      void this.ask(waiting, waiting.ended);
    }, LOOK_MS).unref();
  }

  private async ask(site: ReadSite, ended?: AbortSignal): Promise<void> {
    const { signal } = (this.asking = new AbortController());
    const withdraw = (): void => (this.stopAsking(), this.review());
    ended?.addEventListener("abort", withdraw, { signal });
    try {
      const line = await site.read("", signal);
      if (signal.aborted) return;
      if (line === undefined) this.dismiss();
      else this.deliver(line);
    } catch (error) {
      this.dismiss();
      site.fail(error);
    }
    this.stopAsking();
    this.review();
  }

  /** The listeners of a node that has failed, or was given up, would take the line of its next run. */
  private dismiss(): void {
    for (const remove of this.removals.splice(0)) remove();
  }
}
