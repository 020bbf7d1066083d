/** A position in a thread, with all that is needed to read it. */
import type { GraphError, GraphShape } from "../protocol/graph";
import type { Hash } from "../protocol/values";
import type { CheckpointRecord, TaskRecord, TurnRecord } from "../store/records";
import type { Thread } from "../store/thread";
import { sessionErrors } from "./errors";
import { innermost, pastPosition, positionIn, type Position } from "./position";
import { Shapes } from "./shapes";

/** What there is to look at. The position is empty on a thread with no checkpoint. */
export interface Scene {
  thread: Thread;
  shapes: Shapes;
  position: Position;
  isRunning(task: TaskRecord): boolean;
  /** A failure at this position that is on no record. */
  error?: GraphError;
}

export function stateHashes({ position }: Scene): Record<string, Hash> {
  return position.at(-1)?.checkpoint.state ?? {};
}

export function stateKeys({ shapes, position }: Scene): string[] {
  return shapes.at(position.at(-1)?.checkpoint.graphPath ?? [])?.stateKeys ?? [];
}

export function checkpointOf({ position }: Scene): CheckpointRecord {
  if (position.length === 0) throw sessionErrors.emptyThread();
  return innermost(position).checkpoint;
}

/** In the graph around the position's subgraph. */
export function outerScene(scene: Scene): Scene {
  return { ...scene, position: scene.position.slice(0, -1) };
}

/** At a checkpoint, or where the thread opens. `underWay` are the executions of a step that is held or has begun. */
export function sceneOf(
  thread: Thread,
  root: GraphShape,
  checkpointId = thread.position.headId,
  underWay = thread.position.tip ?? [],
): Scene {
  const scene = { thread, shapes: new Shapes(root, thread.details), isRunning: () => false };
  if (checkpointId === undefined) return { ...scene, position: [] };
  if (!thread.checkpoints.has(checkpointId)) throw sessionErrors.unknownCheckpoint(checkpointId);
  const begun = positionIn(thread, underWay);
  const isBegun = begun.at(-1)?.checkpoint.id === checkpointId;
  return { ...scene, position: isBegun ? begun : pastPosition(thread, thread.checkpoint(checkpointId)) };
}

/** The node of the outermost subgraph around the position that LangGraph can only start afresh. */
export function statelessNodeOf({ position }: Scene): string | undefined {
  return position.find(({ checkpoint }) => checkpoint.stateless)?.checkpoint.graphPath.at(-1);
}

export function checkResumable(scene: Scene): void {
  const node = statelessNodeOf(scene);
  if (node !== undefined) throw sessionErrors.stateless(node);
}

export function turnAt({ thread, position }: Scene): TurnRecord | undefined {
  return thread.turnOf(position.at(-1)?.checkpoint.id);
}
