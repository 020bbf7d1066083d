/** Keeps the user's graph loaded in a runner: starts it, replaces it on a reload, and starts it again after a crash. */
import { basename, extname, relative, sep } from "node:path";
import { resolveProject, type Project } from "../../project/resolve";
import { UserError } from "../../protocol/errors";
import type { GraphDescription } from "../../protocol/graph";
import type { Launch } from "../../protocol/client/launch";
import type { Status } from "../../protocol/client/views";
import { RunnerProcess, type OutputStream, type RunnerListener } from "./runner-process";

export type Output = (category: OutputStream | "console", text: string) => void;
export type RunHandler = Omit<RunnerListener, "output"> & { id: number };

const STOP_GRACE_MS = 2000;
const SLOW_LOAD_SECONDS = 10;

export class GraphHost {
  /** Gets the runner's messages. Those of any other run are dropped. */
  run?: RunHandler;
  /** Nodes that are running alone, by run id. */
  readonly loneRuns = new Map<number, Pick<RunHandler, "findReply">>();
  private loaded?: { project: Project; description: GraphDescription; runner: RunnerProcess };
  private readonly runners = new Set<RunnerProcess>();
  private closed = false;

  constructor(
    private readonly launch: Launch,
    private readonly output: Output,
  ) {}

  get project(): Project {
    return this.loaded!.project;
  }

  get description(): GraphDescription {
    return this.loaded!.description;
  }

  get identity(): Status["graph"] {
    const { cwd, file, graphId } = this.project;
    const { exportName } = this.description;
    const isTelling = !["default", "graph", "app"].includes(exportName);
    const name = graphId ?? (isTelling ? exportName : basename(file, extname(file)));
    return { key: `${relative(cwd, file).replaceAll(sep, "/")}:${exportName}`, name, file, cwd };
  }

  /** Loads the code in a new runner. The old one stays in use unless that works. */
  async load(beforeSwap?: () => void): Promise<void> {
    const project = await resolveProject(this.launch);
    if (this.closed) throw new UserError("cancelled", "The debug session was stopped.");
    const runner = new RunnerProcess(project, this.listener());
    this.runners.add(runner);
    const progress = this.reportSlowLoad(project.file);
    try {
      const { file, importPaths } = project;
      const exportName = project.exportName ?? this.loaded?.description.exportName;
      const { configurable, context } = this.launch;
      const description = await runner.request("load", { file, exportName, importPaths, configurable, context });
      const old = this.loaded;
      const told = [...(old?.project.warnings ?? []), ...(old?.description.warnings ?? [])];
      for (const warning of [...project.warnings, ...description.warnings]) {
        if (!told.includes(warning)) this.output("console", `${warning}\n`);
      }
      beforeSwap?.();
      this.loaded = { project, description, runner };
      if (old) void this.retire(old.runner);
    } catch (error) {
      await this.retire(runner);
      throw error;
    } finally {
      clearInterval(progress);
    }
  }

  private reportSlowLoad(file: string): NodeJS.Timeout {
    let seconds = 0;
    return setInterval(() => {
      const hint = seconds === 0 ? " Its top-level code may be waiting for something. Stop to cancel." : "";
      seconds += SLOW_LOAD_SECONDS;
      this.output("console", `Still loading ${basename(file)} after ${seconds} s.${hint}\n`);
    }, SLOW_LOAD_SECONDS * 1000);
  }

  async runner(): Promise<RunnerProcess> {
    if (this.loaded!.runner.failure) await this.load();
    return this.loaded!.runner;
  }

  /** Unlike `runner`, it starts none. */
  get liveRunner(): RunnerProcess | undefined {
    return this.closed || this.loaded?.runner.failure ? undefined : this.loaded?.runner;
  }

  isCurrent(runner: RunnerProcess | undefined): boolean {
    return runner === this.loaded?.runner && !runner?.failure;
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([...this.runners].map((runner) => this.retire(runner)));
  }

  private async retire(runner: RunnerProcess): Promise<void> {
    await runner.stop(STOP_GRACE_MS);
    this.runners.delete(runner);
  }

  private listener(): RunnerListener {
    const current = (runId: number): RunHandler => {
      if (this.run?.id !== runId) throw new Error("The run was given up.");
      return this.run;
    };
    return {
      output: this.output,
      report: (report) => (this.run?.id === report.runId ? this.run.report(report) : undefined),
      gate: async (params) => current(params.runId).gate(params),
      getCheckpoint: async (params) => current(params.runId).getCheckpoint(params),
      findReply: async (params) => (this.loneRuns.get(params.runId) ?? current(params.runId)).findReply(params),
      listCheckpoints: async (params) => current(params.runId).listCheckpoints(params),
    };
  }
}
