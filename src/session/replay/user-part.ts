/** What the user did on record at a stop of today's run: an answer, an approval or an edit. */
import { isDeepStrictEqual } from "node:util";
import { START } from "../../protocol/names";
import type { Json, JsonObject, Value } from "../../protocol/values";
import type { Execution } from "../../store/records";
import type { Thread } from "../../store/thread";
import { fieldsOf, mapValues } from "../../values/forms";
import type { Change, Draft } from "../edit/draft";
import { innerExecutions, innermost, interruptsOf, isAtEnd, openInterrupts, type Position } from "../position";
import { outerScene, type Scene } from "../scene";
import { placeOf, stepKeyAt, type TaskInStep } from "./cues";
import { changeFor, type DueEdit } from "./edits";
import type { Court, Judge } from "./judge";
import { answersIn } from "./transcribe";
import { withInnerSteps, type Edit, type Question, type Step, type Turn } from "./transcript";

const NAMES = ["name", "action", "type", "question"];

const hasBegun = ({ tasks }: Step): boolean =>
  tasks.some(
    ({ isUnfinished, calls, questions, subgraphs, error }) =>
      !isUnfinished || (calls ?? questions ?? subgraphs ?? error),
  );

/** Of one turn. */
export class UserPart {
  private readonly steps: Step[];
  private readonly done = new Set<Edit | Step>();
  private readonly reached = new Set<Step>();

  constructor(
    private readonly turn: Turn,
    private readonly court: Court,
    private readonly judge: Judge,
  ) {
    this.steps = turn.steps.flatMap(withInnerSteps);
  }

  get needsStops(): boolean {
    return this.steps.some(({ edits, stop }) => edits ?? stop === "paused");
  }

  /** A step that a tool ran is never reached. */
  get stepWithUnmadeEdit(): Step | undefined {
    const due = this.steps.filter((step) => this.reached.has(step) || this.turn.steps.includes(step));
    return due.find((step) => step.state && this.waitingEdits(step).length > 0);
  }

  /** The user had not run the graph any further. */
  endsAt(position: Position): boolean {
    const root = this.judge.stepAt(position[0]!.checkpoint) ?? this.turn.steps.at(-1)!;
    if (root.stop !== "paused" || isAtEnd(innermost(position))) return false;
    const step = this.recordedAt(position);
    return !step || (step.stop === "paused" && !hasBegun(step));
  }

  /** A later limit may have been raised by the launch, which the record does not say. */
  goesPastLimitAt(position: Position): boolean {
    const step = this.recordedAt(position);
    return step !== undefined && step.stop !== "error" && this.steps.some(({ isPastLimit }) => isPastLimit);
  }

  approves(position: Position): boolean {
    if (!this.court.recordsAnew) {
      const step = this.recordedAt(position);
      return step !== undefined && hasBegun(step);
    }
    // With real calls, a node runs only as often as the user has let it.
    const names = innermost(position).checkpoint.tasks.map(({ name }) => name);
    const isIt = (step: Step): boolean =>
      isDeepStrictEqual(
        step.tasks.map(({ node }) => node),
        names,
      );
    const approved = this.steps.find(
      (step) => step.waitsForApproval && hasBegun(step) && isIt(step) && !this.done.has(step),
    );
    if (approved) this.done.add(approved);
    return approved !== undefined;
  }

  answersAt(position: Position): JsonObject {
    const { thread, recordsAnew, live, tolerance, portable } = this.court;
    const askers = askersAt(thread, position);
    const steps = recordsAnew ? this.turn.steps : [this.judge.stepAt(position[0]!.checkpoint) ?? []].flat();
    const answers = openInterrupts(thread, position).flatMap(({ id, value }): [string, Json][] => {
      const tasks = askers.get(id)!;
      const [place, count] = [placeOf(thread, tasks)!, tasks.at(-1)!.task.answered?.length ?? 0];
      const asked = portable.json(value);
      const cues = steps.map((step) => this.judge.cuesOf(step));
      const question = cues
        .flatMap((each) => each.openQuestions(place, count))
        .filter((each) => !recordsAnew || isSameKind(each.asked, asked))
        .sort(bySameFirst(asked, tolerance))[0];
      if (!question) return [];
      for (const each of cues) each.use(question);
      return [[id, live(question.answer!, "An answer") as Json]];
    });
    return Object.fromEntries(answers);
  }

