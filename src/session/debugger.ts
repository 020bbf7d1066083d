/** One debug session: what it has launched, the thread that has the focus, the breakpoints, and the order of commands. */
import type { Launch, LaunchRequest } from "../protocol/client/launch";
import type { MadeAt, RequestArguments } from "../protocol/client/requests";
import type { Status } from "../protocol/client/status";
import { newThreadId, Thread } from "../store/thread";
import { Announcer } from "./announcer";
import { applicationErrors } from "./application/errors";
import type { ApplicationSession } from "./application/session";
import { Breakpoints } from "./breakpoints";
import { CommandQueue } from "./command-queue";
import { sessionErrors } from "./errors";
import { told, type Emit } from "./events";
import { launchIn } from "./launch-request";
import { Launched } from "./launched";
import { LaunchedTurn } from "./launched-turn";
import type { Planner, Planning } from "./plan";
import { Prompts } from "./prompts";
import { ProtocolLog } from "./protocol-log";
import { reloading } from "./reload";
import { Replays } from "./replay/replays";
import { sceneOf, type Scene } from "./scene";
import type { Settings } from "./settings";
import { Shapes } from "./shapes";
import type { MadeStop } from "./stop";
import type { LineDebugging } from "./targets/line-debugging";
import type { Link } from "./targets/link";
import { NotebookSource } from "./targets/notebook-source";
import type { Target } from "./targets/target";
import { ThreadSession } from "./thread-session";
import { Transfers } from "./transfers";
import { Tries } from "./tries/tries";

/** What there is once a launch has worked. */
type Session =
  { focus: ThreadSession; turn: LaunchedTurn; application?: undefined } | { application: ApplicationSession };

export class Debugger {
  readonly breakpoints = new Breakpoints(
    () =>
      this.launched && {
        graph: this.target.identity,
        file: this.target.project.file,
        shapes: new Shapes(this.target.description.shape, this.focus.thread.details),
        isAmongOthers: this.launched.application !== undefined,
      },
  );
  readonly prompts: Prompts;
  readonly transfers: Transfers;
  readonly tries = new Tries();
  readonly replays: Replays;
  readonly log = new ProtocolLog();
  private readonly queue: CommandQueue;
  private readonly announcer: Announcer;
  private readonly notebooks = new NotebookSource();
  private launched?: Session;
  /** It is there to be closed, also while a launch is under way. */
  private owned?: Launched;
  private isConfigured = false;
  private closing?: Promise<void>;
  /** Resolves once the queries that wait for the store have begun. */
  private lastLook?: Promise<void>;

  constructor(
    private readonly link: Link,
    listener: Emit,
  ) {
    this.queue = new CommandQueue(listener);
    this.prompts = new Prompts(this.queue.emit);
    this.transfers = new Transfers(this.queue.emit);
    this.replays = new Replays(link, this.notebooks, listener);
    this.announcer = new Announcer(() => {
      const { focus, target, settings } = this;
      return {
        scene: focus.scene(),
        stop: focus.stop,
        liveness: focus.liveness,
        target,
        settings,
        application: this.session.application?.status(),
      };
    }, this.queue.emit);
  }

  get isLoaded(): boolean {
    return this.launched !== undefined;
  }

  get focus(): ThreadSession {
    return focusOf(this.session);
  }

  get target(): Target {
    return this.focus.around.target;
  }

  get settings(): Settings {
    return this.focus.around.settings;
  }

  get lines(): LineDebugging {
    return this.focus.around.lines;
  }

  /** An application's graph has only its key. */
  get graphLaunch(): Launch {
    const { session } = this;
    return session.application
      ? { ...session.application.launch, graph: this.focus.thread.graph }
      : session.turn.launch;
  }

  status(): Status {
    return this.announcer.status();
  }

  /** At the cursor, or at another checkpoint of this or another of the graph's threads. */
  scene({ checkpointId, threadId }: { checkpointId?: string; threadId?: string } = {}): Scene {
    const thread = this.threadNamed(threadId ?? this.focus.thread.id);
    if (thread === this.focus.thread) return this.focus.scene(checkpointId);
    if (thread.checkpoints.size === 0) throw sessionErrors.unknownThread(thread.id);
    return sceneOf(thread, this.target.description.shape, checkpointId);
  }

