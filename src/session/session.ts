/** One graph under the debugger: the open thread, the cursor, and the run that is live. */
import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import { resolve } from "node:path";
import { messageOf, UserError } from "../protocol/errors";
import type { GraphError } from "../protocol/graph";
import type { Launch } from "../protocol/client/launch";
import type { EventBodies } from "../protocol/client/requests";
import type { RunnerParams, RunnerResult, RunSettings } from "../protocol/runner/methods";
import type { Status } from "../protocol/client/views";
import type { CheckpointRecord } from "../store/records";
import { Store } from "../store/store";
import { Thread } from "../store/thread";
import type { Breakpoints } from "./breakpoints";
import { sessionErrors } from "./errors";
import { GraphHost, type Output } from "./targets/graph-host";
import { historyEntry, taskOutline, type Scene } from "./inspect/state";
import { cycleOf, describeStop, noticesAt } from "./inspect/status";
import { LineDebugging } from "./targets/line-debugging";
import { awaitsApproval, failedOnAnswer, innermost, pastPosition, positionIn, type Position } from "./position";
import { pathTo } from "./run/loop";
import type { RunPlan } from "./run/origins";
import { restingStop } from "./run/outcome";
import { Run, type RunOwner } from "./run/run";
import type { Mode } from "./run/stepper";
import type { RunnerProcess } from "./targets/runner-process";
import { Shapes } from "./shapes";
import type { Stop } from "./stop";

export type SessionEvents = { [Name in keyof EventBodies]: [EventBodies[Name]] } & {
  stopped: [Stop];
  continued: [];
  output: Parameters<Output>;
};

export class Session extends EventEmitter<SessionEvents> {
  readonly graph: GraphHost;
  readonly lines = new LineDebugging(this);
  readonly settings: Omit<RunSettings, "threadId">;
  thread!: Thread;
  /** Nothing while the graph runs. */
  stop?: Stop;
  run?: Run;
  reloadError?: Status["reloadError"];
  private cursorId?: string;
  /** The runner that last ran this thread. */
  private warmRunner?: RunnerProcess;
  private drawn = { version: 0, shape: "", details: {} };

  constructor(
    readonly launch: Launch,
    readonly breakpoints: Breakpoints,
  ) {
    super();
    const { recursionLimit, configurable, context, streamTokens, reuseModelReplies } = launch;
    this.settings = { recursionLimit, configurable, context, streamTokens, reuseModelReplies };
    this.graph = new GraphHost(launch, (category, text) => this.emit("output", category, text));
  }

  /** Loads the graph and opens the launch's thread. Nothing runs. */
  async open(): Promise<void> {
    await this.graph.load();
    this.useThread(new Store(resolve(this.graph.project.cwd, this.launch.storage)), this.launch.threadId);
  }

  async close(): Promise<void> {
    this.giveUpRun();
    await this.graph.close();
    const thread = this.thread as Thread | undefined;
    await thread?.store.close();
    thread?.release();
  }

  get shapes(): Shapes {
    return new Shapes(this.graph.description.shape, this.thread.details);
  }

  /** At the cursor, or at another checkpoint of this or another of the graph's threads. */
  scene({ checkpointId, threadId }: { checkpointId?: string; threadId?: string } = {}): Scene {
    const isOwn = threadId === undefined || threadId === this.thread.id;
    const thread = isOwn ? this.thread : new Thread(this.thread.store, this.thread.graph, threadId);
    thread.refresh();
    if (!isOwn && thread.checkpoints.size === 0) throw sessionErrors.unknownThread(threadId);
    if (checkpointId !== undefined && !thread.checkpoints.has(checkpointId)) {
      throw sessionErrors.unknownCheckpoint(checkpointId);
    }
    // Another process may have begun the thread, or deleted it.
    if (isOwn && !thread.checkpoints.has(this.cursorId ?? "")) this.cursorId = thread.position.headId;
    const id = checkpointId ?? (isOwn ? this.cursorId : thread.position.headId);
    return {
      thread,
      shapes: new Shapes(this.graph.description.shape, thread.details),
      position: id === undefined ? [] : this.positionOf(thread, id),
      isRunning: (task) => this.run?.isRunning(task) ?? false,
      error: isOwn && id === this.cursorId ? this.stop?.error : undefined,
    };
  }

  /** For a request that changes something. */
  stoppedScene(): Scene {
    if (!this.stop) throw sessionErrors.running();
    return this.scene();
  }

  status(): Status {
    const scene = this.scene();
    const { thread, position } = scene;
    const level = position.at(-1);
    const tipId = thread.position.tip && innermost(positionIn(thread, thread.position.tip)).checkpoint.id;
    const isHeld = this.run?.stepper.heldAt(this.cursorId) !== undefined;
    const isWarm = this.cursorId === tipId && this.isWarm;
    return {
      graph: this.graph.identity,
      threadId: thread.id,
      threadName: thread.name,
      phase: !this.stop ? "running" : level ? "stopped" : "empty",
      reason: this.stop?.reason,
      description: this.stop ? describeStop(scene, this.stop) : "Running",
      cursorId: this.cursorId,
      tipId,
      awaitsApproval: !!this.stop && this.stop.reason !== "end" && !!level && awaitsApproval(level),
      cycle: this.stop && cycleOf(scene),
      notices: this.stop ? noticesAt(scene, { isHeld, isWarm }) : [],
      canUndo: level?.checkpoint.seedId !== undefined,
      stopId: 0,
      canAskRouter: false,
      missingCredentials: [],
      code: "ready",
      canAskAgain: failedOnAnswer(scene.position),
      diagramVersion: this.diagramVersion(),
      reuseModelReplies: this.settings.reuseModelReplies,
      reloadError: this.reloadError,
      importedFrom: thread.details.importedFrom,
    };
  }

