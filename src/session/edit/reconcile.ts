/** The stage of every edit that makes the pending work agree with it, so that what the screen shows is what runs. */
import { isDeepStrictEqual } from "node:util";
import { END } from "../../protocol/names";
import type { Thread } from "../../store/thread";
import { sessionErrors } from "../errors";
import { innerExecutions, innermost, isFinished } from "../position";
import { checkpointOf, type Scene } from "../scene";
import { areAllRemoved, callChanges, isNoneLeft } from "./call-changes";
import { stateAfter } from "./commit";
import type { Change, Draft, PlannedTask, Progress } from "./draft";
import { chosenTask, plannedTasksAt, withDeferredReleased, withWork, workAt } from "./pending";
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

/** A call that was removed or answered by hand is not sent, and a node that was there for such calls is no longer pending. */
function withCallsFollowed(scene: Scene, draft: Draft, change: Change): Change {
  const { graphPath, state: before } = checkpointOf(scene);
  const state = stateAfter(scene, change);
  const calls = callChanges(draft.values, before, state);
  const areSame = calls.kept.every((call) => !call.isSettled && isDeepStrictEqual(call.before, call.after));
  if (areSame && calls.added.length === 0) return change;

  const runsTools = (name: string): boolean => !!scene.shapes.node(graphPath, name)?.runsTools;
  const isIdle = ({ name, was }: PlannedTask): boolean =>
    (runsTools(name) && isNoneLeft(calls)) ||
    (calls.isReplyGone && AFTER_MODEL.test(name)) ||
    (!!was && !askingAfter(scene.thread, draft, was, { state }));
  const work = workAt(scene);
  const nodes = work.nodes.filter((task) => !isIdle(task));
  if (nodes.some(({ name, was }) => runsTools(name) && was && isFinished(was.task))) throw sessionErrors.callHasRun();
  const sends = followCalls(draft.values, work.sends, calls);
  if (nodes.length + sends.length === 0 && !areAllRemoved(calls)) nodes.push(...afterTools(scene).map(chosenTask));
  const { channels, tasks } = withWork(scene, draft, { nodes, sends });
  return withDeferredReleased(scene, draft, { ...change, channels: { ...change.channels, ...channels }, tasks });
}

/** Where the pending nodes lead, if that is not in doubt. The results that they were to give are there. */
function afterTools(scene: Scene): string[] {
  const { graphPath, tasks } = checkpointOf(scene);
  const edges = (scene.shapes.at(graphPath)?.edges ?? []).filter(
    ({ source, target }) => target !== END && tasks.some(({ name }) => name === source),
  );
  const targets = [...new Set(edges.map(({ target }) => target))];
  return targets.length === 1 || edges.every(({ conditional }) => !conditional) ? targets : [];
}

/** Under another id a result still stands. Questions, answers and subgraphs belong to the old one. */
function progressUnder(thread: Thread, { id, was }: PlannedTask): Progress | undefined {
  if (!was || was.task.id === id || isFinished(was.task)) return was;
  if (innerExecutions(thread, was.execution, was.task.id).length > 0) throw sessionErrors.subgraphBegun(was.task.name);
  return undefined;
}
