/**
 * The graph of a thread that an application ran. It runs in the application's process for as long as that keeps the call.
 * After that its file is loaded, but only for a run or a reload.
 */
import type { Launch } from "../../protocol/client/launch";
import type { Status } from "../../protocol/client/status";
import type { TurnSettings } from "../../protocol/client/turns";
import type { GraphDescription } from "../../protocol/graph";
import type { Thread } from "../../store/thread";
import type { Secrets } from "../credentials/secrets";
import { storedShape } from "../stored-shape";
import type { LoadedTarget } from "../targets/loaded-target";
import type { Runner } from "../targets/runner-connection";
import { Runs, type Registration, type RunHandler } from "../targets/runs";
import type { FileTarget, Target } from "../targets/target";
import { applicationErrors } from "./errors";
import { mayBeLoaded } from "./graph-key";

export interface RecordedGraph extends Pick<GraphDescription, "shape" | "hasCheckpointer" | "hasStore"> {
  identity: Status["graph"];
  /** Where the call was made. */
  process?: { runner: Runner; runs: Runs };
}

/** Gives the one target that loads a graph's file. Whoever makes it closes it. */
export type FileTargets = (key: string) => LoadedTarget;

export function storedGraph(identity: Status["graph"], thread: Thread): RecordedGraph {
  return { identity, shape: storedShape(thread), hasCheckpointer: true, hasStore: !thread.details.lacksStore };
}

export class RecordedTarget implements Target {
  readonly identity: Status["graph"];
  readonly project: Target["project"];
  private readonly recorded: GraphDescription;
  private file?: LoadedTarget;

  constructor(
    private readonly graph: RecordedGraph,
    readonly secrets: Secrets,
    private readonly fileTargets?: FileTargets,
  ) {
    const { identity, process, ...described } = graph;
    this.identity = identity;
    this.project = { cwd: identity.cwd, file: identity.file };
    this.recorded = { ...described, exportName: identity.name, warnings: [] };
  }

  get description(): GraphDescription {
    return this.loaded?.description ?? this.recorded;
  }

  get files(): string[] {
    return this.loaded?.files ?? [];
  }

  get fingerprint(): string | undefined {
    return this.loaded?.fingerprint;
  }

  get code(): Target["code"] {
    return this.loaded?.code ?? { is: this.inProcess ? "ready" : "exited", changed: [], failure: undefined };
  }

  get loadMakesCalls(): boolean {
    return this.loaded?.loadMakesCalls ?? false;
  }

  get needsApplication(): boolean {
    return !this.inProcess && !this.mayLoad;
  }

  get liveRunner(): Runner | undefined {
    return this.inProcess ?? this.loaded?.liveRunner;
  }

  lookAtDisk(): void {
    this.loaded?.lookAtDisk();
  }

  needsLoad(settings?: TurnSettings): boolean {
    return this.loaded?.needsLoad(settings) ?? false;
  }

  async load(launch?: Launch, allowCalls?: boolean): Promise<void> {
    if (this.inProcess) throw applicationErrors.ownsItsCode();
    await this.fileTarget().load(launch, allowCalls);
  }

  async loadUnasked(): Promise<boolean> {
    return (await this.loaded?.loadUnasked()) ?? false;
  }

  async runner(): Promise<Runner> {
    const runner = this.inProcess ?? (await this.loaded?.runner());
    if (!runner) throw this.identity.key ? applicationErrors.notLoaded() : applicationErrors.noCallYet();
    return runner;
  }

  async freshRunner(settings?: TurnSettings): Promise<Runner> {
    return this.inProcess ?? (await this.fromFile()).freshRunner(settings);
  }

  async fromFile(): Promise<FileTarget> {
    const target = this.fileTarget();
    if (!target.isLoaded) await target.load();
    return target;
  }

  addRun(handler: RunHandler, runId?: number): Registration {
    return this.loaded?.addRun(handler) ?? (this.graph.process?.runs ?? new Runs()).add(handler, runId);
  }

  private get inProcess(): Runner | undefined {
    const runner = this.graph.process?.runner;
    return runner?.isOpen ? runner : undefined;
  }

  private get loaded(): LoadedTarget | undefined {
    return !this.inProcess && this.file?.isLoaded ? this.file : undefined;
  }

  private get mayLoad(): boolean {
    return this.file !== undefined || (this.fileTargets !== undefined && mayBeLoaded(this.identity));
  }

  private fileTarget(): LoadedTarget {
    const { key } = this.identity;
    if (!key) throw applicationErrors.noCallYet();
    if (!this.mayLoad) throw applicationErrors.onlyInside(key);
    return (this.file ??= this.fileTargets!(key));
  }
}
