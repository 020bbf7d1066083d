/** One debug session: its target, the thread that has the focus, the breakpoints, and the order of commands. */
import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import type { Launch } from "../protocol/client/launch";
import type { MadeAt, RequestArguments } from "../protocol/client/requests";
import type { Status } from "../protocol/client/views";
import { Store } from "../store/store";
import { Thread } from "../store/thread";
import { Announcer } from "./announcer";
import { importInto, onlyThreadOf } from "./app-threads/commands";
import { Breakpoints } from "./breakpoints";
import { CommandQueue } from "./command-queue";
import { sessionErrors } from "./errors";
import { told, type Emit } from "./events";
import { checkedInput } from "./input";
import { LaunchedTurn } from "./launched-turn";
import type { Planner, Planning } from "./plan";
import { Prompts } from "./prompts";
import { ProtocolLog } from "./protocol-log";
import { reloading } from "./reload";
import { sceneOf, type Scene } from "./scene";
import { Settings } from "./settings";
import { Shapes } from "./shapes";
import type { MadeStop } from "./stop";
import { Attachments, LineDebugging } from "./targets/line-debugging";
import type { Link } from "./targets/link";
import { LoadedTarget } from "./targets/loaded-target";
import { NotebookSource } from "./targets/notebook-source";
import type { Target } from "./targets/target";
import { ThreadSession, type Surroundings } from "./thread-session";

/** What there is once a launch has worked. */
interface Launched {
  around: Surroundings;
  focus: ThreadSession;
  turn: LaunchedTurn;
}

