/** Finds, for what a task of today's run asks, what the same task got on record: a call's outcome, an answer, a store's item. */
import { setTimeout as sleep } from "node:timers/promises";
import type { CallGate } from "../../protocol/runner/call-gate";
import type { StoreRead } from "../../protocol/runner/recorded-store";
import type { Value } from "../../protocol/values";
import type { Thread } from "../../store/thread";
import type { Mismatch, Tolerance } from "../calls/tolerance";
import type { Level } from "../position";
import type { LiveTask } from "../run/loop";
import { placeIn } from "../task-index";
import type { Call, Question, Step, StoreUse, Task } from "./transcript";

const DEFAULT_PAGE = 10;
const ORDER_PATIENCE_MS = 100;
const ORDER_GAP_MS = 5;

/** Where a task is in one step of the root graph, in words that two runs share. */
export interface Place {
  /** Of its step. Empty in the root graph. */
  stepKey: string;
  slot: string;
  path: string[];
}

export type TaskInStep = Omit<LiveTask, "loop">;

export interface Cue extends Place {
  step: Step;
  task: Task;
}

export interface CallCue extends Cue {
  call: Call;
}

export interface Asked extends Pick<Call, "name" | "input" | "parameters"> {
  kind: CallGate["callKind"];
}

function placeInside(outer: Place | undefined, step: number, node: string, amongNamesakes: number): Place {
  const stepKey = stepKeyIn(outer, step);
  return { stepKey, slot: `${stepKey}|${node}:${amongNamesakes}`, path: [...(outer?.path ?? []), node] };
}

const stepKeyIn = (outer: Place | undefined, step: number): string => (outer ? `${outer.slot}|${step}` : "");

/** `tasks` go from the root's inwards. */
export function placeOf(thread: Thread, tasks: TaskInStep[]): Place | undefined {
  return tasks.reduce<Place | undefined>((outer, { execution, task }) => {
    const { step } = thread.checkpoint(execution.checkpointId);
    return placeInside(outer, step + 1, task.name, placeIn(execution.tasks, task.id)!.amongNamesakes);
  }, undefined);
}

export function stepKeyAt(thread: Thread, position: Level[]): string {
  const callers = position.slice(1).map(({ checkpoint }, depth) => {
    const execution = position[depth]!.execution!;
    return { execution, task: execution.tasks.find(({ id }) => id === checkpoint.outer!.taskId)! };
  });
  return stepKeyIn(placeOf(thread, callers), position.at(-1)!.checkpoint.step + 1);
}

/** Those of one step of the root graph. */
export class Cues {
  private readonly cues: Cue[] = [];
  private readonly calls: CallCue[];
  private readonly steps = new Map<string, Step[]>();
  private readonly used = new Set<Question | StoreUse>();
  private readonly takenIn = new Map<Call, string>();
  private readonly answered = new Set<Call>();

  constructor(
    root: Step,
    private readonly tolerance: Tolerance,
  ) {
    this.add(root, undefined);
    this.calls = this.cues.flatMap((cue) => (cue.task.calls ?? []).map((call) => ({ ...cue, call })));
  }

  /** Several, where a task has called one subgraph several times. */
  stepsAt(stepKey: string): Step[] {
    return this.steps.get(stepKey) ?? [];
  }

  taskAt({ slot }: Place): Cue | undefined {
    return this.cues.find((cue) => cue.slot === slot);
  }

  /** Identical calls may have had different outcomes, so a task gets its own first. One outcome serves once in each `attempt`. */
  takeCall(asked: Asked, place: Place, afterAnswers: number, attempt: string): CallCue | undefined {
    const isSame = ({ call }: CallCue): boolean => call.name === asked.name && !this.mismatch(call, asked);
    const ranked = this.ranked(asked, place, afterAnswers);
    const among = (cues: CallCue[]): CallCue | undefined =>
      cues.find((each) => !this.takenIn.has(each.call) && isSame(each)) ??
      cues.find((each) => each.slot === place.slot && this.takenIn.get(each.call) !== attempt && isSame(each));
    const isOwn = ({ slot, call }: CallCue): boolean =>
      slot === place.slot && (call.afterAnswers ?? 0) === afterAnswers;
    const ofLaterGo = ({ call }: CallCue): boolean => (call.afterAnswers ?? 0) >= afterAnswers;
    const cue = among(ranked.filter(isOwn)) ?? among(ranked.filter((each) => !isOwn(each) && ofLaterGo(each)));
    if (cue) this.takenIn.set(cue.call, attempt);
    return cue;
  }

