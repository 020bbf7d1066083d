/** A launch with `command`: it runs the application, and gives each of its calls a thread's session. */
import { withRuntimes } from "../../project/command-runtimes";
import { commandEnvironment } from "../../project/environment";
import type { ApplicationStatus } from "../../protocol/client/application";
import type { ApplicationLaunch } from "../../protocol/client/launch";
import type { TurnSettings } from "../../protocol/client/turns";
import { messageOf } from "../../protocol/errors";
import type { Store } from "../../store/store";
import { newThreadId, Thread } from "../../store/thread";
import { OutputFilter } from "../credentials/output-filter";
import type { Secrets } from "../credentials/secrets";
import { sessionErrors } from "../errors";
import { told } from "../events";
import { isAtEnd } from "../position";
import type { ProtocolLog } from "../protocol-log";
import type { RunEnd } from "../run/context";
import type { Target } from "../targets/target";
import { ThreadSession, type Surroundings } from "../thread-session";
import { Application } from "./application";
import type { Call } from "./call";
import { identityNamed } from "./graph-key";
import { OpenThreads } from "./open-threads";
import { RecordedTarget, storedGraph, type FileTargets } from "./recorded-target";
import { Stage, type Audience } from "./stage";

export interface ApplicationHost extends Audience {
  cwd: string;
  store: Store;
  secrets: Secrets;
  log: ProtocolLog;
  fileTargets: FileTargets;
  surroundings(target: Target, settings: TurnSettings, thread: Thread): Surroundings;
}

export class ApplicationSession {
  readonly stage: Stage;
  private readonly threads: OpenThreads;
  private application?: Application;
  private exitCode?: number;
  /** Pause came while no call was running. */
  private pausesNext = false;
  private isClosed = false;
  /** A start or a restart that is under way. Closing does not wait its turn, but must leave no process behind. */
  private busy?: Promise<unknown>;

  constructor(
    public launch: ApplicationLaunch,
    private readonly host: ApplicationHost,
  ) {
    this.stage = new Stage(host);
    this.threads = new OpenThreads(
      () => host.store,
      () => this.stage.sessions,
    );
    this.stage.reset(this.emptySession());
  }

  status(): ApplicationStatus {
    const { launch, exitCode, stage, host } = this;
    const calls = this.application?.tally.calls ?? 0;
    const command = launch.command.map(host.secrets.hide);
    const { focus, waiting, isFollowing } = stage;
    return {
      command,
      exitCode,
      calls,
      isCallOpen: focus.isCallOpen,
      waiting,
      isFollowing,
      holdsNextCall: this.pausesNext,
    };
  }

  start(): Promise<void> {
    return (this.busy = this.startCommand());
  }

  /** The threads stay, and the screen waits for the first call again. */
  restart(changed: ApplicationLaunch | undefined): Promise<void> {
    return (this.busy = this.startAgain(changed));
  }

  /** Says whether Continue is the application's to follow, as nothing is left to run in the thread that is shown. */
  goOn(): boolean {
    const { focus } = this.stage;
    const { position } = focus.scene();
    const isOver = position.length === 0 || (position.length === 1 && isAtEnd(position[0]!));
    if (this.exitCode !== undefined || !focus.stop || focus.isCallOpen || focus.isHeld || !isOver) return false;
    this.stage.goOn();
    return true;
  }

  /** From anywhere in a thread that nothing holds. */
  followCalls(): void {
    const { focus } = this.stage;
    if (this.exitCode === undefined && focus.stop && !focus.isCallOpen) this.stage.goOn();
  }

  /** The call that is shown, or else any that is running, or else the next. */
  async pause(): Promise<void> {
    const { focus, sessions } = this.stage;
    if (focus.isHeld) return;
    const running = [focus, ...sessions].find(({ stop }) => !stop);
    if (running) return running.pause();
    if (this.exitCode !== undefined || this.pausesNext) return;
    this.pausesNext = true;
    this.host.emit(told("No graph is running. The application's next call will stop before its first node."));
    this.host.announce();
  }

  /** Without an id, a new thread of that graph. */
  openThread(graph = this.stage.focus.thread.graph, id = newThreadId()): void {
    const { stage, host } = this;
    const thread = this.threads.get(graph, id);
    thread.refresh();
    const isOfFocus = graph === stage.focus.thread.graph;
    if (thread.checkpoints.size === 0 && !isOfFocus) throw sessionErrors.unknownThread(id);
    const stored = (): Target =>
      new RecordedTarget(storedGraph(identityNamed(host.cwd, graph), thread), host.secrets, host.fileTargets);
    const target = thread.checkpoints.size === 0 ? stage.focus.around.target : (stage.lastTargetOf(thread) ?? stored());
    stage.show(stage.sessionOf(thread) ?? this.sessionOn(thread, target));
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.allSettled([this.busy]);
    const { application } = this;
    this.application = undefined;
    await application?.stop();
    await this.stage.close();
  }

