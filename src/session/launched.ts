/** What a launch brings about: a graph and its first thread, or an application. It owns the store and the processes. */
import { join, resolve } from "node:path";
import { runtimeChosenBy } from "../project/command-runtimes";
import { errors } from "../project/errors";
import { absolute, isFile, isFolder } from "../project/files";
import type { ApplicationLaunch, Launch } from "../protocol/client/launch";
import type { TurnSettings } from "../protocol/client/turns";
import { STORE_FILE } from "../protocol/names";
import { Store } from "../store/store";
import { newThreadId, Thread } from "../store/thread";
import { importInto, onlyThreadOf } from "./app-threads/sources";
import { identityNamed } from "./application/graph-key";
import { RecordedTarget, storedGraph } from "./application/recorded-target";
import { ApplicationSession } from "./application/session";
import type { Audience } from "./application/stage";
import type { Breakpoints } from "./breakpoints";
import { Secrets } from "./credentials/secrets";
import { sessionErrors } from "./errors";
import { told } from "./events";
import { checkedInput } from "./input";
import type { Prompts } from "./prompts";
import type { ProtocolLog } from "./protocol-log";
import { Settings } from "./settings";
import { Shapes } from "./shapes";
import { Attachments, LineDebugging } from "./targets/line-debugging";
import type { Link } from "./targets/link";
import { LoadedTarget } from "./targets/loaded-target";
import type { NotebookSource } from "./targets/notebook-source";
import type { Target } from "./targets/target";
import { ThreadSession, type Surroundings } from "./thread-session";
import type { Transfers } from "./transfers";

/** What the debugger has whatever is launched. */
export interface Launcher extends Audience, Pick<Surroundings, "nextStopId" | "knowsOfFailedLoad" | "recorded"> {
  link: Link;
  breakpoints: Breakpoints;
  prompts: Prompts;
  transfers: Transfers;
  log: ProtocolLog;
  notebooks: NotebookSource;
  focus(): ThreadSession | undefined;
}

export class Launched {
  private readonly secrets = new Secrets();
  private readonly attachments = new Attachments();
  private readonly targets = new Map<string, LoadedTarget>();
  private store?: Store;
  private isClosed = false;

  constructor(private readonly launcher: Launcher) {}

  /** Loads the graph, unless it is only to show a thread that an application ran. */
  async graph(launch: Launch): Promise<ThreadSession> {
    const { importFrom, input } = launch;
    const { transfers } = this.launcher;
    const recorded = this.recordedThread(launch);
    if (recorded) return recorded;
    const firstId = launch.threadId ?? newThreadId();
    const target = this.fileTarget(launch, firstId);
    await target.load();
    const store = this.openStore(target.project.cwd, launch.storage);
    const id =
      launch.threadId ?? (importFrom === undefined ? firstId : await onlyThreadOf({ target, transfers }, importFrom));
    const thread = new Thread(store, target.identity.key, id);
    try {
      const tell = (text: string): void => this.launcher.emit(told(text));
      if (importFrom !== undefined) await importInto(thread, importFrom, { target, tell, transfers });
      if (this.isClosed) throw sessionErrors.closed();
      if (input != null) checkedInput(target.description.shape, input);
      if (input != null) thread.claim();
      return new ThreadSession(thread, this.surroundings(target, launch));
    } catch (error) {
      thread.release();
      throw error;
    }
  }

  /** The command is not started yet. */
  application(launch: ApplicationLaunch): ApplicationSession {
    const { launcher, secrets } = this;
    const cwd = absolute(process.cwd(), launch.cwd ?? ".");
    if (!isFolder(cwd)) throw errors.noFolder(cwd);
    const surroundings = (target: Target, settings: TurnSettings, thread: Thread): Surroundings => {
      const { streamTokens, reuseModelReplies, reuseToolResults } = launcher.focus()?.around.settings ?? launch;
      const breakpoints = launcher.breakpoints.inGraph(() => ({
        graph: target.identity,
        file: target.project.file,
        shapes: new Shapes(target.description.shape, thread.details),
      }));
      return {
        ...this.surroundings(target, { ...settings, streamTokens, reuseModelReplies, reuseToolResults }),
        breakpoints,
      };
    };
    const fileTargets = (graph: string): LoadedTarget => {
      const { runtimeExecutable = runtimeChosenBy(launch.command, cwd, identityNamed(cwd, graph).file) } = launch;
      return this.fileTarget({ ...launch, graph, runtimeExecutable });
    };
    const store = this.openStore(cwd, launch.storage);
    return new ApplicationSession(launch, { ...launcher, cwd, store, secrets, fileTargets, surroundings });
  }

  /** Also while a launch is under way, whose load it ends. */
  async closeTargets(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.targets.values()].map((target) => target.close()));
  }

  async closeStore(): Promise<void> {
    await this.store?.close();
  }

  private recordedThread(launch: Launch): ThreadSession | undefined {
    const { graph, threadId, input, importFrom, storage } = launch;
    const cwd = absolute(process.cwd(), launch.cwd ?? ".");
    if (threadId === undefined || input != null || importFrom !== undefined) return undefined;
    if (!isFile(join(resolve(cwd, storage), STORE_FILE))) return undefined;
    const identity = identityNamed(cwd, graph);
    const thread = new Thread(this.openStore(cwd, storage), identity.key, threadId);
    if (!thread.details.isFromApplication) return undefined;
    const target = new RecordedTarget(storedGraph(identity, thread), this.secrets, () => this.fileTarget(launch));
    return new ThreadSession(thread, this.surroundings(target, launch));
  }

  private openStore(cwd: string, storage: string): Store {
    if (this.isClosed) throw sessionErrors.closed();
    return (this.store ??= new Store(resolve(cwd, storage)));
  }

  private fileTarget(launch: Launch, firstThreadId?: string): LoadedTarget {
    const { link, emit, announce, prompts, log, notebooks, focus } = this.launcher;
    if (this.isClosed) throw sessionErrors.closed();
    const target =
      this.targets.get(launch.graph) ??
      new LoadedTarget(
        launch,
        link,
        {
          output: (category, text) => emit({ name: "output", body: { category, text } }),
          codeChanged: () => announce(),
          prompts,
          log: log.isOpen ? log : undefined,
          threadId: () => focus()?.thread.id ?? firstThreadId,
        },
        notebooks,
        this.secrets,
      );
    this.targets.set(launch.graph, target);
    return target;
  }

  private surroundings(target: Target, settings: ConstructorParameters<typeof Settings>[0]): Surroundings {
    const { breakpoints, emit, announce, nextStopId, knowsOfFailedLoad, recorded } = this.launcher;
    const lines = new LineDebugging(target, this.attachments, {
      debuggers: () => breakpoints.lineDebuggers,
      attach: (body) => emit({ name: "langgraph/attach", body }),
      tell: (text, isImportant) => emit(told(text, isImportant ? "important" : "console")),
    });
    const shared = { breakpoints, emit, announce, nextStopId, knowsOfFailedLoad, recorded };
    return { ...shared, target, lines, settings: new Settings(settings, target), isWatched: () => true };
  }
}