  get isWarm(): boolean {
    return this.graph.isCurrent(this.warmRunner);
  }

  announce(): void {
    this.emit("langgraph/status", this.status());
    this.lines.anticipate();
  }

  tell(text: string): void {
    this.emit("output", "console", `${text}\n`);
  }

  stopAt(checkpointId: string | undefined, stop: Stop): void {
    this.cursorId = checkpointId;
    this.stop = stop;
    this.announce();
    this.emit("stopped", stop);
  }

  /** Stops at the cursor again, for the reason that its records give. */
  rest(): void {
    this.stopAt(this.cursorId, restingStop(this.thread, this.scene().position));
  }

  /** Without an id, a new thread. */
  useThread(store: Store, id: string = randomUUID().slice(0, 8)): void {
    const old = this.thread as Thread | undefined;
    const thread = old?.id === id ? old : new Thread(store, this.graph.identity.key, id);
    this.giveUpRun();
    if (thread !== old) old?.release();
    this.thread = thread;
    this.warmRunner = undefined;
    this.cursorId = thread.position.headId;
    this.stop = restingStop(thread, this.scene().position);
  }

  async reload(): Promise<void> {
    try {
      await this.graph.load(() => this.giveUpRun());
      this.reloadError = undefined;
    } catch (error) {
      this.reloadError = { message: messageOf(error), source: error instanceof UserError ? error.source : undefined };
      this.announce();
      throw error;
    }
  }

  async evaluate(expression: string, checkpoint?: CheckpointRecord): Promise<RunnerResult<"evaluate">> {
    const state = checkpoint?.state ?? {};
    const blobs = this.thread.values.closure(Object.values(state));
    return (await this.graph.runner()).request("evaluate", { expression, state, blobs });
  }

  async breakpointAt(position: Position): Promise<Stop | undefined> {
    if (this.launch.noDebug) return undefined;
    return this.breakpoints.stopAt(this.thread, position, (expression, at) => this.evaluate(expression, at));
  }

  /** Lets the live run go on, if the cursor is where it is held. */
  releaseRun(mode: Mode): boolean {
    const loop = this.run?.stepper.heldAt(this.cursorId);
    if (!loop) return false;
    this.goOn();
    this.run!.stepper.release(loop, mode);
    return true;
  }

  giveUpRun(): void {
    this.run?.giveUp();
    this.run = this.graph.run = undefined;
  }

  startRun(
    runner: RunnerProcess,
    plan: RunPlan,
    mode: Mode,
    params: Pick<RunnerParams<"run">, "start" | "takesOver">,
  ): void {
    const { thread, graph } = this;
    this.giveUpRun();
    this.run = graph.run = new Run(thread, runner, this.runOwner(), graph.description.shape, plan, mode);
    this.warmRunner = runner;
    this.goOn();
    const storeItems = graph.description.hasStore ? undefined : thread.store.storeItems(thread.graph);
    this.run.start({ ...params, storeItems, settings: { ...this.settings, threadId: thread.id } });
  }

  private goOn(): void {
    this.stop = undefined;
    this.emit("continued");
    this.announce();
  }

  private runOwner(): RunOwner {
    return {
      breakpointAt: (position) => this.breakpointAt(position),
      hasBreakpointInside: (node) => this.breakpoints.anyInside(node),
      hasBreakpoints: () => this.breakpoints.all.length > 0 || this.lines.isWanted,
      prepareLineDebugger: (runner, isSteppingIn) => this.lines.prepare(runner, isSteppingIn),
      checkpoint: (record, isNewest) => {
        if (isNewest) this.cursorId = record.id;
        this.emit("langgraph/checkpoint", historyEntry(record));
      },
      task: (task, graphPath) => this.emit("langgraph/task", taskOutline(task, graphPath, task.status === "pending")),
      token: (token) => this.emit("langgraph/token", token),
      tell: (text) => this.tell(text),
      recorded: () => {
        if (this.drawn.details !== this.thread.details) this.announce();
      },
      stopped: (position, stop) => this.stopAt(innermost(position).checkpoint.id, stop),
      ended: (error) => this.endRun(error),
    };
  }

  private endRun(unrecorded: GraphError | undefined): void {
    this.giveUpRun();
    if (unrecorded) return this.stopAt(this.cursorId, { reason: "exception", error: unrecorded });
    this.cursorId = this.thread.position.headId;
    this.rest();
  }

  private positionOf(thread: Thread, checkpointId: string): Position {
    const held = thread === this.thread ? this.run?.stepper.heldAt(checkpointId) : undefined;
    const underWay = positionIn(thread, held ? pathTo(held) : (thread.position.tip ?? []));
    return underWay.at(-1)?.checkpoint.id === checkpointId
      ? underWay
      : pastPosition(thread, thread.checkpoint(checkpointId));
  }

  private diagramVersion(): number {
    const { details } = this.thread;
    const shape = JSON.stringify([this.graph.description.shape, details.subgraphs, details.edges]);
    this.drawn = { version: this.drawn.version + (shape === this.drawn.shape ? 0 : 1), shape, details };
    return this.drawn.version;
  }
}
