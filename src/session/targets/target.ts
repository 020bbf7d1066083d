/** A loaded graph: its runner, the runs in that, and whether its code is still what is on disk. */
import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import { isNotebook } from "../../project/graph-place";
import { resolveProject, type Project } from "../../project/resolve";
import type { Launch } from "../../protocol/client/launch";
import type { CodeState, Status, TurnSettings } from "../../protocol/client/views";
import { messageOf, UserError } from "../../protocol/errors";
import type { GraphDescription } from "../../protocol/graph";
import { OutputFilter } from "../credentials/output-filter";
import { Secrets } from "../credentials/secrets";
import { sessionErrors } from "../errors";
import { Prompts } from "../prompts";
import { servedLoad } from "../served";
import { Code } from "../terminal/answers";
import { Reader, Terminal } from "../terminal/terminal";
import { targetErrors } from "./errors";
import { identityOf } from "./identity";
import type { Link, OutputStream, OwnedRunner } from "./link";
import { newsOfLoad } from "./load-report";
import { LoadedFiles } from "./loaded-files";
import { NotebookSource, type LoadSource } from "./notebook-source";
import { Redaction } from "./redaction";
import { RunnerConnection } from "./runner-connection";
import { Runs, type RunHandler } from "./runs";

export type Output = (category: OutputStream | "console", text: string) => void;

export interface TargetListener {
  output: Output;
  /** A load after the first has begun or ended. */
  codeChanged(): void;
  /** The thread that runs are for. */
  threadId?(): string | undefined;
  /** Without it, code that reads the terminal fails. */
  prompts?: Prompts;
}

interface Loaded {
  project: Project;
  description: GraphDescription;
  runner: RunnerConnection;
  process: OwnedRunner;
  files: LoadedFiles;
  fingerprint: string;
  /** The one that was asked for, in a notebook. */
  cell?: number;
  /** The one that a factory was given. */
  threadId?: string;
}

const STOP_GRACE_MS = 2000;
const SLOW_LOAD_SECONDS = 10;

export class Target {
  readonly secrets = new Secrets();
  private loaded?: Loaded;
  private failure?: Status["reloadError"];
  /** What was found changed at the last look. */
  private changed: string[] = [];
  private isLoading = false;
  private isClosed = false;
  /** Those of a model, a tool or a graph, while loading. Only allowed ones count as needed. */
  private readonly calls: { areAllowed: boolean; areNeeded: boolean };
  private readonly oneLoadAtATime = pLimit(1);
  private readonly processes = new Set<OwnedRunner>();
  private readonly runs = new Runs();
  private readonly terminal: Terminal;

  constructor(
    private launch: Launch,
    private readonly link: Link,
    private readonly listener: TargetListener,
    private readonly notebooks = new NotebookSource(),
  ) {
    this.calls = { areAllowed: launch.allowCallsAtLoad, areNeeded: false };
    const { prompts = new Prompts(() => {}) } = listener;
    this.terminal = new Terminal(prompts, this.secrets, (text) => listener.output("console", `${text}\n`));
  }

  get project(): Project {
    return this.loaded!.project;
  }

  get description(): GraphDescription {
    return this.loaded!.description;
  }

  get files(): string[] {
    return this.loaded!.files.paths;
  }

  get fingerprint(): string {
    return this.loaded!.fingerprint;
  }

  get identity(): Status["graph"] {
    return identityOf(this.project, this.description.exportName, this.loaded!.cell);
  }

  /** `changed` names what differs on disk, as of the last look. */
  get code(): { is: CodeState; changed: string[]; failure: Status["reloadError"] } {
    const { isLoading, failure, changed, liveRunner } = this;
    const isCurrent = liveRunner ? "ready" : "exited";
    const is = isLoading ? "loading" : failure ? "failed" : changed.length > 0 ? "stale" : isCurrent;
    return { is, changed, failure };
  }

  /** The last load made calls, or the next one would. */
  get loadMakesCalls(): boolean {
    return this.calls.areNeeded;
  }