  private async startCommand(): Promise<void> {
    const { launch, host } = this;
    const { secrets, emit, cwd } = host;
    const filters = {
      stdout: new OutputFilter(secrets.inOutput, (text) =>
        emit({ name: "output", body: { category: "stdout", text } }),
      ),
      stderr: new OutputFilter(secrets.inOutput, (text) =>
        emit({ name: "output", body: { category: "stderr", text } }),
      ),
    };
    // Python would keep its output back, as that goes to no terminal.
    const env = { PYTHONUNBUFFERED: "1", ...commandEnvironment(launch, cwd) };
    const warnings: string[] = [];
    const hasOwnPath = Object.keys(launch.env ?? {}).some((name) => name.toUpperCase() === "PATH");
    const place = { cwd, env, editorsPython: launch.__editorsPython };
    const words = hasOwnPath ? launch.command : await withRuntimes(launch.command, place, warnings);
    for (const warning of warnings) emit(told(warning));
    const application = new Application(
      { words, cwd, env, output: (stream, text) => filters[stream].write(text) },
      {
        ...host,
        threadOf: (graph, id) => this.threads.get(graph, id),
        began: (call) => this.began(call),
        ended: (call, outcome, end) => {
          const { graph, id: threadId } = call.thread;
          emit({ name: "langgraph/call", body: { graph, threadId, outcome } });
          this.ended(call, end);
        },
        trouble: (message) => emit(told(message, "important")),
      },
    );
    if (this.isClosed) throw sessionErrors.closed();
    await application.start();
    if (this.isClosed) return application.stop();
    [this.application, this.exitCode] = [application, undefined];
    void application
      .exited()
      .catch((error: unknown) => (emit(told(messageOf(error), "important")), { code: 1 }))
      .then(({ code }) => {
        for (const filter of Object.values(filters)) filter.end();
        return host.inTurn(() => this.exited(application, code));
      });
  }

  private async startAgain(changed: ApplicationLaunch | undefined): Promise<void> {
    const { application, stage } = this;
    this.application = undefined;
    await application?.stop();
    if (changed) this.launch = changed;
    stage.reset(this.emptySession());
    await this.startCommand();
    stage.goOn();
  }

  private began(call: Call): void {
    const { stopOnEntry, noDebug } = this.launch;
    const kind = (stopOnEntry && !noDebug) || this.pausesNext ? "entry" : "continue";
    this.pausesNext = false;
    let isTold = false;
    const session = this.sessionOn(call.thread, call.target, call.settings, () => {
      if (!isTold)
        this.host.emit({ name: "langgraph/call", body: { graph: call.thread.graph, threadId: call.thread.id } });
      isTold = true;
    });
    session.observe(call, { kind, from: "" });
    this.stage.add(session);
  }

  private ended({ thread, target }: Call, end: RunEnd): void {
    const session = [...this.stage.sessions].find(({ around }) => around.target === target);
    if (session) this.stage.ended(session);
    if (end.how !== "recorded" || !end.error) return;
    this.host.emit(
      told(`A call of ${target.identity.name} failed, in thread ${thread.id}: ${end.error.name}: ${end.error.message}`),
    );
  }

  private exited(application: Application, exitCode: number): void {
    if (application !== this.application) return;
    const { stage, host } = this;
    this.exitCode = exitCode;
    host.emit(told([`The application has ended, with code ${exitCode}.`, ...application.tally.lines()].join("\n")));
    host.emit({ name: "exited", body: { exitCode } });
    stage.focus.standAs({ reason: "end" }, "exit");
  }

  private emptySession(): ThreadSession {
    const { cwd, secrets, store } = this.host;
    const shape = { nodes: [], edges: [], stateKeys: [] };
    const identity = { key: "", name: "application", file: "", cwd };
    const target = new RecordedTarget({ identity, shape, hasCheckpointer: false, hasStore: false }, secrets);
    return this.sessionOn(new Thread(store, "", newThreadId()), target);
  }

  private sessionOn(
    thread: Thread,
    target: Target,
    settings: TurnSettings = {},
    onRecorded?: () => void,
  ): ThreadSession {
    const { stage } = this;
    const around = this.host.surroundings(target, settings, thread);
    const session: ThreadSession = new ThreadSession(thread, {
      ...around,
      emit: (event) => stage.emit(session, event),
      announce: (stop) => stage.announce(session, stop),
      isWatched: () => stage.focus.thread === thread,
      recorded: () => {
        onRecorded?.();
        if (session === stage.focus) around.recorded();
      },
    });
    return session;
  }
}
