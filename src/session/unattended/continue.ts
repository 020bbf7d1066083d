/** Takes a stored thread up again: from any step, after an edit, or with an answer. */
import type { Launch } from "../../protocol/client/launch";
import { UserError } from "../../protocol/errors";
import { START } from "../../protocol/names";
import type { Json, JsonObject } from "../../protocol/values";
import type { Thread } from "../../store/thread";
import { isObject } from "../../values/forms";
import type { Debugger } from "../debugger";
import { hiddenNamesIn } from "../credentials/hide";
import { checkpointBefore, stepNamed } from "../digest/steps";
import { replaceKeys } from "../edit/edits";
import { edit } from "../edit/plans";
import { perform } from "../operations";
import { failedOnAnswer, openInterrupts } from "../position";
import { checkpointOf, sceneOf } from "../scene";
import { storedShape } from "../stored-shape";
import { settingsAt } from "../turn-settings/in-force";
import { continueErrors } from "./errors";
import type { TypedSettings, Unattended } from "./unattended";

/** What it takes to open a stored thread at a step. It outlives the store that it was read from. */
export interface Place {
  graph: string;
  threadId: string;
  /** Without it, where the thread stands. */
  checkpointId?: string;
  /** Those in force there, without credentials. */
  settings: TypedSettings;
}

export interface Continuation extends TypedSettings {
  values?: JsonObject;
  answer?: Json;
}

/** A wrong step is refused here, before any code is loaded. */
export function placeBefore(thread: Thread, step: string | undefined): Place {
  const head = sceneOf(thread, storedShape(thread));
  const checkpointId = step === undefined ? undefined : checkpointBefore(stepNamed(head, step));
  const { context, configurable } = settingsAt(sceneOf(thread, head.shapes.root, checkpointId))?.settings ?? {};
  return { graph: thread.graph, threadId: thread.id, checkpointId, settings: { context, configurable } };
}

export async function openAt(run: Unattended, launch: Launch, place: Place, given: TypedSettings = {}): Promise<void> {
  const { graph, threadId, checkpointId, settings } = place;
  // A factory may need the credentials that the record lacks.
  await run.open(
    { ...launch, graph, threadId },
    hiddenNamesIn(settings).length > 0 ? withGiven(settings, given) : settings,
  );
  if (checkpointId !== undefined) await perform(run.session, "langgraph/rewind", { checkpointId });
}

function withGiven(settings: TypedSettings, given: TypedSettings): TypedSettings {
  const { context = settings.context, configurable = settings.configurable } = given;
  return { context, configurable };
}

/** All that can be refused is, before the first change. */
export async function continueThread(
  run: Unattended,
  launch: Launch,
  place: Place,
  { values, answer, ...given }: Continuation,
): Promise<void> {
  const { session } = run;
  const { context, configurable } = given;
  const hasSettings = context !== undefined || configurable !== undefined;
  await openAt(run, launch, place, given);
  // An application's thread opens without its code.
  await session.target.fromFile();
  check(session, given, answer);
  const isAtInput = checkpointOf(session.scene()).tasks.some(({ name }) => name === START);
  if (values && (hasSettings || isAtInput)) await rehearseEdit(session, values);
  if (hasSettings) await perform(session, "langgraph/configure", { context, configurable });
  // The input would be written over the edit.
  if (values && isAtInput) await run.go("next", {});
  if (values) await perform(session, "langgraph/edit", { values });
  if (values && isAtInput && session.status().canAskRouter) await perform(session, "langgraph/askRouter", {});
  if (answer !== undefined) return giveAnswer(run, answer, values !== undefined || hasSettings);
  if (session.status().isAtEnd) run.tell("No step is left to run there. To run one again, give --from-step.");
  await run.go("continue", {});
}

function check(session: Debugger, given: TypedSettings, answer: Json | undefined): void {
  const { blocker, missingCredentials, description } = session.status();
  if (blocker) throw continueErrors.blocked(blocker);
  const missing = missingCredentials.filter((name) => !given[name.split(".")[0] as keyof TypedSettings]);
  if (missing.length > 0) throw continueErrors.needsCredentials(missing);
  if (answer === undefined) return;
  const scene = session.scene();
  const { thread, position } = scene;
  const open = openInterrupts(thread, position);
  if (open.length > 1 && !isByIds(answer, open)) throw continueErrors.severalQuestions(open);
  const hasAsked = thread
    .executionsOf(checkpointOf(scene).id)
    .some(({ tasks }) => tasks.some(({ status, answered }) => status === "interrupted" || answered));
  if (open.length === 0 && !hasAsked && !failedOnAnswer(position)) throw continueErrors.noQuestion(description);
}

/** A plan changes nothing, and is the only stage that refuses. */
function rehearseEdit(session: Debugger, values: JsonObject): Promise<void> {
  return session.inTurn(() =>
    session.command({}, async (planning) => {
      await edit(replaceKeys(values))({ ...planning, tell() {} });
      return { do: "nothing" };
    }),
  );
}

/** As in LangGraph, an object of interrupts' ids answers each of them. */
function isByIds(answer: Json, questions: { id: string }[]): answer is JsonObject {
  return isObject(answer) && questions.some(({ id }) => Object.hasOwn(answer, id));
}

async function giveAnswer(run: Unattended, answer: Json, wasEdited: boolean): Promise<void> {
  const { session } = run;
  const give = async (): Promise<void> => {
    const { interrupts, pastInterrupts = interrupts } = await perform(session, "langgraph/overview", {});
    if (isByIds(answer, pastInterrupts)) return run.go("langgraph/resumeAll", { answers: answer });
    if (pastInterrupts.length > 1) throw continueErrors.severalQuestions(pastInterrupts);
    return run.go("langgraph/resume", { value: answer });
  };
  try {
    return await give();
  } catch (error) {
    const code = error instanceof UserError ? error.code : "";
    if (code === "outdated-question" && !wasEdited) throw continueErrors.outdatedQuestion();
    if (!["no-interrupt", "answered", "outdated-question"].includes(code)) throw error;
  }
  // The step has to put its question anew.
  await run.go(session.status().canAskAgain ? "langgraph/askAgain" : "continue", {});
  const { interrupts } = await perform(session, "langgraph/overview", {});
  const isAsked = interrupts.length === 1 || isByIds(answer, interrupts);
  if (isAsked) await give();
  else run.tell("The answer was not used: the step did not put that question again.");
}
