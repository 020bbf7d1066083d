/**
 * Answers the saver's "newest checkpoint of this namespace" from the cursor. LangGraph then sees a plain resume,
 * never its own time travel, which differs from version to version.
 */
import type { GraphShape } from "../../protocol/graph";
import type { HostParams, HostResult, WireTuple } from "../../protocol/runner/host-methods";
import type { Json } from "../../protocol/values";
import { hashesOf } from "../../store/checkpoints";
import type { CheckpointRecord, Execution, TurnRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { hasSubgraphs, isFinished, positionIn, stepsBack, unedited, wayBack, type Level } from "../position";
import { Shapes } from "../shapes";
import type { TakenReply } from "../tries/taken-reply";
import { fitToCode, markSeen } from "./code-changes";
import { historyRows, rowAt } from "./history";
import type { Loop } from "./loop";

export interface RunPlan {
  /** See `Resumption`. */
  askedAnew?: string[];
  /** The checkpoint that a new turn follows. */
  base?: CheckpointRecord;
  /** As in `Origin`, at `base`. */
  left?: Execution;
  /** What the record of a new turn says besides its input. */
  turn?: Omit<TurnRecord, "id" | "input" | "answers">;
  /** As in `Execution`. */
  settingsId?: string;
  resumed: Map<string, Execution>;
  taken?: TakenReply;
  /** The run follows an interrupt, and so has a recursion budget of its own, as a plain resume has. */
  ownBudget: boolean;
  /** It starts from a past approval, which renewed the budget then and does so again. */
  renewsBudget?: boolean;
  /** It takes up a step that a plain run would not have left. */
  breaksStep?: boolean;
  /** A graph without a checkpointer starts a subgraph afresh when its node is retried. */
  hasCheckpointer: boolean;
  /** It is in a langgraph.json, so in production a server gives it a checkpointer. */
  isServed: boolean;
  /** The application has begun it, on its own checkpointer. `prepare` completes the plan, in the run's first transaction. */
  observed?: { runId: number; mayHold: boolean; answer?: Json; prepare(): Promise<void> };
  /** The id of the run whose call of the application it answers from now on. */
  replaces?: number;
}

/** With an execution the loop goes on with that step. Without, it takes a new input. */
export interface Origin {
  checkpoint: CheckpointRecord;
  execution?: Execution;
  /** The step that the new input leaves unfinished. */
  left?: Execution;
}

export class Origins {
  private readonly given = new Map<string, Origin>();

  constructor(
    private readonly thread: Thread,
    private readonly root: GraphShape,
    private readonly plan: RunPlan,
    private readonly loops: Map<string, Loop>,
  ) {}

  /** What the loop that now starts in the namespace has loaded. Only this uses a planned step up: a node may read it first. */
  take(namespace: string): Origin | undefined {
    const origin = this.given.get(namespace);
    this.given.delete(namespace);
    if (origin) this.plan.resumed.delete(namespace);
    return origin;
  }

  /** As `take`, for a loop that has loaded this from the application's checkpointer. */
  takeLoaded(namespace: string, loadedId: string | undefined): Origin | undefined {
    const { thread } = this;
    const origin = this.newest(namespace);
    this.plan.resumed.delete(namespace);
    if (namespace === "" || (origin && unedited(thread, origin.checkpoint).id === loadedId)) return origin;
    const checkpoint = thread.checkpoints.get(loadedId ?? "");
    return checkpoint && { checkpoint };
  }

  async get({ threadId, namespace, checkpointId }: HostParams<"getCheckpoint">): Promise<HostResult<"getCheckpoint">> {
    const tuple =
      checkpointId === undefined ? await this.load(namespace) : await this.earlierRow(namespace, checkpointId);
    if (!tuple) return { blobs: {} };
    // Every row holds whole values, so LangGraph has no need of its ancestors.
    return { tuple: { ...tuple, threadId, parentId: undefined }, blobs: this.thread.values.closure(hashesOf(tuple)) };
  }

  /** A node that reads its thread's history sees one branch, with no trace of edits and repeated steps. */
  async list({ runId, threadId, ...query }: HostParams<"listCheckpoints">): Promise<HostResult<"listCheckpoints">> {
    const { thread } = this;
    const tuples =
      threadId === undefined
        ? await thread.store.checkpoints.readAll({ ...query, threadId: String(thread.key) })
        : await historyRows(thread, this.history(query.namespace), { ...query, threadId });
    return { tuples, blobs: thread.values.closure(tuples.flatMap(hashesOf)) };
  }

  private async load(namespace: string): Promise<WireTuple | undefined> {
    const { thread } = this;
    const origin = this.newest(namespace);
    this.given.delete(namespace);
    if (!origin) return undefined;
    this.given.set(namespace, origin);
    const tuple = await rowAt(thread, origin);
    const shape = new Shapes(this.root, thread.details).at(origin.checkpoint.graphPath);
    const fitted = fitToCode(thread, tuple.checkpoint, shape);
    if (this.plan.resumed.has(namespace)) markSeen(tuple.checkpoint);
    if (!origin.execution) return { ...tuple, pendingWrites: await this.writesLeft(origin), takesInput: true };
    if (this.plan.ownBudget) return tuple;
    const triggers = [...origin.execution.tasks.flatMap(({ triggers }) => triggers), ...fitted];
    const { spent, bookkeeping } = origin.execution;
    return { ...tuple, spent: this.plan.renewsBudget ? undefined : spent, bookkeeping, triggers };
  }

  /** A loop drops them. But LangChain's agent in JavaScript first adds `getState`, which applies them, to its input. */
  private async writesLeft({ checkpoint, left }: Origin): Promise<WireTuple["pendingWrites"]> {
    const finished = new Set(left?.tasks.filter(isFinished).map(({ id }) => id));
    if (finished.size === 0) return [];
    const { pendingWrites } = await rowAt(this.thread, { checkpoint, execution: left });
    return pendingWrites.filter(([taskId]) => finished.has(taskId));
  }

  private async earlierRow(namespace: string, checkpointId: string): Promise<WireTuple | undefined> {
    const { thread } = this;
    const level = this.history(namespace).find(({ checkpoint }) => unedited(thread, checkpoint).id === checkpointId);
    return level ? rowAt(thread, level) : thread.store.checkpoints.read(thread.address(namespace, checkpointId));
  }

  /** Newest first. Without a namespace, that of the subgraphs too. */
  private history(namespace: string | undefined): Level[] {
    const newest = this.newest(namespace ?? "");
    if (!newest) return [];
    return [...(namespace === undefined ? wayBack(this.thread, [newest]) : stepsBack(this.thread, newest))];
  }

  private newest(namespace: string): Origin | undefined {
    const { thread, plan } = this;
    const planned = plan.resumed.get(namespace);
    if (planned) return positionIn(thread, [planned.id])[0];

    const current = this.loops.get(namespace)?.execution;
    const [retried] = positionIn(thread, current ? [current.id] : []);
    if (namespace === "") return retried ?? (plan.base && { checkpoint: plan.base, left: plan.left });
    if (namespace.includes(":")) return plan.hasCheckpointer ? retried : undefined;

    // With no task id in its namespace, it was compiled with `checkpointer: true` and remembers its earlier calls.
    if (current && retried) return current.tasks.every(isFinished) ? { checkpoint: retried.checkpoint } : retried;
    return this.memory(namespace, [this.loops.get("")!.execution!.id]);
  }

  /** A call that a new turn or an application's update cut short has left its steps in the memory too. */
  private memory(namespace: string, executionIds: string[]): Origin | undefined {
    const { thread } = this;
    for (const { checkpoint, execution } of wayBack(thread, positionIn(thread, executionIds))) {
      if (checkpoint.namespace === namespace) return { checkpoint, left: execution };
      const abandoned = abandonedAt(thread, unedited(thread, checkpoint));
      if (abandoned) return this.memory(namespace, abandoned);
    }
    return undefined;
  }
}

/** The executions, from the root's inwards, of an unfinished step with subgraphs that the checkpoint has followed. */
function abandonedAt(thread: Thread, { id, source, parentId, outer }: CheckpointRecord): string[] | undefined {
  if (source !== "update" || outer || parentId === null) return thread.turns.get(id)?.abandons;
  const step = thread.lastImportOf(parentId);
  return step && hasSubgraphs(step) ? [step.id] : undefined;
}
