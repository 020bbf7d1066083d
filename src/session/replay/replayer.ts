/** Replays transcripts, one after another, on one load of the graph. */
import { resolve } from "node:path";
import { getVariable } from "../../project/environment";
import { locate } from "../../project/resolve";
import type { Launch } from "../../protocol/client/launch";
import type { ReplayDifference } from "../../protocol/client/replay";
import type { TurnSettings } from "../../protocol/client/turns";
import { messageOf } from "../../protocol/errors";
import type { Value } from "../../protocol/values";
import type { Thread } from "../../store/thread";
import { identityNamed, mayBeLoaded } from "../application/graph-key";
import { Tolerance } from "../calls/tolerance";
import { mapTexts } from "../credentials/leaves";
import { Shapes } from "../shapes";
import type { Link } from "../targets/link";
import { LoadedTarget } from "../targets/loaded-target";
import type { NotebookSource } from "../targets/notebook-source";
import type { Output } from "../targets/runners";
import { checkComparable, checkGated, givenIn } from "./checks";
import { Comparison } from "./compare";
import { replayErrors } from "./errors";
import { IdProofs } from "./id-proofs";
import type { Court } from "./judge";
import { keysNamedIn, keysUsedBy, PLACEHOLDER, placeholderFor, withCredentials } from "./placeholders";
import { Player } from "./player";
import { lossIn, type Portable } from "./portable";
import { Transcriber } from "./transcribe";
import type { Transcript } from "./transcript";

export interface Surroundings {
  link: Link;
  notebooks: NotebookSource;
  output: Output;
  signal: AbortSignal;
}

export interface Play {
  transcript: Transcript;
  portable: Portable;
  /** Gives an empty thread to run in. */
  newThread(): Thread;
  /** For one whose run is made again. */
  discard?(thread: Thread): Promise<unknown>;
  ignore: string[];
  ignoreText: RegExp[];
}

export interface Played {
  thread: Thread;
  difference?: ReplayDifference;
  /** Before the step that differs. */
  checkpointId?: string;
}

const MINUTE_MS = 60_000;

export class Replayer {
  readonly target: LoadedTarget;
  private threadId?: string;
  private settings: TurnSettings = {};
  private readonly refusals = new Map<string, unknown>();
  private readonly ids = new IdProofs();
  private loadedAt = Date.now();

  /** `launch` gains a placeholder for each key that turns out to be missing. */
  constructor(
    public launch: Launch,
    private readonly around: Surroundings,
    private readonly recordsAnew = false,
  ) {
    const listener = { output: around.output, codeChanged: () => {}, threadId: () => this.threadId };
    this.target = new LoadedTarget(launch, around.link, listener, around.notebooks);
    this.target.secrets.addSettings({ context: { secret: PLACEHOLDER } });
  }

  /** Loads the graph, unless it has been loaded with all that the transcript needs. */
  async prepare(transcript?: Transcript): Promise<void> {
    this.threadId = transcript?.threadId;
    // A factory may need them.
    this.settings = withCredentials(transcript?.turns[0]!.settings ?? {}, this.launch, true);
    const { cwd = ".", graph } = this.launch;
    if (transcript?.origin === "application" && !mayBeLoaded(identityNamed(resolve(cwd), graph)))
      throw replayErrors.notLoadable(graph);
    if (this.addPlaceholders(transcript ? keysUsedBy(transcript) : []) || !this.target.isLoaded) await this.load();
  }

  /** As `prepare`, but a factory may refuse one thread's settings and take the next one's. Any other failure is thrown. */
  async refusalOf(transcript: Transcript): Promise<unknown> {
    const settings = JSON.stringify(transcript.turns[0]!.settings ?? {});
    if (this.refusals.has(settings)) return this.refusals.get(settings);
    return this.prepare(transcript).catch((error: unknown) => {
      if ([...this.refusals.values()].some((earlier) => messageOf(earlier) === messageOf(error))) throw error;
      this.refusals.set(settings, error);
      return error;
    });
  }