  /** For a call that is not on record: how it differs from the likeliest that is. */
  nearestTo(asked: Asked, place: Place, afterAnswers: number): { call: Call; mismatch?: Mismatch } | undefined {
    const ranked = this.ranked(asked, place, afterAnswers).map(({ call }) => call);
    const unused = ranked.filter((call) => !this.takenIn.has(call));
    const isNamed = ({ name }: Call): boolean => name === asked.name;
    const repeated = ranked.find((call) => isNamed(call) && !this.mismatch(call, asked));
    const call = unused.find(isNamed) ?? repeated ?? unused[0];
    return call && { call, mismatch: this.mismatch(call, asked) };
  }

  /** Calls that a task makes side by side are answered in the order in which they ended. */
  async awaitTurn({ task, call }: CallCue): Promise<void> {
    const earlier = task
      .calls!.slice(0, task.calls!.indexOf(call))
      .filter(({ afterAnswers }) => afterAnswers === call.afterAnswers);
    const isEarly = (): boolean => earlier.some((other) => !this.answered.has(other));
    // It sleeps once more, so that the answer before it has time to arrive.
    for (let waited = 0, waits = isEarly(); waits && waited < ORDER_PATIENCE_MS; waited += ORDER_GAP_MS) {
      waits = isEarly();
      await sleep(ORDER_GAP_MS);
    }
    for (const each of [...earlier, call]) this.answered.add(each);
  }

  /** Those that have an answer which has not been given yet. */
  openQuestions({ slot }: Place, index: number): Question[] {
    const questions = this.cues.flatMap((cue) => (cue.slot === slot && cue.task.questions?.[index]) || []);
    return questions.filter((question) => question.answer !== undefined && !this.used.has(question));
  }

  use(question: Question): void {
    this.used.add(question);
  }

  takeRead({ operation, ...read }: StoreRead, place: Place | undefined): StoreUse | undefined {
    const addressOf = (use: Omit<StoreUse, "operation">): Value => [
      use.namespace,
      use.key ?? null,
      use.query ?? null,
      use.filter ?? null,
      use.limit ?? DEFAULT_PAGE,
      use.offset ?? 0,
    ];
    const asked = addressOf(read);
    const fitting = this.cues
      .toSorted((a, b) => Number(b.slot === place?.slot) - Number(a.slot === place?.slot))
      .flatMap(({ task }) => task.store ?? [])
      .filter((use) => use.operation === operation)
      .filter((use) => operation === "listNamespaces" || !this.tolerance.mismatch(addressOf(use), asked));
    const use = fitting.find((each) => !this.used.has(each)) ?? fitting.at(-1);
    if (use) this.used.add(use);
    return use;
  }

  private mismatch(call: Call, asked: Asked): Mismatch | undefined {
    const requestOf = ({ kind, name, input, parameters }: Asked): Value =>
      kind === "tool"
        ? { tool: name, arguments: input }
        : { messages: input, model: name, parameters: (call.parameters && parameters) ?? null };
    return this.tolerance.mismatch(requestOf(call), requestOf(asked));
  }

  private ranked({ kind }: Asked, { slot, path }: Place, afterAnswers: number): CallCue[] {
    const rankOf = (cue: CallCue): number =>
      (cue.slot === slot ? 0 : 2) + ((cue.call.afterAnswers ?? 0) === afterAnswers ? 0 : 1);
    return this.calls
      .filter((cue) => cue.call.kind === kind && cue.path.join("/") === path.join("/"))
      .sort((a, b) => rankOf(a) - rankOf(b));
  }

  private add(step: Step, outer: Place | undefined): void {
    const key = stepKeyIn(outer, step.step);
    this.steps.set(key, [...this.stepsAt(key), step]);
    const namesakes = new Map<string, number>();
    for (const task of step.tasks) {
      const count = namesakes.get(task.node) ?? 0;
      namesakes.set(task.node, count + 1);
      const cue = { ...placeInside(outer, step.step, task.node, count), step, task };
      this.cues.push(cue);
      for (const inner of task.subgraphs?.flat() ?? []) this.add(inner, cue);
    }
  }
}
