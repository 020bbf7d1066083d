/** A loaded graph: its runner, the runs in that, and whether its code is still what is on disk. */
import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import { isNotebook } from "../../project/graph-place";
import type { Project } from "../../project/resolve";
import type { Launch } from "../../protocol/client/launch";
import type { CodeState, Status } from "../../protocol/client/status";
import type { TurnSettings } from "../../protocol/client/turns";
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
import type { Registration, RunHandler } from "./runs";
import type { FileTarget } from "./target";

export class LoadedTarget implements FileTarget {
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
    readonly secrets = new Secrets(),
  ) {
    this.calls = { areAllowed: launch.allowCallsAtLoad, areNeeded: false };
    this.runners = new Runners(link, listener, this.secrets, notebooks);
  }

  get isLoaded(): boolean {
    return this.loaded !== undefined;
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

  get code(): { is: CodeState; changed: string[]; failure: Status["reloadError"] } {
    const { isLoading, failure, changed, liveRunner } = this;
    const isCurrent = liveRunner ? "ready" : "exited";
    const is = isLoading ? "loading" : failure ? "failed" : changed.length > 0 ? "stale" : isCurrent;
    return { is, changed, failure };
  }

  get loadMakesCalls(): boolean {
    return this.calls.areNeeded;
  }

  get liveRunner(): RunnerConnection | undefined {
    return !this.runners.isClosed && this.loaded?.runner.isOpen ? this.loaded.runner : undefined;
  }

  lookAtDisk(): void {
    const { project, files } = this.loaded!;
    const notebook = isNotebook(project.file) ? this.notebooks.current(project) : undefined;
    this.changed = files.changed(notebook?.cells).map((path) => basename(path));
    if (project.hasChanged() && !project.envFiles.some((file) => files.isWritten(file)))
      this.changed.push("the environment");
  }

  needsLoad(settings?: TurnSettings): boolean {
    this.lookAtDisk();
    const isForOtherThread = this.description.takesThread && this.loaded!.threadId !== this.listener.threadId?.();
    if (settings && (isForOtherThread || this.launchFor(settings) !== this.launch)) return true;
    return this.changed.length > 0 || this.failure !== undefined;
  }

  load(launch?: Launch, allowCalls = false): Promise<void> {
    this.calls.areAllowed ||= allowCalls;
    return this.oneLoadAtATime(() => this.replace(launch ?? this.launch));
  }

  loadUnasked(): Promise<boolean> {
    return this.oneLoadAtATime(() => this.replaceUnasked());
  }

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

  freshRunner(settings?: TurnSettings): Promise<RunnerConnection> {
    return this.oneLoadAtATime(async () => {
      if (this.needsLoad(settings) || !this.liveRunner) await this.replace(this.launchFor(settings));
      return this.loaded!.runner;
    });
  }

  /** The handler gets the runner's messages of that id, until the run is removed. */
  async fromFile(): Promise<FileTarget> {
    return this;
  }

  addRun(handler: RunHandler): Registration {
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
