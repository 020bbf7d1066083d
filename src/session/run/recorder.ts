/** Writes what a runner reports into the thread. Its methods run inside the thread's transactions. */
import { randomUUID } from "node:crypto";
import type { GraphShape } from "../../protocol/graph";
import { START } from "../../protocol/names";
import type { EventOf, RunnerEvent } from "../../protocol/runner/events";
import type { Gate, Report } from "../../protocol/runner/host-methods";
import { timestamp } from "../../store/clock";
import type { Execution, TaskRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { beginsTurn } from "../../store/turns";
import { hashOf } from "../../values/blobs";
import { asValue } from "../../values/forms";
import { slotOf } from "../calls/replies";
import { digestOfSetup, Sameness } from "../calls/sameness";
import { sessionErrors } from "../errors";
import { ToolWrites } from "../long-term-store/tool-writes";
import { Mistakes } from "../mistakes/mistakes";
import { oneLine } from "../mistakes/wording";
import { interruptsOf, isFinished } from "../position";
import { isStateKey, nodeOf, Shapes } from "../shapes";
import type { Target } from "../targets/target";
import { taskIn } from "../task-index";
import { triggersIn } from "../triggers";
import { recordActivity, recordSuppliedWrite } from "./activity";
import { recordOf } from "./checkpoint-record";
import { blockerIn } from "./code-changes";
import { noteCall, noteEdges, noteSubgraph, targetsOf } from "./discoveries";
import { completed, dueTasks, type LiveTask, type Loop } from "./loop";
import { Observation, withAnswers } from "./observation";
import { Origins, type Origin, type RunPlan } from "./origins";
import { Production } from "./production";

export class Recorder {
  readonly loops = new Map<string, Loop>();
  readonly tasks = new Map<string, LiveTask>();
  readonly origins: Origins;
  private readonly toolWrites = new ToolWrites();
  private readonly production: Production;
  private readonly mistakes: Mistakes;
  private readonly observation?: Observation;
  /** The tasks that no gate listed, and that no earlier run had got to. */
  readonly firstStarts = new WeakSet<TaskRecord>();
  /** The tasks whose new attempt has not yet called a subgraph. */
  private readonly retried = new Set<string>();
  private readonly runId = randomUUID().slice(0, 8);
  private readonly heldMs = new WeakMap<TaskRecord, number>();

  constructor(
    private readonly thread: Thread,
    private readonly root: GraphShape,
    private readonly plan: RunPlan,
    target: Target,
  ) {
    this.origins = new Origins(thread, root, plan, this.loops);
    this.observation = plan.observed && new Observation(thread);
    this.production = new Production(thread, !plan.hasCheckpointer && !plan.isServed);
    this.mistakes = new Mistakes(thread, this.tasks, new Sameness(thread.values, target.secrets), () => target.files);
  }

  async record({ blobs, events }: Report): Promise<void> {
    for (const [hash, text] of Object.entries(blobs)) {
      // Every thread that has the same value would get the wrong text.
      if (hashOf(text) !== hash) throw sessionErrors.runnerProtocol("a value does not match its hash");
      this.thread.addBlob(hash, text);
    }
    for (const event of events) await this.recordEvent(event);
  }

  /** Says whether the checkpoint is new, or the one that the loop resumes from. */
  reachGate(loop: Loop, gate: Gate): "new" | "resumed" {
    const { thread } = this;
    const id = this.observation?.idOnRecord(gate.checkpointId) ?? gate.checkpointId;
    const isOwn = loop.written?.checkpoint.id === id || loop.written?.loadedId !== undefined;
    const written = isOwn ? loop.written : undefined;
    if (written) {
      // It would become its own ancestor.
      if (thread.checkpoints.has(written.checkpoint.id)) throw sessionErrors.runnerProtocol("a checkpoint came twice");
      const record = recordOf(thread, this.shapes(), loop, written, gate);
      if (written.loadedId !== undefined && written.loadedId !== record.id) record.seedId = written.loadedId;
      if (record.via) record.findings.push(...this.mistakes.takeFrom(loop.execution));
      record.findings.push(...this.production.findingsAt(loop, gate));
      const tasks = record.tasks.map((task): TaskRecord => ({ ...task, status: "pending" }));
      if (written.loadedId !== undefined && !loop.outer) withAnswers(tasks, this.plan.observed?.answer);
      Object.assign(loop, { written: undefined, checkpointId: record.id });
      loop.execution = { id: record.id, checkpointId: record.id, tasks, settingsId: this.plan.settingsId };
      thread.addCheckpoint(record);
      thread.addExecution(loop.execution);
      const input = written.checkpoint.channel_values[START];
      if (beginsTurn(record)) thread.putTurn({ id: record.id, input, ...this.plan.turn, answers: [] });
      if (beginsTurn(record)) this.observation?.noteInput(input ?? record.state.messages);
    }
    const execution = loop.execution!;
    if (!written) {
      resumeTasks(execution, gate);
      this.mistakes.forgetUnfinished(execution);
    }
    // After an interrupt, a plain resume starts from the first attempt again.
    if (this.plan.ownBudget) for (const task of dueTasks(loop)) delete task.earlierCalls;
    execution.spent = gate.spent;
    execution.bookkeeping = gate.bookkeeping;
    if (Object.keys(gate.untracked ?? {}).length > 0) thread.untracked.set(written?.loadedId ?? id, gate.untracked);
    execution.startedAt ??= timestamp();
    if (gate.halt === "interruptBefore" || gate.halt === "interruptAfter") execution.approvalAsked = true;
    thread.touch(execution);
    for (const task of execution.tasks) this.tasks.set(task.id, { loop, execution, task });

    if (loop.outer) {
      const { execution: outer, task } = loop.outer;
      (outer.inner ??= {})[loop.namespace] = { executionId: execution.id, taskId: task.id };
      thread.touch(outer, { namespace: loop.namespace });
    }
    return written ? "new" : "resumed";
  }

  /** Time at a gate is the user's, and no part of the durations of the tasks around it. */
  discount(tasks: LiveTask[], milliseconds: number): void {
    for (const { task } of tasks) this.heldMs.set(task, (this.heldMs.get(task) ?? 0) + milliseconds);
  }

  private async recordEvent(event: RunnerEvent): Promise<void> {
    const { thread } = this;
    switch (event.kind) {
      case "loop":
        return this.openLoop(event);
      case "loopEnded":
        this.loop(event.namespace).halted = true;
        return this.mistakes.noteLoopEnd(this.loop(event.namespace), event);
      case "checkpoint": {
        const loop = this.loop(event.namespace);
        const saved = completed(loop, this.observation?.withCountedVersions(loop, event) ?? event);
        loop.saved = saved.checkpoint;
        const whole = (loop.written = this.observation ? this.observation.toRecord(loop, saved) : saved);
        if (!whole) return;
        this.mistakes.noteCheckpoint(loop, whole);
        const parentId = loop.execution?.id ?? loop.checkpointId;
        return thread.store.checkpoints.write({ ...whole, ...thread.address(event.namespace), parentId });
      }
      case "writes":
        return this.recordWrites(event);
      case "taskStarted":
        return this.startTask(event);
      case "taskRetried":
        return this.retryTask(event);
      case "try":
        return this.mistakes.noteTry(event);
      case "conflict":
        return this.mistakes.noteConflict(event);
      case "taskFinished":
        return this.finishTask(event);
      case "mutation": {
        const execution = this.loop(event.namespace).execution!;
        execution.mutations = [...(execution.mutations ?? []), { key: event.key, taskIds: event.taskIds }];
        return thread.touch(execution);
      }
      case "refusal":
        return this.production.noteRefusal(this.loop(event.namespace), event);
      case "call":
        return this.recordCall(event);
      case "storePut":
        return recordSuppliedWrite(thread, this.tasks.get(event.taskId ?? ""), event, this.toolWrites);
      case "storeOperation":
      case "custom":
        return recordActivity(thread, this.tasks.get(event.taskId), event);
      case "difference":
      case "token":
        return;
    }
  }

  private openLoop({ namespace, outerTaskId, shape, stateless, loadedId }: EventOf<"loop">): void {
    const outer = outerTaskId === undefined ? undefined : this.tasks.get(outerTaskId);
    if (!outer && namespace !== "") throw sessionErrors.runnerProtocol(`no task runs ${namespace}`);
    const graphPath = outer ? [...outer.loop.graphPath, outer.task.name] : [];
    if (outer && this.retried.delete(outer.task.id)) {
      outer.task.earlierCalls = Number(/\|(\d+)$/.exec(namespace)?.[1] ?? 0);
      this.thread.touch(outer.execution, { task: outer.task });
    }
    const origin = this.observation ? this.origins.takeLoaded(namespace, loadedId) : this.origins.take(namespace);
    if (origin?.execution && !this.observation && !this.shapes().declared(graphPath))
      this.checkCalledSubgraph(origin, shape);
    const loop = { namespace, graphPath, shape, outer, stateless };
    this.loops.set(namespace, { ...loop, checkpointId: origin?.checkpoint.id, execution: origin?.execution });
    noteSubgraph(this.thread, this.shapes(), loop);
    this.production.noteLoop(loop);
  }

  /** It was resumed as the thread last saw it, since only now is its code known. */
  private checkCalledSubgraph(origin: Origin, shape: GraphShape): void {
    const { thread } = this;
    const seen = this.shapes().at(origin.checkpoint.graphPath);
    const changed = triggersIn(thread.values, thread.channelsOf(origin.checkpoint)).find(
      ({ node }) =>
        nodeOf(shape, node) && Boolean(nodeOf(seen, node)?.deferred) !== Boolean(nodeOf(shape, node)?.deferred),
    );
    const blocker = changed ? sessionErrors.deferChanged(changed.node) : blockerIn(thread, origin, shape);
    if (blocker) throw blocker;
  }

  /** Writes that are no task's, such as a resume's own, are of use only to the call that made them. */
  private async recordWrites({ taskId, writes }: EventOf<"writes">): Promise<void> {
    const live = this.tasks.get(taskId);
    if (!live || this.isOnRecord(live)) return;
    const { loop, execution, task } = live;
    const address = this.thread.address(loop.namespace, execution.id);
    // After an interrupt, LangGraph runs an error handler again although it had finished.
    if (task.handles && task.update?.length) this.thread.store.checkpoints.forgetWrites(address, taskId);
    await this.thread.store.checkpoints.addWrites(address, taskId, writes);
    task.update = writes.filter(([key]) => key === "__return__" || isStateKey(loop.shape, key));
    task.targets = targetsOf(this.thread, writes);
    task.interrupts = writes.findLast(([key]) => key === "__interrupt__")?.[1];
    // Every stop here reads them, so they must not be saved if that fails.
    interruptsOf(this.thread, task);
    this.thread.touch(execution, { task });
  }

  private startTask({ kind, namespace, taskId, ...started }: EventOf<"taskStarted">): void {
    const loop = this.loop(namespace);
    const execution = loop.execution!;
    let task = taskIn(execution.tasks, taskId);
    if (!task) {
      const startedAt = timestamp();
      task = { ...started, id: taskId, triggers: [], status: "pending", dynamic: true, startedAt };
      execution.tasks.push(task);
      this.firstStarts.add(task);
    }
    task.status = "pending";
    this.tasks.set(taskId, { loop, execution, task });
    this.thread.touch(execution, { task });
    noteCall(this.thread, { loop, execution, task });
  }

  private retryTask({ taskId, error }: EventOf<"taskRetried">): void {
    this.retried.add(taskId);
    const live = this.tasks.get(taskId);
    if (!live) return;
    if (error) live.task.earlierErrors = [...(live.task.earlierErrors ?? []), error];
    this.mistakes.noteRetry(live);
    this.thread.touch(live.execution, { task: live.task });
  }

  private finishTask({ kind, taskId, durationMs, output = {}, ...outcome }: EventOf<"taskFinished">): void {
    const live = this.tasks.get(taskId);
    if (!live || this.isOnRecord(live)) return;
    const { task, execution } = live;
    Object.assign(task, outcome, { durationMs: Math.max(0, Math.round(durationMs - (this.heldMs.get(task) ?? 0))) });
    // An earlier run's attempts are not among those that this one has counted.
    task.earlierErrors = outcome.attempts > 1 ? task.earlierErrors?.slice(1 - outcome.attempts) : undefined;
    task.goto = output.goto?.map((name) => oneLine(name));
    task.routerAnswers = output.routerAnswers?.map((answer) => oneLine(answer));
    this.mistakes.noteEnd(live, output);
    if (outcome.status !== "cancelled") delete task.answers;
    if (outcome.status === "done") noteEdges(this.thread, live);
    this.thread.touch(execution, { task });
    if (outcome.status !== "interrupted") return;
    this.production.noteInterrupt(live);
    const root = this.loop("").execution!;
    if (root.withholdsQuestions) return;
    root.withholdsQuestions = true;
    this.thread.touch(root);
  }

  private recordCall(event: EventOf<"call">): void {
    const { kind, taskId, within, parameters, request, useId, ...call } = event;
    const live = this.tasks.get(taskId);
    if (!live) return;
    const id = randomUUID();
    const resend = request?.resend;
    this.thread.addCall({
      ...call,
      id,
      path: [...live.loop.graphPath, live.task.name],
      executionId: live.execution.id,
      parameters: parameters && this.thread.addValue(asValue(parameters)),
      request: request && {
        ...request,
        setup: digestOfSetup(request.setup),
        run: this.runId,
        resend: resend && { ...resend, options: resend.options && this.thread.addValue(asValue(resend.options)) },
      },
      slot: request || call.callKind === "tool" ? slotOf(this.thread, live) : undefined,
      storeWrites: useId === undefined ? undefined : this.toolWrites.of(useId),
    });
    this.mistakes.noteCall(live, event);
    (live.task.calls ??= []).push(id);
    this.thread.touch(live.execution, { task: live.task, callId: id });
  }

  /** An application's call that resumes a step tells of its finished tasks, which an earlier call may have recorded. */
  private isOnRecord({ task }: LiveTask): boolean {
    return this.observation !== undefined && isFinished(task);
  }

  private loop(namespace: string): Loop {
    const loop = this.loops.get(namespace);
    if (!loop) throw sessionErrors.runnerProtocol(`no loop runs in "${namespace}"`);
    return loop;
  }

  private shapes(): Shapes {
    return new Shapes(this.root, this.thread.details);
  }
}

/** LangGraph's list is the true one: a task that the user chose as the next has had no real id until now. */
function resumeTasks(execution: Execution, gate: Gate): void {
  const gone = execution.tasks.find(
    (task) => !task.dynamic && !isFinished(task) && !gate.tasks.some(({ name }) => name === task.name),
  );
  if (gone) throw sessionErrors.nodeGone(gone.name);
  const known = new Map(execution.tasks.map((task) => [task.id, task]));
  execution.tasks = [
    ...gate.tasks.map((task): TaskRecord => {
      const before = known.get(task.id);
      return before && isFinished(before) ? before : { ...before, ...task, status: "pending" };
    }),
    ...execution.tasks.filter(({ dynamic }) => dynamic),
  ];
}
