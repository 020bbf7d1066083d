/** Records a source's thread as if the debugger had run it. What is on record already stays, so it can be done again. */
import type { GraphError, GraphShape } from "../../protocol/graph";
import { START } from "../../protocol/names";
import type { CheckpointRecord, Execution, TaskRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { beginsTurn } from "../../store/turns";
import { hiddenInMetadata } from "../credentials/hide";
import type { Secrets } from "../credentials/secrets";
import { previewOfInput } from "../input";
import { awaitsApproval, hasSubgraphs, isFinished } from "../position";
import { withCountedVersions } from "../run/channel-versions";
import { recordOf } from "../run/checkpoint-record";
import { noteEdges, noteSubgraph } from "../run/discoveries";
import type { LiveTask, Loop } from "../run/loop";
import { recordOutcome } from "../run/outcome";
import { nodeOf, Shapes } from "../shapes";
import { callerOf, markOfStep, stepsOf, tasksOf, type Step } from "./steps";
import type { CopiedCheckpoint, SourceCopy } from "./thread-source";

/** Runs inside the thread's transaction, and leaves the thread at the source's newest checkpoint. */
export async function recordCopy(thread: Thread, root: GraphShape, copy: SourceCopy, secrets: Secrets): Promise<void> {
  const executions = new Map<string, Execution>();
  const shapes = (): Shapes => new Shapes(root, thread.details);

  async function record(step: Step, outer?: LiveTask): Promise<Execution> {
    const { namespace, parentId, checkpoint, shape } = step.saved;
    const graphPath = outer ? [...outer.loop.graphPath, outer.task.name] : [];
    const before = executions.get(parentId ?? "") ?? (copy.isSequel ? thread.lastImportOf(parentId!) : undefined);
    const loop: Loop = { namespace, graphPath, shape, outer, checkpointId: before?.checkpointId, execution: before };
    if (!thread.checkpoints.has(checkpoint.id)) addCheckpoint(step, loop);

    const sourceMark = markOfStep(step);
    const first = thread.findExecution(checkpoint.id);
    // A step that has gone on since an earlier import gets another execution, as after a rewind.
    const id = !first || first.sourceMark === sourceMark ? checkpoint.id : `${checkpoint.id}-${sourceMark}`;
    const execution = thread.findExecution(id) ?? (await addExecution(step, loop, { id, sourceMark }));
    executions.set(checkpoint.id, execution);

    for (const inner of step.inner) {
      const task = callingTask(execution, inner.saved.namespace, step.hasRun);
      const newest = await record(inner, { loop, execution, task });
      execution.inner = { ...execution.inner, [inner.saved.namespace]: { executionId: newest.id, taskId: task.id } };
      // A subgraph's own `interruptBefore` leaves no write on the task around it.
      if (task.status === "pending" && inner === step.inner.at(-1) && isWaiting(newest)) task.status = "interrupted";
    }
    return execution;
  }

  function addCheckpoint({ saved }: Step, loop: Loop): void {
    const { namespace, checkpoint, metadata, tasks, views } = saved;
    noteSubgraph(thread, shapes(), loop);
    const halt = haltAt(saved, metadata.source === "loop" ? loop.execution : undefined);
    const described = { source: metadata.source ?? "loop", step: metadata.step ?? -1 };
    const written = { kind: "checkpoint", threadId: thread.id, namespace, checkpoint, metadata: described } as const;
    const gate = { runId: 0, namespace, checkpointId: checkpoint.id, tasks, views, spent: 0, halt } as const;
    // The source has no durations.
    const { durationMs, ...record } = recordOf(thread, shapes(), loop, written, gate);
    thread.addCheckpoint({ ...record, createdAt: checkpoint.ts });
    const input = checkpoint.channel_values[START];
    const left = loop.execution && hasSubgraphs(loop.execution) ? { abandons: [loop.execution.id] } : {};
    if (beginsTurn(record)) thread.putTurn({ id: record.id, input, ...left, answers: [] });
    // An application may have deleted the thread's early checkpoints, or begun it with an update.
    const first = loop.outer || thread.preview ? undefined : (input ?? record.state.messages);
    if (first !== undefined && thread.values.items(first)?.length !== 0)
      thread.setPreview(previewOfInput(thread.values.shown(first)));
  }

  async function addExecution(step: Step, loop: Loop, named: Pick<Execution, "id" | "sourceMark">): Promise<Execution> {
    const { namespace, checkpoint, metadata, pendingWrites } = step.saved;
    const { tasks: pending, halt } = thread.checkpoint(checkpoint.id);
    const tasks = tasksOf(thread, step, pending);
    const execution = { ...named, checkpointId: checkpoint.id, tasks, approvalAsked: halt?.startsWith("interrupt") };
    thread.addExecution(execution);
    await thread.store.checkpoints.writeWhole({
      ...thread.address(namespace),
      parentId: loop.execution?.id,
      checkpoint: { ...withCountedVersions(checkpoint), id: named.id },
      metadata: hiddenInMetadata(metadata, secrets),
      pendingWrites: pendingWrites.filter(([taskId]) => tasks.some(({ id }) => id === taskId)),
    });
    for (const task of tasks) {
      const hasWrites = pendingWrites.some(([taskId]) => taskId === task.id);
      if (task.status === "done" && hasWrites) noteEdges(thread, { loop, execution, task });
    }
    return execution;
  }

  function isWaiting(execution: Execution): boolean {
    const checkpoint = thread.checkpoint(execution.checkpointId);
    return awaitsApproval({ checkpoint, execution }) || execution.tasks.some(({ status }) => status === "interrupted");
  }

  for (const [hash, text] of Object.entries(copy.blobs)) thread.addBlob(hash, text);
  for (const step of stepsOf(copy.checkpoints)) await record(step);
  const head = executions.get(copy.head.checkpoint.id)!;
  const tip = recordOutcome(thread, head, errorIn(head));
  thread.setPosition({ tip, headId: thread.execution(tip.at(-1)!).checkpointId });
}

function haltAt({ tasks, shape }: CopiedCheckpoint, via: Execution | undefined): CheckpointRecord["halt"] {
  if (tasks.length === 0) return "end";
  if (via?.tasks.some(({ name }) => nodeOf(shape, name)?.interruptAfter)) return "interruptAfter";
  return tasks.some(({ name }) => nodeOf(shape, name)?.interruptBefore) ? "interruptBefore" : undefined;
}

/** What stopped the source's newest step. A saver has no record of an error that no task threw. */
function errorIn({ tasks }: Execution): GraphError | undefined {
  if (tasks.length === 0 || !tasks.every(isFinished)) return tasks.find(({ status }) => status === "failed")?.error;
  return { name: "Error", message: "The nodes finished, but no checkpoint followed. A reducer may have thrown." };
}

/** A task that no checkpoint lists is a call of the functional API. */
function callingTask({ tasks }: Execution, namespace: string, hasRun: boolean): TaskRecord {
  const { name, id } = callerOf(namespace);
  let task = tasks.find((each) => (id === undefined ? each.name === name : each.id === id));
  if (!task)
    tasks.push((task = { id: id ?? name, name, triggers: [], dynamic: true, status: hasRun ? "done" : "pending" }));
  return Object.assign(task, { name });
}
