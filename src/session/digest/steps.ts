/** The steps of a thread's current branch in their order, and how a person names one. */
import { NEXT_STEP } from "../../protocol/names";
import type { CheckpointRecord, Execution } from "../../store/records";
import type { Thread } from "../../store/thread";
import { unfinishedAt } from "../inspect/story/story";
import { branchOf, innerExecutions, isAtEnd } from "../position";
import { sceneOf, type Scene } from "../scene";
import { digestErrors } from "./errors";

export interface Step {
  /** The one that it made. A step that `isOpen` has made none, and this is where it began. */
  checkpoint: CheckpointRecord;
  /** It failed, asked, or has not ended. */
  isOpen: boolean;
  number: number;
  /** An input and an edit have none. */
  execution?: Execution;
}

const SHORT_ID_LENGTH = 8;

export function stepThatMade(thread: Thread, checkpoint: CheckpointRecord): Step {
  const { step, via } = checkpoint;
  return { checkpoint, isOpen: false, number: step, execution: via === undefined ? undefined : thread.execution(via) };
}

/** Where a run begins that does the step again. An input and an edit are no work to repeat, so they stay. */
export function checkpointBefore({ checkpoint, isOpen }: Step): string {
  return isOpen || checkpoint.source !== "loop" ? checkpoint.id : (checkpoint.parentId ?? checkpoint.id);
}

function openStepAt({ thread, position }: Scene, checkpoint: CheckpointRecord): Step {
  const underWay = position.find((level) => level.checkpoint === checkpoint)?.execution;
  const execution = underWay ?? thread.lastExecutionOf(checkpoint.id);
  return { checkpoint, isOpen: true, number: checkpoint.step + 1, execution };
}

/** Those of one graph, up to `last`. Of a subgraph, only those of that call. */
function stepsUpTo(scene: Scene, last: CheckpointRecord): Step[] {
  const { thread } = scene;
  const steps: Step[] = [];
  const open = openStepAt(scene, last);
  if (open.execution!.error || !isAtEnd(open)) steps.push(open);
  let isTurnsLast = false;
  for (const checkpoint of branchOf(thread, last)) {
    if (isTurnsLast && unfinishedAt(thread, checkpoint.id)) steps.push(openStepAt(scene, checkpoint));
    steps.push(stepThatMade(thread, checkpoint));
    isTurnsLast = checkpoint.source === "input";
    if (isTurnsLast && checkpoint.outer) break;
  }
  return steps.reverse();
}

export function rootSteps(scene: Scene): Step[] {
  return scene.position[0] ? stepsUpTo(scene, scene.position[0].checkpoint) : [];
}

/** Those of the subgraphs that a step ran, at any depth, each followed by its own. */
export function stepsInside(scene: Scene, { execution, isOpen }: Step): Step[] {
  const { thread, position } = scene;
  return (execution ? innerExecutions(thread, execution) : []).flatMap(({ checkpointId }) => {
    const reached = thread.checkpoint(checkpointId);
    // The step around does not know of an edit inside it.
    const edited = isOpen ? position.find(({ checkpoint }) => checkpoint.namespace === reached.namespace) : undefined;
    return stepsUpTo(scene, edited?.checkpoint ?? reached).flatMap((step) => [step, ...stepsInside(scene, step)]);
  });
}

/** After the step. For an open one, where it stands or stood. */
export function sceneOfStep({ thread, shapes }: Scene, { checkpoint, execution, isOpen }: Step): Scene {
  const past = sceneOf(thread, shapes.root, checkpoint.id);
  return isOpen ? { ...past, position: past.position.with(-1, { checkpoint, execution }) } : past;
}

/** All of the branch, in the digest's order. */
export function allSteps(scene: Scene): Step[] {
  return rootSteps(scene).flatMap((step) => [step, ...stepsInside(scene, step)]);
}

/** The end of its checkpoint's id, as the start of that is a time. */
export function shortNames(thread: Thread): (step: Step) => string {
  const uses = new Map<string, number>();
  const endOf = (id: string): string => id.slice(-SHORT_ID_LENGTH);
  for (const id of thread.checkpoints.keys()) uses.set(endOf(id), (uses.get(endOf(id)) ?? 0) + 1);
  return ({ checkpoint: { id }, isOpen }) => (uses.get(endOf(id)) === 1 ? endOf(id) : id) + (isOpen ? NEXT_STEP : "");
}

/** By its number in the root graph, by a checkpoint's id, or as `shortNames` has it. */
export function stepNamed(scene: Scene, name: string): Step {
  const { thread } = scene;
  const steps = rootSteps(scene).filter(({ isOpen, checkpoint }) => isOpen || checkpoint.source !== "update");
  // An input takes the number of the step that its thread had left open.
  const numbered = steps.filter(({ number }) => String(number) === name);
  const byNumber = numbered.findLast(({ execution }) => execution) ?? numbered.at(-1);
  if (byNumber) return byNumber;
  const isOpen = name.endsWith(NEXT_STEP);
  const id = isOpen ? name.slice(0, -NEXT_STEP.length) : name;
  const found = thread.checkpoints.has(id)
    ? [id]
    : [...thread.checkpoints.keys()].filter((each) => id.length >= SHORT_ID_LENGTH && each.endsWith(id));
  if (found.length !== 1) {
    const numbers = steps.map(({ number }) => number).filter((number) => number >= 0);
    throw digestErrors.unknownStep(name, numbers);
  }
  const checkpoint = thread.checkpoint(found[0]!);
  return isOpen ? openStepAt(scene, checkpoint) : stepThatMade(thread, checkpoint);
}
