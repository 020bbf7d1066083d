/** Makes the pending nodes follow an edit of the tool calls that they are there for. */
import { isDeepStrictEqual } from "node:util";
import { END } from "../../protocol/names";
import type { Hash } from "../../protocol/values";
import { fieldsOf } from "../../values/forms";
import { sessionErrors } from "../errors";
import { toolRunnersAt, type ToolRunners } from "../pairing/tool-runners";
import { isFinished, unedited } from "../position";
import { checkpointOf, type Scene } from "../scene";
import { areAllRemoved, awaitsTools, callChanges, isNoneLeft, type CallChanges } from "./call-changes";
import { stateAfter } from "./commit";
import type { Change, Draft, PlannedTask } from "./draft";
import { chosenTask, withDeferredReleased, withWork, workAt } from "./pending";
import { askingAfter } from "./questions";
import { followCalls } from "./sent-calls";
import { followConversations } from "./sent-conversations";

/** The prebuilt agents' hooks on a reply. Without it they would take up the one before, and ask to approve its calls again. */
const AFTER_MODEL = /\.after_model$|^post_model_hook$/;

const OVERRIDES = "hitl_edited_tool_calls";

/** A call that was removed or answered by hand is not sent, and a node that was there for such calls is no longer pending. */
export function withCallsFollowed(scene: Scene, draft: Draft, change: Change): Change {
  const { state: before } = checkpointOf(scene);
  const state = stateAfter(scene, change);
  const calls = callChanges(draft.values, before, state);
  const areSame = calls.kept.every((call) => !call.isSettled && isDeepStrictEqual(call.before, call.after));
  const work = workAt(scene);
  if (areSame && calls.added.length === 0) {
    const sends = followConversations(scene, draft, work.sends, state);
    if (sends.every((send, index) => send === work.sends[index])) return change;
    const { channels, tasks } = withWork(scene, draft, { ...work, sends });
    return { ...change, channels: { ...change.channels, ...channels }, tasks };
  }

  const { runsTools, toolsFrom } = toolRunnersAt(scene.thread, scene.shapes, checkpointOf(scene));
  // With a later message after the calls, what is pending is there for that one.
  const seed = unedited(scene.thread, checkpointOf(scene));
  const isForCalls = [seed.state, before].some((each) => awaitsTools(draft.values, each));
  // As a node that reviews the calls is. Nothing could keep the tools from running after it.
  const isOnTheWay = (name: string): boolean => seed.nodes.length > 0 && toolsFrom(name).length > 0;
  const isIdle = ({ name, was }: PlannedTask): boolean =>
    (isForCalls && (runsTools(name) || isOnTheWay(name)) && isNoneLeft(calls)) ||
    (calls.isReplyGone && AFTER_MODEL.test(name)) ||
    (!!was && !askingAfter(scene.thread, draft, was, { state }));
  const nodes = work.nodes.filter((task) => !isIdle(task));
  if (isForCalls && nodes.some(({ name, was }) => runsTools(name) && was && isFinished(was.task)))
    throw sessionErrors.callHasRun();
  const runsAll = nodes.find(({ name }) => isForCalls && runsTools(name));
  if (runsAll && calls.kept.some(({ isSettled }) => isSettled)) throw sessionErrors.someCallsAnswered(runsAll.name);
  const sends = followConversations(scene, draft, followCalls(draft.values, work.sends, calls), state);
  if (nodes.length + sends.length === 0 && !areAllRemoved(calls))
    nodes.push(...afterTools(scene, toolsFrom).map(chosenTask));
  const { channels, tasks } = withWork(scene, draft, { nodes, sends });
  return withDeferredReleased(scene, draft, {
    ...change,
    channels: { ...change.channels, ...channels, ...withoutOverrides(draft, state, calls) },
    tasks,
  });
}

/** LangChain for Python keeps an approval's Edit beside the message, and runs that. The newer edit has to win. */
function withoutOverrides(draft: Draft, state: Record<string, Hash>, { kept }: CallChanges): Change["channels"] {
  const overrides = state[OVERRIDES] === undefined ? undefined : fieldsOf(draft.values.read(state[OVERRIDES]));
  const changed = kept.filter(({ before, after }) => !isDeepStrictEqual(before, after)).map(({ before }) => before.id);
  const left = Object.entries(overrides ?? {}).filter(([id]) => !changed.includes(id));
  return left.length === Object.keys(overrides ?? {}).length
    ? {}
    : { [OVERRIDES]: draft.addValue(Object.fromEntries(left)) };
}

/** Where the pending nodes lead once the tools have run, if that is not in doubt. Their results are there. */
function afterTools(scene: Scene, toolsFrom: ToolRunners["toolsFrom"]): string[] {
  const { graphPath, tasks } = checkpointOf(scene);
  const last = tasks.map(({ name }) => toolsFrom(name).at(-1) ?? name);
  const edges = (scene.shapes.at(graphPath)?.edges ?? []).filter(
    ({ source, target }) => target !== END && last.includes(source),
  );
  const targets = [...new Set(edges.map(({ target }) => target))];
  return targets.length === 1 || edges.every(({ conditional }) => !conditional) ? targets : [];
}
