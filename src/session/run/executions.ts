/** Starts a checkpoint's step again in an execution of its own, so that what is on record never changes. */
import { uuid6 } from "@langchain/langgraph-checkpoint";
import type { WireCheckpoint } from "../../protocol/runner/events";
import type { WireTuple } from "../../protocol/runner/host-methods";
import type { Hash, JsonObject } from "../../protocol/values";
import type { Execution, TaskRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { writesByTask } from "../../values/writes";
import {
  awaitsApproval,
  hasSubgraphs,
  innerByTask,
  interruptsOf,
  isFinished,
  keepsResults,
  tasksAt,
  type Level,
  type Position,
} from "../position";
import { pathOf } from "../shapes";
import { rewound, type RewoundLevel } from "./rewinding";

export function newId(): string {
  return uuid6(0);
}

/** Where no step is under way, the copy starts blank. Otherwise it has the results and answers so far. */
export function copyOf(thread: Thread, level: Level, id: string): Execution {
  const { checkpoint, execution } = level;
  const tasks = structuredClone(tasksAt(level));
  if (!execution) {
    const { spent, bookkeeping, settingsId } = thread.execution(checkpoint.id);
    return { id, checkpointId: checkpoint.id, tasks, spent, bookkeeping, settingsId };
  }
  const { inner, mutations, sourceMark, ...rest } = structuredClone(execution);
  return { ...rest, ...(keepsResults(execution) && { inner, mutations }), id, tasks };
}

/** The task under which an execution has saved some writes. */
export interface Writer {
  executionId: string;
  taskId: string;
}

/** Gives the copy its row in the saver. `writerOf` says whose writes a task keeps, if any. */
export async function saveCopy(
  thread: Thread,
  { checkpoint, execution }: Level,
  copy: Execution,
  { change, writerOf }: { change?(stored: WireCheckpoint): void; writerOf(task: TaskRecord): Writer | undefined },
): Promise<void> {
  const { checkpoints } = thread.store;
  const { namespace } = checkpoint;
  const rows = new Map<string, WireTuple>();
  async function rowOf(id: string): Promise<WireTuple> {
    if (!rows.has(id)) rows.set(id, (await checkpoints.read(thread.address(namespace, id)))!);
    return rows.get(id)!;
  }
  const sourceId = execution?.id ?? checkpoint.id;
  const source = await rowOf(sourceId);
  change?.(source.checkpoint);
  await checkpoints.write({ ...source, parentId: sourceId, checkpoint: { ...source.checkpoint, id: copy.id } });

  const writesIn = new Map<string, Map<string, [string, Hash][]>>();
  for (const task of copy.tasks) {
    const writer = writerOf(task);
    if (!writer) continue;
    const { executionId, taskId } = writer;
    if (!writesIn.has(executionId)) writesIn.set(executionId, writesByTask((await rowOf(executionId)).pendingWrites));
    const writes = (writesIn.get(executionId)!.get(taskId) ?? []).filter(([channel]) => isKept(task, channel));
    if (writes.length > 0) await checkpoints.addWrites(thread.address(namespace, copy.id), task.id, writes);
  }
  thread.addExecution(copy);
}

/** LangGraph takes a task with any output for finished, even if its router then threw. */
export function isKept(task: TaskRecord, channel: string): boolean {
  return channel === "__resume__" || (isFinished(task) && channel !== "__interrupt__");
}

export interface Resumption {
  /** What each namespace goes on from. */
  executions: Map<string, Execution>;
  /** The position's own among them. */
  path: string[];
  /** The new answers, and those that a run which was given up had not yet saved. */
  answers: JsonObject;
  /** The nodes that had asked beside the stop, and now start again although a plain run would wait for their answer. */
  askedAnew: string[];
}

export interface Resume {
  position: Position;
  /** By interrupt id. */
  given: JsonObject;
  /** The tasks that failed, or whose question is out of date, forget the answers that they have had. */
  asksAgain: boolean;
}

export async function prepareResumption(
  thread: Thread,
  { position, given, asksAgain }: Resume,
  followsInterrupt: boolean,
): Promise<Resumption> {
  const resumption: Resumption = { executions: new Map(), path: [], answers: { ...given }, askedAnew: [] };
  const isRewind = !position[0]!.execution;

  async function resume(level: RewoundLevel, deeper?: RewoundLevel[]): Promise<Execution> {
    const copy = copyOf(thread, level, newId());
    const forgetful = new Set(
      copy.tasks.filter(({ status, outdated }) => asksAgain && (status === "failed" || outdated)),
    );
    for (const task of forgetful) delete task.answered;
    const ownId = level.execution && keepsResults(level.execution) ? level.execution.id : undefined;
    await saveCopy(thread, level, copy, {
      writerOf(task) {
        const executionId = level.writers?.has(task.id) ? level.writers.get(task.id) : ownId;
        return executionId === undefined || forgetful.has(task) ? undefined : { executionId, taskId: task.id };
      },
    });
    // To rewind into one subgraph is not to approve what waits in another.
    if (isRewind && awaitsApproval(level) && !hasSubgraphs(copy)) delete copy.approvalAsked;
    resumption.executions.set(level.checkpoint.namespace, copy);
    if (deeper) resumption.path.push(copy.id);
    delete copy.error;

    const [next, ...rest] = deeper ?? [];
    const inner = { ...copy.inner };
    const innerOf = innerByTask(thread, copy);
    for (const task of copy.tasks.filter((candidate) => !isFinished(candidate))) {
      if (!followsInterrupt && task.status === "interrupted" && innerOf(task.id).length === 0)
        resumption.askedAnew.push(pathOf(level.checkpoint.graphPath, task.name));
      for (const { id } of interruptsOf(thread, task)) {
        if (!Object.hasOwn(given, id)) continue;
        task.answers = { ...task.answers, [id]: given[id] ?? null };
        task.answered = [...(task.answered ?? []), given[id] ?? null];
      }
      Object.assign(resumption.answers, task.answers);
      Object.assign(task, { status: "pending", error: undefined, interrupts: undefined, update: undefined });
      delete task.asked;
      delete task.outdated;
    }
    // After an interrupt, older Python runs a subgraph's finished tasks again. Their own subgraphs must be found finished.
    const mayRunAgain = level.checkpoint.outer !== undefined && followsInterrupt;
    for (const task of copy.tasks.filter((candidate) => mayRunAgain || !isFinished(candidate))) {
      for (const execution of innerOf(task.id)) {
        const checkpoint = thread.checkpoint(execution.checkpointId);
        // A subgraph that remembers has one namespace, which a later call would take this for.
        if (isFinished(task) && (checkpoint.stateless || !checkpoint.namespace.includes(task.id))) continue;
        if (checkpoint.stateless) delete inner[checkpoint.namespace];
        if (checkpoint.stateless || checkpoint.namespace === next?.checkpoint.namespace) continue;
        inner[checkpoint.namespace] = { executionId: (await resume({ checkpoint, execution })).id, taskId: task.id };
      }
    }
    if (next) {
      // To be inside the subgraph is to be past any approval before it.
      copy.approvalAsked = true;
      const { taskId } = next.checkpoint.outer!;
      inner[next.checkpoint.namespace] = { executionId: (await resume(next, rest)).id, taskId };
    }
    copy.inner = inner;
    return copy;
  }

  const [root, ...inside] = rewound(thread, position);
  await resume(root!, inside);
  return resumption;
}
