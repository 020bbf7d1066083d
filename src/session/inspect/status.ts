/** Puts the session's position into words: what stands where, and what running from there would do. */
import type { ApplicationStatus } from "../../protocol/client/application";
import { routerFailure } from "../../protocol/client/findings";
import type { Status } from "../../protocol/client/status";
import { START } from "../../protocol/names";
import type { Thread } from "../../store/thread";
import { outlineOf } from "../calls/held-call";
import { isRouteOutdated } from "../edit/ask-router";
import { undoable } from "../edit/undo";
import type { StopEvent } from "../events";
import type { Liveness } from "../liveness";
import { atPastQuestions } from "../past-questions";
import {
  awaitsApproval,
  canAskAgain,
  failedOnAnswer,
  innermost,
  isAtEnd,
  isWaitingForUser,
  openInterrupts,
  pendingAt,
} from "../position";
import { blockerAt } from "../run/code-changes";
import { paceOf } from "../run/pace";
import { stateHashes, type Scene } from "../scene";
import { isBareCall } from "../sends";
import type { Settings } from "../settings";
import { pathOf } from "../shapes";
import type { HeldCall, MadeStop, Stop } from "../stop";
import type { Target } from "../targets/target";
import { settingsAt } from "../turn-settings/in-force";
import { lossyKeys } from "./lossy";
import { errorAt } from "./state";
import { cycleAt } from "./trace";

export function cycleOf(scene: Scene): Status["cycle"] {
  const checkpoint = scene.position.at(-1)?.checkpoint;
  if (checkpoint?.halt !== "recursionLimit") return undefined;
  // An edit that chooses other nodes ends the error.
  return checkpoint.source !== "update" || errorAt(scene) ? cycleAt(scene.thread, checkpoint) : undefined;
}

function describeStop(scene: Scene, { reason, changedKey, problem, task }: Stop, call: HeldCall | undefined): string {
  if (call?.gate.error) return `The call of ${call.gate.name} threw ${call.gate.error.name}`;
  if (call) return `${problem ? "A breakpoint's condition threw" : "Paused"} before the call of ${call.gate.name}`;
  const { thread, position } = scene;
  const error = reason === "exception" ? errorAt(scene) : undefined;
  if (position.length === 0) return error ? `Failed: ${error.name}` : "Waiting for an input";
  const level = innermost(position);
  const { graphPath, halt } = level.checkpoint;
  const named = (names: string[]): string => [...new Set(names)].map((name) => pathOf(graphPath, name)).join(", ");
  const pending = pendingAt(level);
  const next = named((task ? [task] : pending).map(({ name }) => name));
  const failed = named(pending.filter(({ status }) => status === "failed").map(({ name }) => name));
  const askers = [...new Set(openInterrupts(thread, position).map(({ node }) => node))].join(", ");

  if (error && halt === "recursionLimit") return "Recursion limit reached";
  if (error?.router) return routerFailure(failed, error);
  if (error) return failed ? `${failed} threw ${error.name}` : `Failed: ${error.name}`;
  if (askers) return `${askers} asks for an answer`;
  if (awaitsApproval(level) && reason !== "end")
    return next ? `Approval needed before ${next}` : "Approval needed to end";
  if (problem) return `A breakpoint's condition threw${next && ` before ${next}`}`;
  if (changedKey !== undefined) return `Paused: ${changedKey} changed`;
  if (isAtEnd(level)) return graphPath.length > 0 ? `At the end of ${pathOf(graphPath)}` : "Finished";
  if (pending.some(({ name }) => name === START)) {
    const input = graphPath.length > 0 ? `the input of ${pathOf(graphPath)}` : "the input";
    return level.execution ? `Paused at ${input}` : `In the past, at ${input}`;
  }
  if (!next) return `Paused after ${named(level.checkpoint.tasks.map(({ name }) => name))}`;
  return level.execution ? `Paused before ${next}` : `In the past, before ${next}`;
}

function noticesAt(scene: Scene, { isHeld, hasRunHere }: Liveness): string[] {
  const { thread, shapes, position } = scene;
  if (isHeld || position.length === 0) return [];
  const level = innermost(position);
  const { graphPath, source, parentId } = level.checkpoint;
  // After a question or an approval, a plain run does that too.
  const isAsPlain = isWaitingForUser(thread, atPastQuestions(scene) ?? position);
  const notices = (isAsPlain ? [] : graphPath)
    .map((_, depth) => graphPath.slice(0, depth + 1))
    .filter((path) => {
      const node = shapes.node(path.slice(0, -1), path.at(-1)!);
      return !node?.subgraph || node.callsSubgraph;
    })
    .map((path) => `If you run from here, the code of "${pathOf(path)}" before its call of this subgraph runs again.`);

  const goesOn = !isAtEnd(position[0]!);
  const untracked = position.flatMap(({ checkpoint }) => (goesOn && checkpoint.untracked) || []);
  const isWarm = hasRunHere && level.checkpoint.id === tipOf(thread);
  const lossy = isWarm ? [] : [...new Set([...lossyKeys(thread.values, stateHashes(scene)), ...untracked])];
  if (lossy.length > 0) {
    notices.push(
      `A checkpoint cannot restore all of ${lossy.join(", ")}, so a run from here may see other values there.`,
    );
  }
  const parent = source === "update" && parentId !== null ? thread.checkpoint(parentId) : undefined;
  const differs = (key: "state" | "tasks"): boolean =>
    !!parent && JSON.stringify(parent[key]) !== JSON.stringify(level.checkpoint[key]);
  const sends = (differs("state") && !differs("tasks") ? pendingAt(level) : []).filter(
    ({ sendIndex, name, input }) =>
      sendIndex !== undefined && !(shapes.node(graphPath, name)?.runsTools && isBareCall(thread.values, input)),
  );
  if (sends.length > 0) {
    const names = [...new Set(sends.map(({ name }) => name))].join(", ");
    notices.push(
      `The pending Sends to ${names} have their own inputs, and will not see this edit of the state. Edit those, or ask the router again.`,
    );
  }
  return notices;
}