  /** Unlike `runner`, it starts none. */
  get liveRunner(): RunnerConnection | undefined {
    return !this.isClosed && this.loaded?.runner.isOpen ? this.loaded.runner : undefined;
  }

  /** Notes in `code` what has changed on disk. */
  lookAtDisk(): void {
    const { project, files } = this.loaded!;
    const notebook = isNotebook(project.file) ? this.notebooks.current(project) : undefined;
    this.changed = files.changed(notebook?.cells).map((path) => basename(path));
    if (project.hasChanged() && !project.envFiles.some((file) => files.isWritten(file)))
      this.changed.push("the environment");
  }

  /** Looks at the disk. After a failed load anything may be the cure, such as a file that did not exist. */
  needsLoad(settings?: TurnSettings): boolean {
    this.lookAtDisk();
    const isForOtherThread = this.description.takesThread && this.loaded!.threadId !== this.listener.threadId?.();
    if (settings && (isForOtherThread || this.launchFor(settings) !== this.launch)) return true;
    return this.changed.length > 0 || this.failure !== undefined;
  }

  /**
   * Loads the code in a new runner. The old one stays in use, with the old launch, unless that works. `allowCalls`
   * holds for later loads too.
   */
  load(launch?: Launch, allowCalls = false): Promise<void> {
    this.calls.areAllowed ||= allowCalls;
    return this.oneLoadAtATime(() => this.replace(launch ?? this.launch));
  }

  /** As `load`, but it makes no call and asks no question, or auto save would at each pause. Says whether it loaded. */
  loadUnasked(): Promise<boolean> {
    return this.oneLoadAtATime(() => this.replaceUnasked());
  }

  /** For a look at values. It is started again after a crash, once however many ask. */
  runner(): Promise<RunnerConnection> {
    return this.oneLoadAtATime(async () => {
      if (this.liveRunner) return this.liveRunner;
      // Each failed load changes the status, at which a client would look again, and so on for ever.
      if (this.failure)
        throw new UserError(
          this.failure.code === "needs-call" ? "needs-call" : "load-failed",
          this.failure.message,
          this.failure.source,
        );
      if (!(await this.replaceUnasked())) throw targetErrors.lookNeedsCall();
      return this.loaded!.runner;
    });
  }

  /** For running the user's code: it has what is on disk now, and a graph that a factory made from these settings. */
  freshRunner(settings?: TurnSettings): Promise<RunnerConnection> {
    return this.oneLoadAtATime(async () => {
      if (this.needsLoad(settings) || !this.liveRunner) await this.replace(this.launchFor(settings));
      return this.loaded!.runner;
    });
  }

