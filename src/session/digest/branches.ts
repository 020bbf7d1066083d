/** A thread's other branches, and the steps in which one branch departs from another. */
import type { CheckpointRecord } from "../../store/records";
import { branchOf } from "../position";
import { sceneOf, type Scene } from "../scene";
import type { Row } from "./fit";
import { allSteps, shortNames } from "./steps";
import { storyRows } from "./story-rows";

/** The last checkpoints of the branches that `head` is not the end of, oldest first. */
export function otherEnds(head: Scene): CheckpointRecord[] {
  const records = [...head.thread.checkpoints.values()].filter(({ outer }) => !outer);
  const parents = new Set(records.map(({ parentId }) => parentId));
  const ends = records.filter(({ id }) => !parents.has(id));
  return ends.filter((end) => end !== head.position[0]?.checkpoint);
}

/** The steps that lead to `own` and not to `other`, each with those of its subgraphs. A step that is open counts if it failed. */
export function unsharedRows(own: Scene, other: Scene): Row[] {
  const shared = new Set([...branchOf(other.thread, other.position[0]!.checkpoint)].map(({ id }) => id));
  const whole = sceneOf(own.thread, own.shapes.root, own.position[0]!.checkpoint.id);
  let isShared = true;
  const steps = allSteps(whole).filter(({ checkpoint, isOpen, execution }) => {
    if (!checkpoint.outer) isShared = isOpen ? !execution?.error : shared.has(checkpoint.id);
    return !isShared;
  });
  return storyRows(whole, steps, shortNames(own.thread));
}
