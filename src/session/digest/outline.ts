/** A thread, or one of its steps, as JSON for a script. */
import type { TaskActivity } from "../../protocol/client/activity";
import type { Call } from "../../protocol/client/calls";
import type { Finding } from "../../protocol/client/findings";
import type { KeyChange } from "../../protocol/client/history";
import type { InterruptView, NodePath, TaskView } from "../../protocol/client/views";
import type { GraphError } from "../../protocol/graph";
import type { Json } from "../../protocol/values";
import type { Thread } from "../../store/thread";
import { activityAt } from "../inspect/activity";
import { calls, findingsOnBranch } from "../inspect/queries";
import { briefTaskViews, errorAt, stateOf } from "../inspect/state";
import { innermost, tasksAt } from "../position";
import { restingStop } from "../run/outcome";
import { sceneOf, type Scene } from "../scene";
import { pathOf } from "../shapes";
import { storedShape } from "../stored-shape";
import { changesOf } from "./step-rows";
import { rootSteps, sceneOfStep, stepNamed, type Step } from "./steps";

export interface Outline {
  graph: string;
  threadId: string;
  status: "end" | "error" | "interrupt" | "paused";
  steps: { checkpointId: string; step: number; nodes: string[] }[];
  values: Json;
  next: string[];
  interrupts: InterruptView[];
  findings: Finding[];
  /** No node has thrown the error of the recursion limit, or of a reducer. */
  error?: GraphError & { node: NodePath | null };
  /** These are only there for one step. */
  changes?: KeyChange[];
  tasks?: TaskView[];
  calls?: Call[];
  activity?: TaskActivity[];
}

export function endingOf({ thread, position }: Scene): Outline["status"] {
  const { reason } = restingStop(thread, position);
  return reason === "exception" ? "error" : reason === "end" || reason === "interrupt" ? reason : "paused";
}

export function outlineOf(thread: Thread, stepName?: string): Outline {
  const scene = sceneOf(thread, storedShape(thread));
  const head = { graph: thread.graph, threadId: thread.id, status: endingOf(scene) };
  const ending = { findings: findingsOnBranch(scene), error: failureAt(scene) };
  if (stepName === undefined) {
    const ran = rootSteps(scene).filter(({ isOpen, checkpoint }) => !isOpen && checkpoint.nodes.length > 0);
    // A stop inside a subgraph has that subgraph's state.
    const { values, next, interrupts } = stateOf({ ...scene, position: scene.position.slice(0, 1) });
    return { ...head, steps: ran.map(entryOf), values, next, interrupts, ...ending };
  }
  const step = stepNamed(scene, stepName);
  const { checkpoint, execution, isOpen } = step;
  const there = sceneOfStep(scene, step);
  const { values, next, interrupts } = stateOf(there);
  return {
    ...head,
    steps: [entryOf(step)],
    values,
    next,
    interrupts,
    ...ending,
    findings: ending.findings.filter(({ checkpointId }) => checkpointId === checkpoint.id),
    changes: changesOf(thread, step),
    tasks: briefTaskViews(there, execution?.tasks ?? [], checkpoint.graphPath, false),
    calls: calls(there, { pending: isOpen }),
    activity: activityAt(there, { pending: isOpen }),
  };
}

function entryOf({ checkpoint, number, isOpen }: Step): Outline["steps"][number] {
  const nodes = isOpen ? checkpoint.tasks.map(({ name }) => name) : checkpoint.nodes;
  return { checkpointId: checkpoint.id, step: number, nodes };
}

function failureAt(scene: Scene): Outline["error"] {
  const error = endingOf(scene) === "error" ? errorAt(scene) : undefined;
  if (!error) return undefined;
  const level = innermost(scene.position);
  const failed = tasksAt(level).filter(({ status }) => status === "failed");
  const task = failed.find((each) => each.error?.message === error.message) ?? failed[0];
  return { ...error, node: task ? pathOf(level.checkpoint.graphPath, task.name) : null };
}
