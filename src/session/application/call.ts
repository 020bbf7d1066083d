/** A call that an application makes: where it goes into its thread, and how it has ended. */
import type { CallNews } from "../../protocol/client/application";
import type { TurnSettings } from "../../protocol/client/turns";
import type { CallBegan } from "../../protocol/runner/application";
import type { Json, JsonObject } from "../../protocol/values";
import type { Thread } from "../../store/thread";
import { isObject } from "../../values/forms";
import { isWaitingForUser, openInterrupts, pastPosition, positionIn, unedited, type Position } from "../position";
import type { RunEnd } from "../run/context";
import type { RunPlan } from "../run/origins";
import { commitStart, turnWith } from "../run/planned-run";
import type { Runner } from "../targets/runner-connection";
import type { Target } from "../targets/target";

export interface Call {
  thread: Thread;
  target: Target;
  runner: Runner;
  /** With their credentials. */
  settings: TurnSettings;
  plan: RunPlan;
  /** To be called once, when its run has ended, or the last run that took the place of that. */
  ended(end: RunEnd): void;
}

/** The rest of it is worked out in the run's first transaction, when the calls before it are on record. */
export function planOf(began: CallBegan, thread: Thread, target: Target, mayHold: boolean): RunPlan {
  const { runId, hasCheckpointer, settings, loadedId = "", resumes, answer } = began;
  const plan: RunPlan = {
    resumed: new Map(),
    ownBudget: true,
    hasCheckpointer,
    isServed: false,
    observed: { runId, mayHold, answer, prepare },
  };

  async function prepare(): Promise<void> {
    const last = positionIn(thread, thread.details.applicationTip ?? []);
    const loaded = thread.checkpoints.get(loadedId);
    const isAtLast = last[0] !== undefined && unedited(thread, last[0].checkpoint).id === loadedId;
    if (!thread.details.isFromApplication) thread.setDetails({ isFromApplication: true, lacksStore: !began.hasStore });
    if (resumes && (isAtLast || loaded)) {
      const position = isAtLast ? last : pastPosition(thread, loaded!);
      const from = { position, given: answersTo(thread, position, answer), asksAgain: false };
      const { resumed, settingsId } = (await commitStart(thread, target, { from, settings })).plan;
      Object.assign(plan, { resumed, settingsId });
    }
    plan.base = loaded ?? last[0]?.checkpoint ?? thread.checkpoints.get(thread.position.headId ?? "");
    while (plan.base?.outer) plan.base = thread.checkpoint(plan.base.outer.checkpointId);
    plan.turn = turnWith(thread, target, settings);
  }
  return plan;
}

/** An answer that is no map of ids goes to the first question. */
function answersTo(thread: Thread, position: Position, answer: Json | undefined): JsonObject {
  const ids = openInterrupts(thread, position).map(({ id }) => id);
  if (answer === undefined || ids.length === 0) return {};
  return isObject(answer) && Object.keys(answer).some((key) => ids.includes(key)) ? answer : { [ids[0]!]: answer };
}

export function outcomeOf(thread: Thread, end: RunEnd): NonNullable<CallNews["outcome"]> {
  if (end.how === "replaced" || end.error) return "error";
  const position = positionIn(thread, thread.details.applicationTip ?? []);
  return position.length > 0 && isWaitingForUser(thread, position) ? "interrupt" : "end";
}