  checkLoaded(): void {
    if (!this.target.isLoaded && this.refusals.size > 0) throw [...this.refusals.values()][0];
  }

  /** It throws if the thread cannot be replayed. */
  async play(play: Play): Promise<Played> {
    if (!this.recordsAnew) checkGated(play.transcript);
    const played = await this.playOnce(play);
    if (this.recordsAnew) return played;
    const { difference } = played;
    // A node that builds its own client has found its key missing.
    const lackedKey = difference?.kind === "error" && this.addPlaceholders(keysNamedIn(difference.actual));
    const sequel = this.ids.sequel(this.loadedAt);
    if (!lackedKey && sequel === "none") {
      if (!difference) checkComparable(play.transcript, play.ignore);
      return played;
    }
    await play.discard?.(played.thread);
    if (lackedKey || sequel === "afterReload") await this.load();
    return this.play(play);
  }

  private async load(): Promise<void> {
    this.loadedAt = Date.now();
    await this.target.load({ ...this.launch, ...this.settings }).catch((error: unknown) => {
      if (!this.addPlaceholders(keysNamedIn(messageOf(error)))) throw error;
      return this.load();
    });
  }

  private addPlaceholders(names: string[]): boolean {
    if (this.recordsAnew || names.length === 0) return false;
    const { env } = this.target.isLoaded ? this.target.project : locate(this.launch, []);
    const missing = names.filter((name) => !getVariable(env, name) && this.launch.env?.[name] !== placeholderFor(name));
    const placeholders = Object.fromEntries(missing.map((name) => [name, placeholderFor(name)]));
    if (missing.length > 0) this.launch = { ...this.launch, env: { ...this.launch.env, ...placeholders } };
    return missing.length > 0;
  }

  private async playOnce({ transcript, portable, newThread, ignore, ignoreText }: Play): Promise<Played> {
    const { target, recordsAnew } = this;
    const thread = newThread();
    if (recordsAnew) this.threadId = thread.id;
    let begun = 0;
    let given: ReturnType<typeof givenIn> | undefined;
    const tolerance = new Tolerance({
      recordedAt: () => transcript.turns.slice(0, begun).flatMap(({ at }) => at.map((minute) => new Date(minute))),
      runsAt: () => minutesSince(this.loadedAt),
      given: () => (given ??= givenIn(transcript, target.files)),
      mayBeFresh: (change) => recordsAnew || this.ids.mayBeFresh(change),
      ignoredTexts: ignoreText,
    });
    const live = (value: Value, what: string): Value => {
      const loss = lossIn(value);
      if (loss !== undefined) throw replayErrors.lossy(what, loss);
      return portable.local(tolerance.renamed(value));
    };
    const transcriber = new Transcriber(thread, portable);
    const comparison = new Comparison(tolerance, ignore, transcript.origin === undefined);
    const court: Court = { transcript, recordsAnew, thread, portable, transcriber, tolerance, comparison, live };
    const player = new Player(court, target, this.launch);
    try {
      for (const turn of transcript.turns) {
        const ending = await player.play(turn, transcript.turns[begun++ - 1], this.around.signal);
        if (ending.problem) throw ending.problem as Error;
        if (!ending.found) continue;
        const { step, path, kind, message, expected, actual, checkpointId } = ending.found;
        const source = new Shapes(target.description.shape, thread.details).node(
          path.slice(0, -1),
          path.at(-1) ?? "",
        )?.source;
        const texts = mapTexts({ message, expected, actual }, target.secrets.hide);
        return {
          thread,
          difference: { turn: begun, step, node: path.join("/"), kind, ...texts, source },
          checkpointId,
        };
      }
      return { thread };
    } finally {
      await player.close();
    }
  }
}

function minutesSince(start: number): Date[] {
  const now = Date.now();
  const count = Math.max(0, Math.ceil((now - start) / MINUTE_MS));
  return [...Array.from({ length: count }, (_, minute) => new Date(start + minute * MINUTE_MS)), new Date(now)];
}