  /** After the commands that came before. Its events follow its answer. */
  inTurn<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    return this.queue.add(work);
  }

  /** For the thread that has the focus. To be called in turn. */
  command<Result = void>(madeAt: MadeAt, planner: Planner<Result>): Promise<Result> {
    const focus = focusOf(this.configured);
    if (this.queue.predatesRun && madeAt.stopId === undefined) throw sessionErrors.running();
    return focus.command(madeAt, planner);
  }

  /** Loads the graph and opens the launch's thread, or readies the application. Nothing runs until the client is configured. */
  async launch(request: LaunchRequest): Promise<void> {
    if (this.closing) throw sessionErrors.closed();
    if (this.launched) throw sessionErrors.launchedTwice();
    const given = launchIn(request);
    const launch = "graph" in given && given.replay ? await this.replays.intoStore(given, given.replay) : given;
    const logFile = this.log.open(launch.trace, launch.cwd);
    if (logFile) this.queue.emit(told(`The trace is in ${logFile}`, launch.trace === true ? "important" : "console"));
    const owned = (this.owned = this.newLaunched());
    this.breakpoints.turnOff(launch.noDebug);
    try {
      this.launched =
        "command" in launch
          ? { application: owned.application(launch) }
          : { focus: await owned.graph(launch), turn: new LaunchedTurn(launch) };
      if (this.closing) throw sessionErrors.closed();
      // A thread that cannot be read fails the launch.
      this.status();
      if (this.isConfigured) await this.begin();
      else this.announce();
    } catch (error) {
      await this.closeOwned();
      throw error;
    }
  }

  async configurationDone(): Promise<void> {
    if (this.isConfigured) return;
    this.isConfigured = true;
    if (this.launched) await this.begin();
  }

  /** It is taken during a run too. */
  restart(request: LaunchRequest | undefined): Promise<void> {
    const session = this.configured;
    const changed = request && (request.graph ?? request.command) ? launchIn(request) : undefined;
    if (session.application) return session.application.restart(changed && "command" in changed ? changed : undefined);
    return session.focus.command("anywhere", session.turn.restart(changed && "graph" in changed ? changed : undefined));
  }

  /** For Continue. Says whether that is all that there is to do. */
  leavesItToApplication(): boolean {
    return this.configured.application?.goOn() ?? false;
  }

  followCalls(): void {
    this.configured.application?.followCalls();
  }

  /** Says whether it did. */
  reload(args: RequestArguments<"langgraph/reload">): Promise<boolean> {
    const focus = focusOf(this.configured);
    return focus.command(
      args.ifChanged ? "anywhere" : {},
      reloading(args, focus, () => this.announce()),
    );
  }

  /** They stand in for the notebook's file, from the launch on. It loads nothing. */
  setUnsavedCells(path: string, cells: string[] | undefined): void {
    this.notebooks.setUnsaved(path, cells);
    if (!this.launched) return;
    const before = this.target.code.is;
    this.target.lookAtDisk();
    if (this.target.code.is !== before) this.announce();
  }

  /** Without an id, a new thread. `fill` may first write to it. */
  async openThread(
    madeAt: MadeAt,
    id = newThreadId(),
    fill?: (thread: Thread, planning: Planning) => Promise<void>,
    graph?: string,
  ): Promise<void> {
    const session = this.configured;
    if (session.application && fill) throw applicationErrors.noImport();
    if (session.application) return session.application.openThread(graph, id);
    const next = await session.focus.command<ThreadSession | null>(madeAt, async (planning) => {
      const thread = this.threadNamed(id);
      if (thread === session.focus.thread) return { do: "reopen", result: (await fill?.(thread, planning), null) };
      try {
        await fill?.(thread, planning);
        return { do: "close", result: new ThreadSession(thread, session.focus.around) };
      } finally {
        thread.release();
      }
    });
    if (!next) return;
    session.focus = next;
    this.announce(next.stop);
  }

  /** At once, and again after any command that is on its way to start a run. */
  async pause(): Promise<void> {
    const session = this.configured;
    const paused = session.application ? session.application.pause() : session.focus.pause();
    if (this.queue.isBusy) void this.inTurn(() => void this.shown?.pause());
    await paused;
  }

  /** Resolves when a run that is under way goes by the present breakpoints. */
  async updateHolds(): Promise<void> {
    const sessions = this.launched?.application?.stage.sessions ?? [this.shown];
    await Promise.all([...sessions].map((session) => session?.updateHolds()));
  }

  announce(stop?: MadeStop): void {
    if (!this.launched) return;
    if (stop?.cause === "run") this.target.lookAtDisk();
    this.announcer.announce(stop);
    this.lines.anticipate();
  }

  /** It does not wait its turn, so that it ends a load that hangs. */
  close(): Promise<void> {
    this.transfers.cancel();
    return (this.closing ??= this.lastLook?.then(() => this.closeOwned()) ?? this.closeOwned());
  }

  /** A query sees every step that the runner has reported, also one that was waiting for its transaction. */
  look<Result>(query: () => Result | Promise<Result>): Result | Promise<Result> {
    const written = this.shown?.catchUp();
    if (!written) return query();
    const answer = written.then(query);
    const look = (this.lastLook = written.then(() => {
      if (this.lastLook === look) this.lastLook = undefined;
    }));
    return answer;
  }

  private get session(): Session {
    if (!this.launched) throw this.closing ? sessionErrors.closed() : sessionErrors.notLaunched();
    return this.launched;
  }

  private get configured(): Session {
    const { session } = this;
    if (!this.isConfigured) throw sessionErrors.notConfigured();
    return session;
  }

  private get shown(): ThreadSession | undefined {
    return this.launched && focusOf(this.launched);
  }

  private newLaunched(): Launched {
    const { link, breakpoints, prompts, log, notebooks, announcer, queue } = this;
    return new Launched({
      link,
      breakpoints,
      prompts,
      transfers: this.transfers,
      log,
      notebooks,
      emit: queue.emit,
      focus: () => this.shown,
      inTurn: (work) => this.inTurn(() => (this.launched ? work() : undefined)),
      knowsOfFailedLoad: () => queue.knowsOfFailedLoad,
      nextStopId: () => announcer.nextStopId(),
      announce: (stop) => this.announce(stop),
      recorded: () => {
        if (this.launched && announcer.hasOutdatedDiagram(this.focus.thread)) this.announce();
      },
    });
  }

  private threadNamed(id: string): Thread {
    const { thread } = this.focus;
    return id === thread.id ? thread : new Thread(thread.store, thread.graph, id);
  }

  private async begin(): Promise<void> {
    const { session } = this;
    if (!session.application) return session.focus.command({}, session.turn.begin);
    await session.application.start();
    this.announce();
  }

  private async closeOwned(): Promise<void> {
    const { launched, owned } = this;
    this.launched = this.owned = undefined;
    await Promise.all([
      launched?.application ? launched.application.close() : launched?.focus.close(),
      owned?.closeTargets(),
      this.replays.stop(),
    ]);
    await owned?.closeStore();
  }
}

function focusOf(session: Session): ThreadSession {
  return session.application ? session.application.stage.focus : session.focus;
}
