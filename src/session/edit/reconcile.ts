/** The stage of every edit that makes the pending work agree with it, so that what the screen shows is what runs. */
import type { Thread } from "../../store/thread";
import { mapValues } from "../../values/forms";
import { sessionErrors } from "../errors";
import { innerExecutions, innermost, isFinished } from "../position";
import { stateHashes, type Scene } from "../scene";
import { stateAfter } from "./commit";
import type { Change, Draft, PlannedTask, Progress } from "./draft";
import { withCallsFollowed } from "./follow-calls";
import { plannedTasksAt } from "./pending";
import { askingAfter } from "./questions";
import { withoutStaleResponseIds } from "./replies/responses";

export function reconciled(scene: Scene, draft: Draft, given: Change): Change {
  const change = given.tasks ? given : withFreshReplies(scene, draft, given);
  const state = stateAfter(scene, change);
  const followed = change.tasks ? change : withCallsFollowed(scene, draft, change);
  const tasks = (followed.tasks ?? plannedTasksAt(innermost(scene.position))).map((task) => {
    const was = progressUnder(scene.thread, task);
    const asking = was && askingAfter(scene.thread, draft, was, { state, input: task.input });
    return { ...task, was: was && { ...was, task: asking ?? was.task } };
  });
  return { ...followed, tasks };
}

/** For a graph around the edited subgraph. Its step is under way, so its tasks stay, and the caller's question is the subgraph's. */
export function reconciledAround(scene: Scene, draft: Draft, given: Change, callerId: string): Change {
  const tasks = given.tasks ?? plannedTasksAt(innermost(scene.position));
  const change = reconciled(scene, draft, { ...(given.tasks ? given : withFreshReplies(scene, draft, given)), tasks });
  return { ...change, tasks: change.tasks!.map((task, at) => (task.id === callerId ? tasks[at]! : task)) };
}

function withFreshReplies(scene: Scene, draft: Draft, change: Change): Change {
  const before = stateHashes(scene);
  const channels = mapValues(change.channels, (hash, key) => hash && withoutStaleResponseIds(draft, before[key], hash));
  return { ...change, channels };
}

/** Under another id a result still stands. Questions, answers and subgraphs belong to the old one. */
function progressUnder(thread: Thread, { id, was }: PlannedTask): Progress | undefined {
  if (!was || was.task.id === id || isFinished(was.task)) return was;
  if (innerExecutions(thread, was.execution, was.task.id).length > 0) throw sessionErrors.subgraphBegun(was.task.name);
  return undefined;
}