  /** The handler gets the runner's messages of that id, until the run is removed. */
  addRun(handler: RunHandler): { runId: number; remove(): void } {
    const { runId, remove } = this.runs.add(handler);
    const reader = this.terminal.addRun(runId);
    return { runId, remove: () => (remove(), reader.end()) };
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.processes].map((process) => this.retire(process)));
  }

  /** Only a factory's graph depends on the settings. */
  private launchFor(settings: TurnSettings | undefined): Launch {
    const given = ({ configurable = {}, context = {} }: TurnSettings): TurnSettings => ({ configurable, context });
    if (!settings || !this.description.takesSettings || isDeepStrictEqual(given(settings), given(this.launch)))
      return this.launch;
    return { ...this.launch, configurable: settings.configurable, context: settings.context };
  }

  private async replaceUnasked(): Promise<boolean> {
    if (this.calls.areNeeded) return false;
    try {
      await this.replace(this.launch, true);
    } catch (error) {
      if (!this.calls.areNeeded) throw error;
    }
    return !this.calls.areNeeded;
  }

  private async replace(launch: Launch, isUnasked = false): Promise<void> {
    const old = this.loaded;
    this.isLoading = true;
    if (old) this.lookAtDisk();
    if (old) this.listener.codeChanged();
    try {
      this.loaded = await this.start(launch, isUnasked);
    } catch (error) {
      // Other settings may fail on code that is sound.
      const isCodes = isDeepStrictEqual(launch, this.launch) || this.changed.length > 0;
      const isPutOff = this.calls.areAllowed && isUnasked && error instanceof UserError && error.code === "needs-call";
      if (isPutOff) [this.calls.areNeeded, this.failure] = [true, undefined];
      else if (isCodes)
        this.failure = {
          message: messageOf(error),
          ...(error instanceof UserError && { code: error.code, source: error.source }),
        };
      this.isLoading = false;
      if (old) this.listener.codeChanged();
      throw error;
    }
    this.launch = launch;
    this.failure = undefined;
    this.changed = [];
    this.isLoading = false;
    this.calls.areNeeded = Boolean(this.description.madeCalls?.length);
    for (const text of newsOfLoad(this.loaded, old, this.secrets)) this.listener.output("console", text);
    if (!old) return;
    this.runs.tellReplaced();
    void this.retire(old.process);
    this.listener.codeChanged();
  }

  private async start(launch: Launch, isUnasked: boolean): Promise<Loaded> {
    const project = await resolveProject(launch);
    if (this.isClosed) throw sessionErrors.closed();
    const { exportName, notebook }: LoadSource = isNotebook(project.file)
      ? this.notebooks.forLoad(project, launch.__cell)
      : project;
    const { secrets } = this;
    secrets.addEnvironment(project);
    const output = {
      stdout: new OutputFilter(secrets.inOutput, (text) => this.listener.output("stdout", text)),
      // Crashes and libraries' logs come on standard error.
      stderr: new OutputFilter(secrets.possible, (text) => this.listener.output("stderr", text)),
    };
    const process = this.link(project, (stream, text) => output[stream].write(text));
    void process.ended.then(() => Object.values(output).forEach((filter) => filter.end()));
    this.processes.add(process);
    const cells = notebook && { path: project.file, cells: notebook.cells };
    const files = new LoadedFiles(cells);
    const load = new Reader(isUnasked ? "unasked-load" : "load");
    const runner: RunnerConnection = new RunnerConnection(process, new Redaction(secrets), {
      ...this.runs.handlers(),
      files: (news) => files.add(news),
      prompt: this.terminal.serve({ project, code: new Code(cells), load, end: (error) => runner.fail(error) }),
      broken: () => process.kill(),
    });
    const progress = this.reportSlowLoad(project.file);
    try {
      const { file, importPaths, cwd } = project;
      const threadId = this.listener.threadId?.();
      const description = await runner.request("load", {
        file,
        exportName: exportName ?? this.loaded?.description.exportName,
        importPaths,
        notebook,
        allowCalls: this.calls.areAllowed && !isUnasked,
        ...servedLoad(project, launch, threadId),
      });
      secrets.addSettings(description.sample ?? {});
      // The code may have caught the refusal, and gone on without the answer.
      if (load.postponed) throw load.postponed;
      const fingerprint = files.fingerprint(cwd);
      return { project, description, runner, process, files, threadId, fingerprint, cell: notebook?.cell };
    } catch (error) {
      await this.retire(process);
      throw this.isClosed ? sessionErrors.closed() : (load.postponed ?? error);
    } finally {
      load.end();
      clearInterval(progress);
    }
  }

  private reportSlowLoad(file: string): NodeJS.Timeout {
    let seconds = 0;
    return setInterval(() => {
      if (this.listener.prompts?.isWaiting) return;
      const hint = seconds === 0 ? " Its top-level code may be waiting for something. Stop to cancel." : "";
      seconds += SLOW_LOAD_SECONDS;
      this.listener.output("console", `Still loading ${basename(file)} after ${seconds} s.${hint}\n`);
    }, SLOW_LOAD_SECONDS * 1000);
  }

  private async retire(process: OwnedRunner): Promise<void> {
    await process.stop(STOP_GRACE_MS);
    this.processes.delete(process);
  }
}
