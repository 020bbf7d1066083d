/** Plans that run the graph: a new turn, a step, an answer. */
import type { TurnSettings } from "../../protocol/client/turns";
import type { Json, JsonObject } from "../../protocol/values";
import type { CheckpointRecord } from "../../store/records";
import { sessionErrors } from "../errors";
import { checkDepth, checkedInput, ignoredKeys } from "../input";
import { followEdits, standsOnEdit } from "../long-term-store/supplied";
import { atPastQuestions } from "../past-questions";
import { freshRunnerBeside, letBusyNodesEnd, resumableScene, type Plan, type Planner, type Planning } from "../plan";
import {
  awaitsApproval,
  canAskAgain,
  failedOnAnswer,
  innermost,
  isAtEnd,
  openInterrupts,
  returnedTo,
  type Position,
} from "../position";
import type { Scene } from "../scene";
import { settingsAt, type SettingsRecord } from "../turn-settings/in-force";
import { withUntouchedArguments } from "../typed/answers";
import { checkInputNumbers, sendable } from "../typed/numbers";
import { blockerAt } from "./code-changes";
import type { Resume } from "./executions";
import { modeAfter } from "./pace";
import type { PlannedRun } from "./planned-run";
import type { Mode, StepKind } from "./stepper";

export function newTurn(
  given: Json,
  stopOnEntry: boolean,
  settingsAfter: (before: SettingsRecord | undefined) => TurnSettings,
  baseOf = (scene: Scene): CheckpointRecord | undefined => scene.position[0]?.checkpoint,
): Planner {
  return async (planning) => {
    const { target } = planning;
    const input = checkedInput(target.description.shape, given);
    const scene = planning.claimedScene();
    const base = baseOf(scene);
    // Where the cursor is inside the base's step, the settings may have been changed there.
    const position = base === scene.position[0]?.checkpoint ? scene.position : base ? [{ checkpoint: base }] : [];
    const settings = sendable(target, settingsAfter(settingsAt({ ...scene, position })) as JsonObject);
    const runner = await target.freshRunner(settings);
    await checkInputNumbers(target, input);
    const ignored = ignoredKeys(target.description, input);
    const keys = target.description.shape.stateKeys.join(", ");
    const run: PlannedRun = {
      runner,
      mode: { kind: stopOnEntry ? "entry" : "continue", from: "" },
      settings,
      from: { input, base },
      warning:
        ignored.length > 0 ? `The graph ignores ${ignored.join(", ")} in the input. Its keys are: ${keys}.` : undefined,
    };
    return { do: "run", run };
  };
}

/** `kept`: as the user was going. */
type Pace = StepKind | "kept";

function modeAt({ liveness }: Planning, pace: Pace, position: Position): Mode {
  if (pace === "kept") return modeAfter(liveness().lastMode, position);
  return { kind: pace, from: innermost(position).checkpoint.namespace };
}

export function step(pace: Pace): Planner {
  return async (planning) => {
    const { thread, position } = planning.scene();
    const level = position.at(-1);
    // The held run goes on without the edits that were made beside it.
    const commit = standsOnEdit(thread) ? () => thread.write(() => followEdits(thread, position)) : undefined;
    if (await mayRelease(planning)) return { do: "release", mode: modeAt(planning, pace, position), commit };
    // At the end, a run of no steps gives an application's call its answer.
    if (level && (level.checkpoint.outer || !isAtEnd(level) || planning.liveness().isCallOpen))
      return resume(planning, pace);
    return { do: "move", to: level?.checkpoint.id, stop: { reason: "end" } };
  };
}

export const approve: Planner = (planning) => {
  const level = planning.scene().position.at(-1);
  if (!level || !awaitsApproval(level) || planning.liveness().isAtCall) throw sessionErrors.noApproval();
  return step("kept")(planning);
};

/**
 * A held run gives way to new code. It keeps the old only where the status has been saying so: the new does not load,
 * or the run is where no other could take it up, as at a call.
 */
async function mayRelease(planning: Planning): Promise<boolean> {
  const { isHeld, statelessNode, heldCall } = planning.liveness();
  if (!isHeld || heldCall || !planning.target.needsLoad() || statelessNode !== undefined) return isHeld;
  await freshRunnerBeside(planning).catch((error: unknown) => {
    if (!planning.knowsOfFailedLoad) throw error;
  });
  return planning.liveness().isHeld;
}

/** Without an id, to the only open question. */
export function answer(value: Json, interruptId: string | undefined, keepPace?: boolean): Planner {
  return (planning) => {
    const { thread, position } = asking(planning.scene());
    const ids = openInterrupts(thread, position).map(({ id }) => id);
    if (interruptId === undefined && ids.length > 1) throw sessionErrors.severalInterrupts(ids);
    return answerAll({ [interruptId ?? ids[0] ?? ""]: value }, keepPace)(planning);
  };
}

/** In the past, a step stands where it asked. */
function asking(scene: Scene): Scene {
  return { ...scene, position: atPastQuestions(scene) ?? scene.position };
}

export function answerAll(answers: JsonObject, keepPace?: boolean): Planner {
  return (planning) => {
    const scene = asking(planning.scene());
    const { thread, position } = scene;
    const open = openInterrupts(thread, position);
    const ids = open.map(({ id }) => id);
    if (ids.length === 0) throw failedOnAnswer(position) ? sessionErrors.answered() : sessionErrors.noInterrupt();
    const known = new Set(ids);
    const unknown = Object.keys(answers).find((id) => !known.has(id));
    if (unknown !== undefined) throw sessionErrors.unknownInterrupt(unknown, ids);
    const wrong = open.find(({ id, outdated }) => outdated === "wrong" && Object.hasOwn(answers, id));
    if (wrong) throw sessionErrors.outdatedQuestion(wrong.node);
    return resume(planning, keepPace ? "kept" : "continue", {
      given: sendable(planning.target, withUntouchedArguments(scene, checkDepth(answers))),
    });
  };
}

export function askAgain(keepPace?: boolean): Planner {
  return (planning) => {
    const { thread, position } = planning.scene();
    if (!canAskAgain(thread, position)) throw sessionErrors.noFailedAnswer();
    return resume(planning, keepPace ? "kept" : "continue", { asksAgain: true });
  };
}

/** From the cursor, or from another checkpoint, whose step may be taken up as `position` has it. */
export async function resume(
  planning: Planning,
  pace: Pace,
  {
    given = {},
    asksAgain = false,
    checkpointId,
    position: chosenPosition,
  }: Partial<Resume> & { checkpointId?: string } = {},
): Promise<Plan> {
  const takenUp = (scene: Scene): Scene =>
    Object.keys(given).length > 0 ? asking(scene) : { ...scene, position: chosenPosition ?? scene.position };
  const chosen = takenUp(resumableScene(planning, checkpointId));
  const settings = planning.settings.of(settingsAt(chosen));
  if (chosen.position[0]?.execution || chosen.position.length > 1) await letBusyNodesEnd(planning);
  const runner = await planning.target.freshRunner(settings);
  const scene = takenUp(planning.scene(checkpointId));
  const { position } = scene;
  const blocker = blockerAt(scene);
  if (blocker) throw blocker;
  const mode = modeAt(planning, pace, position);
  const around = returnedTo(position)?.checkpoint;
  const run: PlannedRun = {
    runner,
    mode: around ? { kind: mode.kind === "stepOut" ? "next" : mode.kind, from: around.namespace } : mode,
    settings,
    from: { position, given, asksAgain },
  };
  return { do: "run", run };
}
