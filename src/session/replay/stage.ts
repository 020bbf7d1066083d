/** The session in which one thread is replayed. Nobody looks at it, and it has no breakpoints. */
import type { Launch } from "../../protocol/client/launch";
import type { TurnSettings } from "../../protocol/client/turns";
import type { JsonObject } from "../../protocol/values";
import type { Thread } from "../../store/thread";
import { Breakpoints } from "../breakpoints";
import type { Planner } from "../plan";
import type { Director } from "../run/director";
import { Settings } from "../settings";
import { Attachments, LineDebugging } from "../targets/line-debugging";
import type { Target } from "../targets/target";
import { ThreadSession } from "../thread-session";
import type { Court } from "./judge";
import { withCredentials } from "./placeholders";

const ignore = (): void => {};
const PLAIN = { reuseModelReplies: false, reuseToolResults: false, streamTokens: false };

export class Stage {
  readonly session: ThreadSession;
  private onStop = ignore;

  constructor(
    thread: Thread,
    target: Target,
    private readonly launch: Launch,
    private readonly court: Court,
    director: Director,
  ) {
    let stops = 0;
    this.session = new ThreadSession(thread, {
      target,
      director,
      settings: new Settings(PLAIN, target, court.recordsAnew ? undefined : court.transcript.threadId),
      breakpoints: new Breakpoints(() => undefined),
      lines: new LineDebugging(target, new Attachments(), { debuggers: () => [], attach: ignore, tell: ignore }),
      emit: ignore,
      recorded: ignore,
      announce: (stop) => stop && this.onStop(),
      nextStopId: () => ++stops,
      knowsOfFailedLoad: () => false,
      isWatched: () => false,
    });
  }

  /** It gives up a run that is still under way. */
  async runUntilStop(planner: Planner): Promise<void> {
    await this.session.command("anywhere", planner);
    if (!this.session.stop) await new Promise<void>((resolve) => (this.onStop = resolve));
  }

  settingsFrom(recorded: TurnSettings): TurnSettings {
    const local = this.court.portable.local(recorded as JsonObject) as TurnSettings;
    return withCredentials(local, this.launch, !this.court.recordsAnew);
  }
}