export class Debugger {
  readonly breakpoints = new Breakpoints(
    () =>
      this.launched && {
        graph: this.target.identity,
        file: this.target.project.file,
        shapes: new Shapes(this.target.description.shape, this.focus.thread.details),
      },
  );
  readonly prompts: Prompts;
  readonly log = new ProtocolLog();
  private readonly queue: CommandQueue;
  private readonly announcer: Announcer;
  private readonly notebooks = new NotebookSource();
  private readonly attachments = new Attachments();
  private launched?: Launched;
  /** These two are there to be closed, also while a launch is under way. */
  private owned: { target?: Target; store?: Store } = {};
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
    this.announcer = new Announcer(() => {
      const { focus, target, settings } = this;
      return { scene: focus.scene(), stop: focus.stop, liveness: focus.liveness, target, settings };
    }, this.queue.emit);
  }

  get isLoaded(): boolean {
    return this.launched !== undefined;
  }

  get focus(): ThreadSession {
    return this.session.focus;
  }

  get target(): Target {
    return this.session.around.target;
  }

  get settings(): Settings {
    return this.session.around.settings;
  }

  get lines(): LineDebugging {
    return this.session.around.lines;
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
    const { focus } = this.configured;
    if (this.queue.predatesRun && madeAt.stopId === undefined) throw sessionErrors.running();
    return focus.command(madeAt, planner);
  }

  /** Loads the graph and opens the launch's thread. Nothing runs until the client is configured. */
  async launch(launch: Launch): Promise<void> {
    if (this.closing) throw sessionErrors.closed();
    if (this.launched) throw sessionErrors.launchedTwice();
    const { importFrom, input } = launch;
    const logFile = this.log.open(launch.trace, launch.cwd);
    if (logFile) this.queue.emit(told(`The trace is in ${logFile}`, launch.trace === true ? "important" : "console"));
    const firstId = launch.threadId ?? newThreadId();
    const around = this.surroundingsOf(launch, firstId);
    const { target } = around;
    this.owned = { target };
    this.breakpoints.turnOff(launch.noDebug);
    try {
      await target.load();
      const store = (this.owned.store = new Store(resolve(target.project.cwd, launch.storage)));
      const id = launch.threadId ?? (importFrom === undefined ? firstId : await onlyThreadOf(target, importFrom));
      const thread = new Thread(store, target.identity.key, id);
      await orRelease(thread, async () => {
        if (importFrom !== undefined) await importInto(thread, importFrom, { target, tell: this.tell });
        if (this.closing) throw sessionErrors.closed();
        if (input != null) checkedInput(target.description.shape, input);
        if (input != null) thread.claim();
        this.launched = { around, focus: new ThreadSession(thread, around), turn: new LaunchedTurn(launch) };
      });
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
  restart(changed: Launch | undefined): Promise<void> {
    const { focus, turn } = this.configured;
    return focus.command("anywhere", turn.restart(changed));
  }

  /** Says whether it did. */
  reload(args: RequestArguments<"langgraph/reload">): Promise<boolean> {
    const { focus } = this.configured;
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
  ): Promise<void> {
    const session = this.configured;
    const next = await session.focus.command<ThreadSession | null>(madeAt, async (planning) => {
      const thread = this.threadNamed(id);
      if (thread === session.focus.thread) return { do: "reopen", result: (await fill?.(thread, planning), null) };
      try {
        await fill?.(thread, planning);
        return { do: "close", result: new ThreadSession(thread, session.around) };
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
    const paused = this.configured.focus.pause();
    if (this.queue.isBusy) void this.inTurn(() => void this.launched?.focus.pause());
    await paused;
  }

  /** Resolves when a run that is under way goes by the present breakpoints. */
  async updateHolds(): Promise<void> {
    await this.launched?.focus.updateHolds();
  }

  announce(stop?: MadeStop): void {
    if (!this.launched) return;
    if (stop?.cause === "run") this.target.lookAtDisk();
    this.announcer.announce(stop);
    this.lines.anticipate();
  }

  /** It does not wait its turn, so that it ends a load that hangs. */
  close(): Promise<void> {
    return (this.closing ??= this.lastLook?.then(() => this.closeOwned()) ?? this.closeOwned());
  }

  /** A query sees every step that the runner has reported, also one that was waiting for its transaction. */
  look<Result>(query: () => Result | Promise<Result>): Result | Promise<Result> {
    const written = this.launched?.focus.catchUp();
    if (!written) return query();
    const answer = written.then(query);
    const look = (this.lastLook = written.then(() => {
      if (this.lastLook === look) this.lastLook = undefined;
    }));
    return answer;
  }

  private get session(): Launched {
    if (!this.launched) throw this.closing ? sessionErrors.closed() : sessionErrors.notLaunched();
    return this.launched;
  }

  private get configured(): Launched {
    const { session } = this;
    if (!this.isConfigured) throw sessionErrors.notConfigured();
    return session;
  }

  private readonly tell = (text: string): void => this.queue.emit(told(text));

  private surroundingsOf(launch: Launch, firstThreadId: string): Surroundings {
    const { breakpoints, announcer } = this;
    const { emit } = this.queue;
    const target = new LoadedTarget(
      launch,
      this.link,
      {
        output: (category, text) => emit({ name: "output", body: { category, text } }),
        codeChanged: () => this.announce(),
        prompts: this.prompts,
        log: this.log.isOpen ? this.log : undefined,
        threadId: () => this.launched?.focus.thread.id ?? firstThreadId,
      },
      this.notebooks,
    );
    const lines = new LineDebugging(target, this.attachments, {
      debuggers: () => breakpoints.lineDebuggers,
      attach: (body) => emit({ name: "langgraph/attach", body }),
      tell: (text, isImportant) => emit(told(text, isImportant ? "important" : "console")),
    });
    return {
      target,
      lines,
      breakpoints,
      emit,
      settings: new Settings(launch, target),
      knowsOfFailedLoad: () => this.queue.knowsOfFailedLoad,
      nextStopId: () => announcer.nextStopId(),
      announce: (stop) => this.announce(stop),
      recorded: () => {
        if (announcer.hasOutdatedDiagram(this.focus.thread)) this.announce();
      },
    };
  }

  private threadNamed(id: string): Thread {
    const { thread } = this.focus;
    return id === thread.id ? thread : new Thread(thread.store, thread.graph, id);
  }

  private begin(): Promise<void> {
    const { focus, turn } = this.session;
    return focus.command({}, turn.begin);
  }

  private async closeOwned(): Promise<void> {
    const { launched, owned } = this;
    this.launched = undefined;
    this.owned = {};
    await Promise.all([launched?.focus.close(), owned.target?.close()]);
    await owned.store?.close();
  }
}

function newThreadId(): string {
  return randomUUID().slice(0, 8);
}

async function orRelease(thread: Thread, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    thread.release();
    throw error;
  }
}
