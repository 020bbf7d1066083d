/** Decides which of an application's calls the session shows. Stops take their turns, and the other calls run on. */
import { LRUCache } from "lru-cache";
import type { WaitingStop } from "../../protocol/client/application";
import type { Thread } from "../../store/thread";
import type { DebuggerEvent, Emit } from "../events";
import { stopEventOf } from "../inspect/status";
import type { MadeStop } from "../stop";
import type { Target } from "../targets/target";
import type { ThreadSession } from "../thread-session";

/** More than the processes are likely to keep. */
const REMEMBERED_TARGETS = 1000;
const OF_A_THREAD: DebuggerEvent["name"][] = ["langgraph/checkpoint", "langgraph/checkpointChanged"];
const OF_A_RUN: DebuggerEvent["name"][] = ["langgraph/task", "langgraph/token", "continued"];

export interface Audience {
  emit: Emit;
  /** The status of the session that has the focus, and with a stop that too. */
  announce(stop?: MadeStop): void;
  inTurn(work: () => void): Promise<void>;
}

export class Stage {
  /** The focus, and those whose calls have not returned. */
  readonly sessions = new Set<ThreadSession>();
  private readonly targets = new LRUCache<string, Target>({ max: REMEMBERED_TARGETS });
  private queue: ThreadSession[] = [];
  /** The client was last told of a stop. Until it continues, only another stop moves the focus. */
  private isStopShown = false;
  private shown?: ThreadSession;

  constructor(private readonly audience: Audience) {}

  get focus(): ThreadSession {
    return this.shown!;
  }

  get isFollowing(): boolean {
    return !this.isStopShown;
  }

  get waiting(): WaitingStop[] {
    return this.queue.map((session) => ({
      graph: session.thread.graph,
      threadId: session.thread.id,
      description: stopEventOf(session.scene(), session.stop!, session.liveness).description,
    }));
  }

  /** The session whose call on that thread has not returned. One that is held comes first. */
  sessionOf(thread: Thread): ThreadSession | undefined {
    return [this.focus, ...this.queue, ...this.sessions].find((each) => each.thread === thread && each.isCallOpen);
  }

  lastTargetOf(thread: Thread): Target | undefined {
    return this.targets.get(keyOf(thread));
  }

  /** For a call that has begun. */
  add(session: ThreadSession): void {
    this.sessions.add(session);
    this.targets.set(keyOf(session.thread), session.around.target);
    this.later(() => this.follow(session));
  }

  /** For a call that has returned. */
  ended(session: ThreadSession): void {
    this.later(() => {
      if (!this.showNext()) this.follow(session);
      if (session !== this.focus) this.leave(session);
    });
  }

  /** At the user's wish. A held call that it takes the place of waits, first in the queue. */
  show(session: ThreadSession): void {
    this.moveTo(session);
    if (session.stop) return this.showStop(session.stop);
    this.goOn();
  }

  /** The client has nothing left to run here, and leaves the application to go on. */
  goOn(): void {
    this.emit(this.focus, { name: "continued", body: {} });
    this.audience.announce();
  }

  /** With nothing said, for a run of the command that is about to begin. */
  reset(session: ThreadSession): void {
    this.moveTo(session);
    this.isStopShown = false;
  }

  emit(session: ThreadSession, event: DebuggerEvent): void {
    if (OF_A_THREAD.includes(event.name) && session.thread !== this.focus.thread) return;
    if (OF_A_RUN.includes(event.name) && session !== this.focus) return;
    if (event.name === "continued") {
      this.isStopShown = false;
      this.later(() => this.showNext());
    }
    this.audience.emit(event);
  }

  announce(session: ThreadSession, stop?: MadeStop): void {
    const wasWaiting = this.queue.includes(session);
    if (!session.isHeld) this.queue = this.queue.filter((other) => other !== session);
    if (stop?.cause === "run" && session.isHeld && session.isCallOpen) {
      if (!wasWaiting) this.queue.push(session);
      return this.later(() => this.showNext() || this.audience.announce());
    }
    if (session !== this.focus) return wasWaiting ? this.audience.announce() : undefined;
    // A call that returns is no stop, unless the user was stepping it or standing in it.
    const isAwaited = !session.hasCall || this.isStopShown || (isStepped(session) && this.queue.length === 0);
    if (stop && (session.isCallOpen || isAwaited)) this.showStop(stop);
    else this.audience.announce();
  }

  async close(): Promise<void> {
    this.queue = [];
    await Promise.all([...this.sessions].map((session) => session.close()));
  }

  /** After the command at work, whose thread must not change under it. */
  private later(work: () => unknown): void {
    void this.audience.inTurn(() => void work());
  }

  /** The user is at work on the focus: they stand in its run, or wait for that to stop. */
  private get isTaken(): boolean {
    const { focus } = this;
    return focus.stop ? focus.isHeld : !focus.isCallOpen || isStepped(focus);
  }

  private showNext(): boolean {
    const next = this.queue.includes(this.focus) ? this.focus : this.isTaken ? undefined : this.queue[0];
    if (next) this.show(next);
    return next !== undefined;
  }

  /** While nothing stands still, the screen goes with the calls. */
  private follow(session: ThreadSession): void {
    if (this.isStopShown || !this.focus.stop || this.focus.isHeld || session.isHeld || !this.sessions.has(session))
      return;
    this.moveTo(session);
    this.audience.announce();
  }

  private showStop(stop: MadeStop): void {
    this.isStopShown = true;
    this.audience.announce(stop);
  }

  private moveTo(session: ThreadSession): void {
    const old = this.shown;
    this.shown = session;
    this.sessions.add(session);
    this.queue = this.queue.filter((other) => other !== session);
    if (old && old !== session) this.leave(old);
  }

  private leave(session: ThreadSession): void {
    if (!session.hasCall && this.sessions.delete(session)) void session.close();
    else if (session.isHeld && !this.queue.includes(session)) this.queue.unshift(session);
  }
}

function isStepped({ mode }: ThreadSession): boolean {
  return mode !== undefined && mode.kind !== "continue";
}

function keyOf({ graph, id }: Thread): string {
  return JSON.stringify([graph, id]);
}
