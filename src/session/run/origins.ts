/**
 * Answers the saver's "newest checkpoint of this namespace" from the cursor. LangGraph then sees a plain resume,
 * never its own time travel, which differs from version to version.
 */
import type { GraphShape } from "../../protocol/graph";
import type { HostParams, HostResult } from "../../protocol/runner/methods";
import { hashesOf } from "../../store/checkpoints";
import type { CheckpointRecord, Execution, TurnRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { isFinished, positionIn, wayBack } from "../position";
import { Shapes } from "../shapes";
import { fitToCode, markSeen } from "./code-changes";
import type { Loop } from "./loop";

export interface RunPlan {
  /** The checkpoint that a new turn follows. */
  base?: CheckpointRecord;
  /** What the record of a new turn says besides its input. */
  turn?: Omit<TurnRecord, "id" | "input" | "answers">;
  resumed: Map<string, Execution>;
  /** The run follows an interrupt, and so has a recursion budget of its own, as a plain resume has. */
  ownBudget: boolean;
  /** A graph without a checkpointer starts a subgraph afresh when its node is retried. */
  hasCheckpointer: boolean;
}

/** With an execution the loop goes on with that step. Without, it takes a new input. */
export interface Origin {
  checkpoint: CheckpointRecord;
  execution?: Execution;
}

export class Origins {
  private readonly given = new Map<string, Origin>();

  constructor(
    private readonly thread: Thread,
    private readonly root: GraphShape,
    private readonly plan: RunPlan,
    private readonly loops: Map<string, Loop>,
  ) {}

  /** What the loop that now starts in the namespace has loaded. */
  take(namespace: string): Origin | undefined {
    const origin = this.given.get(namespace);
    this.given.delete(namespace);
    return origin;
  }

  async get({ threadId, namespace, checkpointId }: HostParams<"getCheckpoint">): Promise<HostResult<"getCheckpoint">> {
    const { thread } = this;
    const isPlanned = this.plan.resumed.has(namespace);
    const origin = checkpointId === undefined ? this.newest(namespace) : undefined;
    const rowId = checkpointId ?? origin?.execution?.id ?? origin?.checkpoint.id;
    const tuple =
      rowId === undefined ? undefined : await thread.store.checkpoints.read(thread.address(namespace, rowId));
    if (!tuple) return { blobs: {} };

    // Every row holds whole values, so LangGraph has no need of its ancestors.
    Object.assign(tuple, { threadId, parentId: undefined });
    if (origin) {
      this.given.set(namespace, origin);
      tuple.checkpoint.id = origin.checkpoint.seedId ?? origin.checkpoint.id;
      const shape = new Shapes(this.root, thread.details).at(origin.checkpoint.graphPath);
      const fitted = fitToCode(thread, tuple.checkpoint, shape);
      if (isPlanned) markSeen(tuple.checkpoint);
      if (!origin.execution) Object.assign(tuple, { pendingWrites: [], takesInput: true });
      else if (!this.plan.ownBudget) {
        tuple.spent = origin.execution.spent;
        tuple.triggers = [...origin.execution.tasks.flatMap(({ triggers }) => triggers), ...fitted];
      }
    }
    return { tuple, blobs: thread.values.closure(hashesOf(tuple)) };
  }

  private newest(namespace: string): Origin | undefined {
    const { thread, plan } = this;
    const planned = plan.resumed.get(namespace);
    plan.resumed.delete(namespace);
    if (planned) return positionIn(thread, [planned.id])[0];
    if (namespace === "") return plan.base && { checkpoint: plan.base };

    const current = this.loops.get(namespace)?.execution;
    const [retried] = positionIn(thread, current ? [current.id] : []);
    if (namespace.includes(":")) return plan.hasCheckpointer ? retried : undefined;

    // With no task id in its namespace, it was compiled with `checkpointer: true` and remembers its earlier calls.
    if (current && retried) return current.tasks.every(isFinished) ? { checkpoint: retried.checkpoint } : retried;
    for (const { checkpoint } of wayBack(thread, positionIn(thread, [this.loops.get("")!.execution!.id]))) {
      if (checkpoint.namespace === namespace) return { checkpoint };
    }
    return undefined;
  }
}
