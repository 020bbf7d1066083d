/** A target's runners: starts each, loads the code in it, hands its messages to the runs, and ends it. */
import { basename } from "node:path";
import { isNotebook, isPython } from "../../project/graph-place";
import { resolveProject, type Project } from "../../project/resolve";
import type { Launch } from "../../protocol/client/launch";
import type { GraphDescription } from "../../protocol/graph";
import { withEnvPlace, withMissingKey } from "../credentials/missing-key";
import { OutputFilter } from "../credentials/output-filter";
import type { Secrets } from "../credentials/secrets";
import { sessionErrors } from "../errors";
import { Prompts } from "../prompts";
import type { ProtocolLog } from "../protocol-log";
import { servedLoad } from "../served";
import { Code } from "../terminal/answers";
import { Reader, Terminal } from "../terminal/terminal";
import type { Link, OutputStream, OwnedRunner } from "./link";
import { LoadedFiles } from "./loaded-files";
import { LoggedConnection } from "./logged-connection";
import type { NotebookSource, LoadSource } from "./notebook-source";
import { Redaction } from "./redaction";
import { RunnerConnection, type RunnerListener } from "./runner-connection";
import { Runs, type Registration, type RunHandler } from "./runs";

export type Output = (category: OutputStream | "console", text: string) => void;

export interface TargetListener {
  output: Output;
  /** A load after the first has begun or ended. */
  codeChanged(): void;
  /** The thread that runs are for. */
  threadId?(): string | undefined;
  /** Without it, code that reads the terminal fails. */
  prompts?: Prompts;
  /** Only where a trace is written. */
  log?: ProtocolLog;
}

export interface Loaded {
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

interface Loading {
  isUnasked: boolean;
  allowCalls: boolean;
  /** The graph that the last load chose, for a launch that names none. */
  lastName?: string;
}

const STOP_GRACE_MS = 2000;
const SLOW_LOAD_SECONDS = 10;

export class Runners {
  isClosed = false;
  private readonly processes = new Set<OwnedRunner>();
  private readonly loads = new Set<Reader>();
  private readonly runs = new Runs();
  private readonly terminal: Terminal;
  private started = 0;

  constructor(
    private readonly link: Link,
    private readonly listener: TargetListener,
    private readonly secrets: Secrets,
    private readonly notebooks: NotebookSource,
  ) {
    const { prompts = new Prompts(() => {}) } = listener;
    this.terminal = new Terminal(prompts, secrets, (text) => listener.output("console", `${text}\n`));
  }

  addRun(handler: RunHandler): Registration {
    const { runId, remove } = this.runs.add(handler);
    const reader = this.terminal.addRun(runId);
    return { runId, remove: () => (remove(), reader.end()) };
  }

  replaced(old: Loaded): void {
    this.runs.tellReplaced();
    void this.retire(old.process);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.processes].map((process) => this.retire(process)));
    // Their questions are withdrawn while the client still listens.
    for (const load of this.loads) load.end();
  }

  async start(launch: Launch, { isUnasked, allowCalls, lastName }: Loading): Promise<Loaded> {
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
    const redaction = new Redaction(secrets, (error) => withMissingKey(error, project));
    const runner: RunnerConnection = this.connect(project, process, redaction, {
      ...this.runs.handlers(),
      files: (news) => files.add(news),
      prompt: this.terminal.serve({ project, code: new Code(cells), load, end: (error) => runner.fail(error) }),
      broken: () => process.kill(),
    });
    const progress = this.reportSlowLoad(project.file);
    this.loads.add(load);
    try {
      const { file, importPaths, cwd } = project;
      const threadId = this.listener.threadId?.();
      const description = await runner.request("load", {
        file,
        exportName: exportName ?? lastName,
        importPaths,
        notebook,
        allowCalls,
        ...servedLoad(project, launch, threadId),
      });
      secrets.addSettings(description.sample ?? {});
      // The code may have caught the refusal, and gone on without the answer.
      if (load.postponed) throw load.postponed;
      const fingerprint = files.fingerprint(cwd);
      return { project, description, runner, process, files, threadId, fingerprint, cell: notebook?.cell };
    } catch (error) {
      await this.retire(process);
      throw this.isClosed ? sessionErrors.closed() : (load.postponed ?? withEnvPlace(error, project));
    } finally {
      load.end();
      this.loads.delete(load);
      clearInterval(progress);
    }
  }

  private connect(
    { file }: Project,
    process: OwnedRunner,
    redaction: Redaction,
    listener: RunnerListener,
  ): RunnerConnection {
    const { log } = this.listener;
    if (!log) return new RunnerConnection(process, redaction, listener);
    const runner = ++this.started;
    log.note("adapter > runner", "started", {
      runner,
      language: isPython(file) ? "python" : "node",
      notebook: isNotebook(file),
    });
    return new LoggedConnection(process, redaction, listener, log, runner);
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
