/** Finds, in what a run reports, the mistakes that LangGraph keeps quiet about or does not explain. */
import { mistakeOf } from "../../protocol/client/findings";
import { START } from "../../protocol/names";
import type { EventOf, TaskOutput } from "../../protocol/runner/events";
import type { Execution, TaskRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import type { Sameness } from "../calls/sameness";
import { isFinished } from "../position";
import type { LiveTask, Loop } from "../run/loop";
import { nodeOf } from "../shapes";
import { Authors, type Author } from "./authors";
import { caughtInterrupt, Failures, type Callee } from "./caught";
import { asRouters, gotoAndEdge, strayAnswers, unknownTargets } from "./routes";
import { conflictingWrites, unknownKeys } from "./updates";
import type { Found } from "./wording";

/** What has happened within the present attempt at a task. */
interface Attempt {
  failures: Failures;
  /** The task further in whose `Command.PARENT` is on its way here. */
  handedUpBy?: Author;
  /** The task further in whose interrupt is. */
  asker?: LiveTask;
}

export class Mistakes {
  private readonly attempts = new WeakMap<TaskRecord, Attempt>();
  /** Of the subgraphs' calls. */
  private readonly inputs = new WeakMap<Loop, string>();
  private readonly authors: Authors;

  constructor(
    private readonly thread: Thread,
    private readonly tasks: ReadonlyMap<string, LiveTask>,
    private readonly sameness: Sameness,
    files: () => string[],
  ) {
    this.authors = new Authors(thread, files);
  }

  noteCheckpoint(loop: Loop, { checkpoint }: EventOf<"checkpoint">): void {
    const input = checkpoint.channel_values[START];
    if (loop.outer && input !== undefined) this.inputs.set(loop, input);
  }

  noteLoopEnd(loop: Loop, { error, within }: EventOf<"loopEnded">): void {
    const callee = { kind: "subgraph", name: loop.shape.name, input: this.inputs.get(loop), within } as const;
    if (loop.outer) this.noteOutcome(loop.outer, callee, error);
  }

  noteCall(live: LiveTask, call: EventOf<"call">): void {
    const { callKind, name, originalInput: input = call.input, output, error, within } = call;
    if (!error && !(output && this.attempts.has(live.task))) return;
    // A prompt's messages are made anew for each try.
    const asked = callKind === "model" ? this.sameness.ofMessages(input) : input;
    this.noteOutcome(live, { kind: callKind, name, input: asked, within }, error);
  }

  noteTry({ taskId, series }: EventOf<"try">): void {
    const live = this.tasks.get(taskId);
    if (live) this.attemptAt(live).failures.beginTry(series);
  }

  noteRetry({ task }: LiveTask): void {
    this.attempts.delete(task);
  }

  noteConflict(event: EventOf<"conflict">): void {
    const writers = event.taskIds.flatMap((id) => this.tasks.get(id) ?? []);
    if (writers[0]) this.add(writers[0], conflictingWrites(writers, event));
  }

  /** Once the task's record has its outcome. */
  noteEnd(live: LiveTask, output: TaskOutput): void {
    const { task } = live;
    const attempt = this.attempts.get(task);
    this.attempts.delete(task);
    if (task.status === "cancelled") return;
    this.tellCaller(live, output, attempt);
    const routers = output.faultyRouters ?? [];
    const failedRouter = routers.find(({ hasFailed }) => hasFailed);
    if (failedRouter && task.error) task.error = asRouters(task.error, live, failedRouter);
    this.add(live, [
      ...(output.leavesGraph ? [] : this.inReturn(live, output, attempt)),
      ...routers.flatMap((router) => strayAnswers(live, router)),
    ]);
    if (task.status !== "done") return;
    const asker = output.hasUnanswered ? live : attempt?.asker;
    if (!asker && !attempt) return;
    const author = this.authors.of(live, output.isPrebuilt);
    if (asker) this.add(live, [caughtInterrupt(author, asker)]);
    this.add(live, attempt?.failures.findings(this.thread.values, author) ?? []);
  }

  /** For the checkpoint that a step has made. */
  takeFrom(execution: Execution | undefined): Found[] {
    const taken = execution?.findings?.filter(({ taskId }) => taskId !== undefined) ?? [];
    if (execution && taken.length > 0) this.keep(execution, (found) => !taken.includes(found));
    return taken;
  }

  /** A task that runs again may do better, on new code or after an edit. */
  forgetUnfinished(execution: Execution): void {
    const finished = new Set(execution.tasks.filter(isFinished).map(({ id }) => id));
    if (execution.findings) this.keep(execution, ({ taskId }) => taskId === undefined || finished.has(taskId));
  }

  private inReturn(live: LiveTask, output: TaskOutput, attempt: Attempt | undefined): Found[] {
    const { loop, task } = live;
    const { goto = [], isHandedUp, isPrebuilt } = output;
    if (goto.length === 0 && !output.unknownKeys) return [];
    const author = (isHandedUp && attempt?.handedUpBy) || this.authors.of(live, isPrebuilt);
    // LangChain's own agent has both where it asks its model again.
    const isUsers = !isPrebuilt || isHandedUp || nodeOf(loop.shape, task.name)?.runsTools;
    return [
      ...(output.unknownKeys && !this.authors.isDelegation(live) ? unknownKeys(author, loop, output.unknownKeys) : []),
      ...unknownTargets(live, author, goto),
      ...(goto.length > 0 && isUsers && task.status === "done" ? gotoAndEdge(live, author, goto) : []),
    ];
  }

  private tellCaller(
    live: LiveTask,
    { leavesGraph, goto, isPrebuilt }: TaskOutput,
    attempt: Attempt | undefined,
  ): void {
    const { loop, task } = live;
    const caller = task.callerId === undefined ? loop.outer : this.tasks.get(task.callerId);
    if (!caller) return;
    if (leavesGraph)
      this.attemptAt(caller).handedUpBy = (!goto && attempt?.handedUpBy) || this.authors.of(live, isPrebuilt);
    // A graph that runs apart gives its questions to the node as a result.
    if (task.status === "interrupted" && (task.callerId !== undefined || !loop.stateless))
      this.attemptAt(caller).asker = attempt?.asker ?? live;
    if (task.callerId !== undefined && task.status !== "interrupted")
      this.noteOutcome(caller, { kind: "task", name: task.name, input: task.input }, task.error);
  }

  private noteOutcome(live: LiveTask, callee: Callee, error: TaskRecord["error"]): void {
    if (error) this.attemptAt(live).failures.failed(callee, error);
    else this.attempts.get(live.task)?.failures.succeeded(callee);
  }

  private attemptAt({ task }: LiveTask): Attempt {
    if (!this.attempts.has(task)) this.attempts.set(task, { failures: new Failures() });
    return this.attempts.get(task)!;
  }

  /** The step has them until it makes a checkpoint. The tasks of many `Send`s make one mistake. */
  private add({ execution, task }: LiveTask, findings: Found[]): void {
    for (const finding of findings) {
      const found = { ...finding, source: finding.source ?? this.authors.addedAt(finding.node ?? task.name) };
      if (execution.findings?.some((other) => mistakeOf(other) === mistakeOf(found))) continue;
      execution.findings = [...(execution.findings ?? []), { taskId: task.id, ...found }];
      this.thread.touch(execution);
    }
  }

  private keep(execution: Execution, isKept: (found: Found) => boolean): void {
    const kept = execution.findings!.filter(isKept);
    execution.findings = kept.length > 0 ? kept : undefined;
    this.thread.touch(execution);
  }
}
