/** The stage of every edit that makes the pending work agree with it, so that what the screen shows is what runs. */
import { isDeepStrictEqual } from "node:util";
import type { Thread } from "../../store/thread";
import { sessionErrors } from "../errors";
import { innerExecutions, innermost, isFinished } from "../position";
import { checkpointOf, type Scene } from "../scene";
import { areAllRemoved, callChanges } from "./call-changes";
import { stateAfter } from "./commit";
import type { Change, Draft, PlannedTask, Progress } from "./draft";
import { plannedTasksAt, withDeferredReleased, withWork, workAt } from "./pending";
import { askingAfter } from "./questions";
import { followCalls } from "./sent-calls";

/** The prebuilt agents' hooks on a reply. Without it they would take up the one before, and ask to approve its calls again. */
const AFTER_MODEL = /\.after_model$|^post_model_hook$/;

export function reconciled(scene: Scene, draft: Draft, change: Change): Change {
  const state = stateAfter(scene, change);
  const followed = change.tasks ? change : withCallsFollowed(scene, draft, change);
  const tasks = (followed.tasks ?? plannedTasksAt(innermost(scene.position))).map((task) => {
    const was = progressUnder(scene.thread, task);
    const asking = was && askingAfter(scene.thread, draft, was, { state, input: task.input });
    return { ...task, was: was && { ...was, task: asking ?? was.task } };
  });
  return { ...followed, tasks };
}

/** A removed call is not sent, and a node that was there for the removed calls is no longer pending. */
function withCallsFollowed(scene: Scene, draft: Draft, change: Change): Change {
  const { graphPath, state: before } = checkpointOf(scene);
  const state = stateAfter(scene, change);
  const calls = callChanges(draft.values, before, state);
  if (calls.added.length === 0 && calls.kept.every((call) => isDeepStrictEqual(call.before, call.after))) return change;

  const hasNothingToAsk = ({ was }: PlannedTask): boolean => !!was && !askingAfter(scene.thread, draft, was, { state });
  const isIdle = (task: PlannedTask): boolean =>
    !!scene.shapes.node(graphPath, task.name)?.runsTools ||
    (calls.isReplyGone && AFTER_MODEL.test(task.name)) ||
    hasNothingToAsk(task);
  const work = workAt(scene);
  const nodes = areAllRemoved(calls) ? work.nodes.filter((task) => !isIdle(task)) : work.nodes;
  const { channels, tasks } = withWork(scene, draft, { nodes, sends: followCalls(draft.values, work.sends, calls) });
  return withDeferredReleased(scene, draft, { ...change, channels: { ...change.channels, ...channels }, tasks });
}

/** Under another id a result still stands. Questions, answers and subgraphs belong to the old one. */
function progressUnder(thread: Thread, { id, was }: PlannedTask): Progress | undefined {
  if (!was || was.task.id === id || isFinished(was.task)) return was;
  if (innerExecutions(thread, was.execution, was.task.id).length > 0) throw sessionErrors.subgraphBegun(was.task.name);
  return undefined;
}