  editsDueAt(position: Position, hasAsked: boolean): DueEdit[] {
    const { execution, checkpoint } = innermost(position);
    const step = this.recordedAt(position);
    const isThere =
      !this.court.recordsAnew ||
      step?.edits?.[0]?.next ||
      checkpoint.tasks.every(({ name }) => name === START || step?.tasks.some(({ node }) => node === name));
    const isDue = ({ madeAt, afterAnswers = 0 }: Edit): boolean =>
      madeAt === undefined || (madeAt === "question" && hasAsked && answersIn(execution!) >= afterAnswers);
    const waiting = isThere ? this.waitingEdits(step) : [];
    const firstLater = waiting.findIndex(({ edit }) => !isDue(edit));
    return firstLater < 0 ? waiting : waiting.slice(0, firstLater);
  }

  changeFor(due: DueEdit, scene: Scene, draft: Draft): Change {
    this.done.add(due.edit);
    const around = outerScene(scene);
    const [outer] = due.edit.editsOuter ? this.waitingEdits(this.recordedAt(around.position)) : [];
    return { ...changeFor(scene, draft, due, this.court.live), outer: outer && this.changeFor(outer, around, draft) };
  }

  private waitingEdits(step: Step | undefined): DueEdit[] {
    return (step?.edits ?? []).flatMap((edit, at, edits) =>
      this.done.has(edit) ? [] : { edit, before: edits[at - 1]?.state ?? step!.start, step: step!.step },
    );
  }

  private recordedAt(position: Position): Step | undefined {
    const { thread, transcriber, tolerance } = this.court;
    const root = this.judge.stepAt(position[0]!.checkpoint);
    if (!root || position.length === 1) return root;
    const steps = this.judge.cuesOf(root).stepsAt(stepKeyAt(thread, position));
    const state = transcriber.stateOf(innermost(position).checkpoint);
    const step = (steps.length > 1 && steps.find(({ start }) => !tolerance.mismatch(start, state))) || steps[0];
    if (step) this.reached.add(step);
    return step;
  }
}

/** With real calls a question quotes other values. It must still have the same form, begin alike, and name the same tools. */
function isSameKind(recorded: Value | undefined, asked: Value): boolean {
  const formOf = (value: Value, key?: string): unknown => {
    if (typeof value === "string")
      return key === undefined || NAMES.includes(key) ? value.split(/[\s:]+/).slice(0, 2) : "";
    const fields = fieldsOf(value);
    if (Array.isArray(value)) return value.filter(fieldsOf).map((item) => formOf(item, key));
    return fields ? mapValues(fields, (member, name) => (name === "args" ? "" : formOf(member, name))) : typeof value;
  };
  return recorded === undefined || isDeepStrictEqual(formOf(recorded), formOf(asked));
}

function bySameFirst(asked: Value, tolerance: Court["tolerance"]): (a: Question, b: Question) => number {
  const rankOf = (question: Question): number => Number(tolerance.mismatch(question.asked, asked) !== undefined);
  return (a, b) => rankOf(a) - rankOf(b);
}

/** By an interrupt's id, the tasks from the root's to the innermost that has it. */
function askersAt(thread: Thread, position: Position): Map<string, TaskInStep[]> {
  const askers = new Map<string, TaskInStep[]>();
  const visit = (given: Execution, around: TaskInStep[]): void => {
    const { namespace } = thread.checkpoint(given.checkpointId);
    // The step around does not know of an edit inside it.
    const execution = position.find(({ checkpoint }) => checkpoint.namespace === namespace)?.execution ?? given;
    for (const task of execution.tasks.filter(({ status }) => status === "interrupted")) {
      const tasks = [...around, { execution, task }];
      for (const { id } of interruptsOf(thread, task)) askers.set(id, tasks);
      for (const inner of innerExecutions(thread, execution, task.id)) visit(inner, tasks);
    }
  };
  visit(position[0]!.execution!, []);
  return askers;
}