function tipOf(thread: Thread): string | undefined {
  const executionId = thread.position.tip?.at(-1);
  return executionId === undefined ? undefined : thread.execution(executionId).checkpointId;
}

function codeNotices(
  { is, changed }: Target["code"],
  stop: Stop | undefined,
  { isHeld, statelessNode, heldCall }: Liveness,
): string[] {
  const news = `Changed since the graph was loaded: ${changed.join(", ")}.`;
  if (is === "failed" && (isHeld || !stop))
    return ["The code on disk does not load, so this run goes on with the old code."];
  if (is !== "stale") return [];
  if (!stop) return [`${news} This run has the old code until it stops.`];
  if (heldCall && isHeld)
    return [`${news} The held call keeps the old code. Reload to begin its step again on the new.`];
  if (statelessNode === undefined || !isHeld) return [`${news} The next run loads it.`];
  return [
    `${news} The subgraph in "${statelessNode}" has no checkpoints, so this run keeps the old code until it has left it.`,
  ];
}

export interface StatusSources {
  scene: Scene;
  /** Nothing while the graph runs. */
  stop: MadeStop | undefined;
  liveness: Liveness;
  target: Target;
  settings: Settings;
  application?: ApplicationStatus;
}

export function statusOf({
  scene,
  stop,
  liveness,
  target,
  settings,
  application,
}: StatusSources): Omit<Status, "stopId" | "diagramVersion"> {
  const { thread, position } = scene;
  const { code } = target;
  const level = position.at(-1);
  const call = callAt(liveness);
  const inForce = settingsAt(scene);
  const wouldResume = !!stop && !liveness.isHeld && !!level && !isAtEnd(position[0]!);
  const notices = [...codeNotices(code, stop, liveness), ...(stop ? noticesAt(scene, liveness) : [])];
  const isIdle = application !== undefined && target.identity.key === "";
  if (stop?.problem) notices.unshift(stop.problem);
  if (wouldResume && settings.overrulesLaunch(inForce)) {
    notices.push("This turn keeps the configurable and context that it has. The launch's are for a new turn.");
  }
  return {
    graph: target.identity,
    threadId: thread.id,
    threadName: thread.name,
    threadPreview: thread.preview || undefined,
    phase: !stop ? "running" : level ? "stopped" : "empty",
    reason: stop?.reason,
    cause: stop?.cause,
    description: isIdle ? describeIdle(application) : stop ? describeStop(scene, stop, call) : "Running",
    cursorId: level?.checkpoint.id,
    tipId: tipOf(thread),
    isAtEnd: !!stop && !liveness.isHeld && !liveness.isCallOpen && position.length === 1 && isAtEnd(position[0]!),
    awaitsApproval: !!stop && stop.reason !== "end" && !!level && !call && awaitsApproval(level),
    heldCall: call && outlineOf(call, liveness.waitingCalls),
    pace: paceOf(liveness.lastMode),
    cycle: stop && cycleOf(scene),
    notices,
    canUndo: !!level && undoable(thread, level.checkpoint) !== undefined,
    canAskAgain: canAskAgain(thread, position),
    canAskRouter: !!stop && !!level && isRouteOutdated(scene),
    blocker: wouldResume ? blockerAt(scene)?.message : undefined,
    needsApplication: (wouldResume && target.needsApplication) || undefined,
    missingCredentials: wouldResume ? settings.missingFor(inForce) : [],
    code: code.is,
    reuseModelReplies: settings.reuseModelReplies,
    reuseToolResults: settings.reuseToolResults,
    streamTokens: settings.streamTokens,
    reloadError: code.failure,
    leftOut: target.description.leftOut?.length ?? 0,
    importedFrom: thread.details.importedFrom,
    application,
  };
}

function describeIdle({ exitCode }: ApplicationStatus): string {
  return exitCode === undefined ? "Waiting for a call of a graph" : "The application has ended, and called no graph";
}

function callAt({ heldCall, isAtCall }: Liveness): HeldCall | undefined {
  return isAtCall ? heldCall : undefined;
}

export function stopEventOf(scene: Scene, stop: MadeStop, liveness?: Liveness): StopEvent {
  const { reason, cause, breakpointIds, problem } = stop;
  const event = {
    reason,
    cause,
    breakpointIds,
    problem,
    description: describeStop(scene, stop, liveness && callAt(liveness)),
  };
  const error = reason === "exception" ? errorAt(scene) : undefined;
  if (!error) return event;
  if (stop.call)
    return { ...event, failure: { error, advice: "Try the call again or answer it, or Continue to let it fail." } };
  const cycle = cycleOf(scene);
  const advice = cycle
    ? `The cycle that spent it: ${[...cycle, cycle[0]].join(" → ")}. Continue grants a new budget.`
    : stop.error
      ? "The thread is as it was."
      : "The thread is as it was before the step. Fix the code or edit the state, then Continue to try again.";
  const answers = failedOnAnswer(scene.position) ? " Your answer stands, unless you choose Ask Again." : "";
  return { ...event, failure: { error, advice: advice + answers } };
}
