/** A loaded graph: its runner, the runs in that, and whether its code is still what is on disk. */
import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import { isNotebook } from "../../project/graph-place";
import type { Project } from "../../project/resolve";
import type { Launch } from "../../protocol/client/launch";
import type { CodeState, Status, TurnSettings } from "../../protocol/client/views";
import { messageOf, UserError } from "../../protocol/errors";
import type { GraphDescription } from "../../protocol/graph";
import { Secrets } from "../credentials/secrets";
import { targetErrors } from "./errors";
import { identityOf } from "./identity";
import type { Link } from "./link";
import { newsOfLoad } from "./load-report";
import { NotebookSource } from "./notebook-source";
import type { RunnerConnection } from "./runner-connection";
import { Runners, type Loaded, type TargetListener } from "./runners";
import type { RunHandler } from "./runs";

export class Target {
  readonly secrets = new Secrets();
  private loaded?: Loaded;
  private failure?: Status["reloadError"];
  /** What was found changed at the last look. */
  private changed: string[] = [];
  private isLoading = false;
  /** Those of a model, a tool or a graph, while loading. Only allowed ones count as needed. */
  private readonly calls: { areAllowed: boolean; areNeeded: boolean };
  private readonly oneLoadAtATime = pLimit(1);
  private readonly runners: Runners;

  constructor(
    private launch: Launch,
    link: Link,
    private readonly listener: TargetListener,
    private readonly notebooks = new NotebookSource(),
  ) {
    this.calls = { areAllowed: launch.allowCallsAtLoad, areNeeded: false };
    this.runners = new Runners(link, listener, this.secrets, notebooks);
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
    return !this.runners.isClosed && this.loaded?.runner.isOpen ? this.loaded.runner : undefined;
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
    return this.runners.addRun(handler);
  }

  close(): Promise<void> {
    return this.runners.close();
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
      this.loaded = await this.runners.start(launch, {
        isUnasked,
        allowCalls: this.calls.areAllowed && !isUnasked,
        lastName: old?.description.exportName,
      });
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
    this.runners.replaced(old);
    this.listener.codeChanged();
  }
}
