/**
 * Works out the checkpoints that put the cursor on top of a source thread. Task ids, subgraph namespaces and
 * interrupt ids all derive from a checkpoint's id, so a step that is under way is carried over to the new ones.
 */
import type { SourceTuple } from "../../protocol/runner/app-threads";
import type { Blobs, Hash, JsonObject, Value } from "../../protocol/values";
import { hashesOf } from "../../store/checkpoints";
import type { Execution, TaskRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { writeBlob } from "../../values/blobs";
import { fieldsOf, mapValues } from "../../values/forms";
import { withMembers } from "../edit/members";
import { innerExecutions, isFinished, keepsResults, openInterrupts, tasksAt, type Position } from "../position";
import { versionsIn } from "../run/channel-versions";
import { isKept } from "../run/executions";
import type { Runner } from "../targets/runner-connection";
import { idAfter } from "./checkpoint-ids";
import { sourceErrors } from "./errors";
import { CURRENT_FORMAT } from "./old-formats";
import type { Appendix, CopiedCheckpoint, SourceCopy } from "./thread-source";

export class AppendixBuilder {
  /** Subgraphs first: until the root's checkpoint is there, the application sees none of it. */
  private readonly tuples: SourceTuple[] = [];
  private readonly blobs: Blobs = {};
  private readonly taskPaths: Record<string, string> = {};
  private readonly taskIds = new Map<string, string>();
  /** By their old ids: the open questions, as the subgraph that asked them has them. */
  private readonly interrupts = new Map<string, Value>();
  private openIds: string[] = [];
  private lastId: string;

  constructor(
    private readonly thread: Thread,
    private readonly runner: Runner,
    private readonly copy: SourceCopy,
  ) {
    this.lastId = copy.checkpoints.at(-1)!.checkpoint.id;
  }

  async build(position: Position): Promise<Appendix> {
    const { storedId, head, checkpoints } = this.copy;
    this.openIds = openInterrupts(this.thread, position).map(({ id }) => id);
    await this.add(position, {});
    const highestVersion = checkpoints
      .flatMap(({ checkpoint }) => versionsIn(checkpoint))
      .reduce((highest, version) => (version > highest ? version : highest));
    const { tuples, taskPaths, blobs } = this;
    return { threadId: storedId, headId: head.checkpoint.id, highestVersion, tuples, taskPaths, blobs };
  }

  /** After `build`: the new ids of the open questions, by their old ones. */
  get interruptIds(): Record<string, string> {
    return Object.fromEntries([...this.interrupts].map(([id, carried]) => [id, String(fieldsOf(carried)?.id)]));
  }

  private async add([level, ...deeper]: Position, parents: JsonObject): Promise<void> {
    const { thread } = this;
    const { checkpoint, execution } = level!;
    const row = (await thread.store.checkpoints.read(
      thread.address(checkpoint.namespace, execution?.id ?? checkpoint.id),
    ))!;
    Object.assign(this.blobs, thread.values.closure(hashesOf(row)));
    const tuple = await this.tupleOf(row, parents);
    const { tasks: planned } = await this.runner.request("planTasks", { tuple, blobs: this.blobs });
    const underWay = execution && keepsResults(execution) ? execution : undefined;

    for (const task of tasksAt(level!).filter(({ dynamic }) => !dynamic)) {
      const id = planned.find(({ name, sendIndex }) => name === task.name && sendIndex === task.sendIndex)?.id;
      if (id === undefined) throw sourceErrors.otherTasks(task.name);
      this.taskIds.set(task.id, id);
      this.taskPaths[id] = taskPathOf(task);
      for (const inner of this.positionsInside(task, underWay, deeper)) {
        await this.add(inner, { ...parents, [tuple.namespace]: tuple.checkpoint.id });
      }
      const kept = row.pendingWrites.filter(([by, channel]) => underWay && by === task.id && isKept(task, channel));
      const writes = kept.map(([, channel, hash]): SourceTuple["pendingWrites"][number] => [id, channel, hash]);
      if (task.status === "interrupted" && task.interrupts !== undefined) {
        const answers = writes.find(([, channel]) => channel === "__resume__")?.[2];
        const namespace = [tuple.namespace, `${task.name}:${id}`].filter(Boolean).join("|");
        writes.push([
          id,
          "__interrupt__",
          await this.interruptsOf(task, namespace, thread.values.items(answers)?.length),
        ]);
      }
      tuple.pendingWrites.push(...writes);
    }
    if (deeper[0] && !this.taskIds.has(deeper[0].checkpoint.outer!.taskId)) throw sourceErrors.insideCall();
    this.tuples.push(tuple);
  }

  private positionsInside(task: TaskRecord, underWay: Execution | undefined, deeper: Position): Position[] {
    const next = deeper[0]?.checkpoint;
    const others = (underWay && !isFinished(task) ? innerExecutions(this.thread, underWay, task.id) : [])
      .map((execution) => ({ checkpoint: this.thread.checkpoint(execution.checkpointId), execution }))
      .filter(({ checkpoint }) => !checkpoint.stateless && checkpoint.namespace !== next?.namespace);
    return [...others.map((level) => [level]), ...(next?.outer?.taskId === task.id ? [deeper] : [])];
  }

  private async tupleOf(row: SourceTuple, parents: JsonObject): Promise<SourceTuple> {
    const namespace = row.namespace.replace(/(?<=:)[^|]+/g, (id) => this.taskIds.get(id) ?? id);
    const newest = newestIn(this.copy, namespace);
    // The counters are of writes since a delta channel's last whole value, and this checkpoint has one.
    const { writes, counters_since_delta_snapshot, ...metadata } = (newest ?? this.copy.head).metadata;
    const step = newest ? Number(newest.metadata.step) + 1 : Math.max(0, Number(row.metadata.step));
    this.lastId = idAfter(this.lastId);
    const channel_values = await this.preferringSource(row.checkpoint.channel_values, newest);
    return {
      namespace,
      parentId: newest?.checkpoint.id,
      checkpoint: {
        ...row.checkpoint,
        v: Math.max(row.checkpoint.v, CURRENT_FORMAT),
        id: this.lastId,
        ts: new Date().toISOString(),
        channel_values,
      },
      metadata: { ...metadata, source: "update", step, parents },
      pendingWrites: [],
    };
  }

  /** An unchanged value is taken as it was just read, when the runner may still hold an object that no blob can. */
  private async preferringSource(values: Record<string, Hash>, newest?: CopiedCheckpoint): Promise<typeof values> {
    const { thread, copy } = this;
    if (!newest) return values;
    const imported = await thread.store.checkpoints.read(thread.address(newest.namespace, newest.checkpoint.id));
    return mapValues(values, (hash, channel) => {
      const fresh = newest.checkpoint.channel_values[channel];
      if (fresh === undefined || fresh === hash || imported?.checkpoint.channel_values[channel] !== hash) return hash;
      Object.assign(this.blobs, copy.blobs);
      return fresh;
    });
  }

  /** One that came up from a subgraph has its new id already. */
  private async interruptsOf(task: TaskRecord, namespace: string, answered = 0): Promise<Hash> {
    const { values } = this.thread;
    const hash = task.interrupts!;
    Object.assign(this.blobs, values.closure([hash]));
    const whole = values.read(hash);
    // The list of an old format was written here, in one piece.
    const listed = Array.isArray(whole) ? whole : values.items(hash)?.map(values.read);
    const carried: Value[] = [];
    for (const interrupt of listed ?? [whole]) {
      const fields = fieldsOf(interrupt);
      const oldId = String(fields?.id);
      if (fields && !this.openIds.includes(oldId)) continue;
      if (fields && !this.interrupts.has(oldId)) {
        const { id } = await this.runner.request("interruptId", { namespace, answered });
        this.interrupts.set(oldId, withMembers(interrupt, { id }));
      }
      carried.push(this.interrupts.get(oldId) ?? interrupt);
    }
    const written = listed ? carried : (carried[0] ?? []);
    return writeBlob(written, (blob, text) => (this.blobs[blob] = text));
  }
}

/** As both LangGraphs spell it. Writes to a delta channel are applied in this order, at every later read. */
function taskPathOf({ name, sendIndex }: TaskRecord): string {
  if (sendIndex === undefined) return `~__pregel_pull, ${name}`;
  return `~__pregel_push, ${String(sendIndex).padStart(10, "0")}, 0000000000`;
}

export function newestIn({ checkpoints }: SourceCopy, namespace: string): CopiedCheckpoint | undefined {
  return checkpoints.findLast((each) => each.namespace === namespace);
}
