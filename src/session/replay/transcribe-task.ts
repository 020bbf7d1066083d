/** One task for a transcript: the calls that count, its questions, and its use of the long-term store. */
import type { GraphError } from "../../protocol/graph";
import { grouped } from "../../protocol/grouped";
import type { Json, Value } from "../../protocol/values";
import type { CallRecord, Execution, TaskRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { isObject, shown } from "../../values/forms";
import { withoutTransport } from "../calls/model-settings";
import { mapTexts } from "../credentials/leaves";
import { interruptsOf, isFinished } from "../position";
import { taskIn } from "../task-index";
import type { Portable } from "./portable";
import { storeUseOf } from "./transcribe-store";
import { isWrite, type Call, type Question, type Step, type Task } from "./transcript";

export interface Reading {
  thread: Thread;
  portable: Portable;
}

interface Setting {
  /** The go at its step that counts, and those before it. */
  go: Execution | undefined;
  earlier: readonly Execution[];
  subgraphs: Step[][];
  isAlone: boolean;
}

/** Where a provider is reached differs from machine to machine, and may be private. */
const ADDRESS = /url$|endpoint$|api_?base$|proxy$|^(openai_)?organi[sz]ation$/i;

const orNothing = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

export function taskOf(reading: Reading, task: TaskRecord, setting: Setting): Task {
  const { thread, portable } = reading;
  const { entries = [], restarts = [] } = task.storeOperations ?? {};
  // Only the last attempt's writes are compared.
  const operations = entries.filter(
    (entry) =>
      entry.error === undefined && !entry.isInTool && (entry.index >= (restarts.at(-1) ?? 0) || !isWrite(entry)),
  );
  const update = task.update?.map(([key, hash]): [string, Value] => [key, portable.read(thread.values, hash)]);
  const [calls, questions] = withInnerAnswers(
    callsOf(reading, task, setting),
    questionsOf(reading, task, setting),
    setting,
  );
  return {
    node: task.name,
    isDynamic: task.dynamic,
    isCached: task.cached || undefined,
    isUnfinished: !isFinished(task) || undefined,
    calls: orNothing(calls),
    modelCallsInTools:
      recordsOf(thread, task).filter((call) => call.isInTool && call.callKind === "model").length || undefined,
    store: orNothing(operations.map((operation) => storeUseOf(operation, thread.values, portable))),
    questions: orNothing(questions),
    subgraphs: orNothing(setting.subgraphs),
    next: setting.isAlone || task.dynamic ? undefined : task.targets,
    update: setting.isAlone ? undefined : update && orNothing(update),
    error:
      task.status === "failed" || task.status === "handled" ? task.error && failureOf(task.error, portable) : undefined,
  };
}

/** After a rewind deep into a subgraph, the tasks further out have forgotten the answers that it had had by then. */
function withInnerAnswers(calls: Call[], questions: Question[], { subgraphs }: Setting): [Call[], Question[]] {
  const inner = subgraphs.flat().flatMap(({ tasks }) => tasks.flatMap((task) => task.questions ?? []));
  const answered = (all: Question[]): Question[] => all.filter(({ answer }) => answer !== undefined);
  const forgotten = answered(inner).slice(0, Math.max(0, answered(inner).length - answered(questions).length));
  if (forgotten.length === 0) return [calls, questions];
  const later = calls.map((call) => ({ ...call, afterAnswers: (call.afterAnswers ?? 0) + forgotten.length }));
  return [later, [...forgotten.map((question) => ({ ...question })), ...questions]];
}

export function failureOf({ name, message }: GraphError, portable: Portable): { name: string; message: string } {
  return { name, message: portable.text(message) };
}

function recordsOf(thread: Thread, { calls = [] }: TaskRecord): CallRecord[] {
  return calls.flatMap((id) => thread.calls.get(id) ?? []);
}

/** A go that failed, or that asked what a later one asked again, has had no effect, unless it began a subgraph. */
function callsOf(reading: Reading, task: TaskRecord, { subgraphs }: Setting): Call[] {
  const { thread } = reading;
  const all = recordsOf(thread, task).filter(({ isInTool }) => !isInTool);
  const goes = [...grouped(all, ({ executionId }) => executionId)].map(([id, calls]) => ({
    calls,
    answers: taskIn(thread.findExecution(id ?? "")?.tasks ?? [], task.id)?.answered?.length ?? 0,
  }));
  return goes.flatMap(({ calls, answers }, at) => {
    const isRepeated = goes[at + 1]?.answers === answers;
    if (isRepeated && subgraphs.length === 0) return [];
    return calls.flatMap((call, index) => {
      const later = calls.slice(index + 1);
      const isTakenUpAgain = later.find(({ name }) => name === call.name)?.again;
      if (call.error && (isRepeated || isTakenUpAgain)) return [];
      const isLastGo = at === goes.length - 1 && answers === (task.answered?.length ?? 0);
      // Format 1 has no slots, and does not say which calls a tool made.
      const isOptional = !isLastGo || call.output === undefined || call.slot === undefined || undefined;
      const isCancelled = call.error && (call.error.name === "CancelledError" || task.status === "cancelled");
      const cancelledAfterMs = isCancelled ? call.durationMs : undefined;
      return callOf(reading, call, { afterAnswers: answers || undefined, isOptional, cancelledAfterMs });
    });
  });
}

function callOf({ thread, portable }: Reading, call: CallRecord, marks: Partial<Call>): Call {
  const { callKind, name, input, originalInput, request, output, error, parameters, byHand } = call;
  return {
    kind: callKind,
    name,
    ...marks,
    isByHand: byHand !== undefined || undefined,
    parameters: parameters && parametersOf(thread.values.shown(parameters), portable),
    input: portable.read(thread.values, originalInput ?? request?.messages ?? input),
    output: output && portable.read(thread.values, output),
    writes: call.stateWrites?.map(([key, hash]) => [key, portable.read(thread.values, hash)]),
    error:
      error &&
      (byHand === "failed"
        ? { name: "", message: error.message }
        : {
            ...failureOf(error, portable),
            errorClass: call.errorClass,
            errorFields: call.errorFields && mapTexts(call.errorFields, portable.text),
          }),
  };
}

export function parametersOf(given: Json, portable: Portable): Value {
  const sent = withoutTransport(given);
  const members = Object.entries(isObject(sent) ? sent : {}).filter(([name]) => !ADDRESS.test(name));
  return portable.json(Object.fromEntries(members));
}

function questionsOf({ thread, portable }: Reading, task: TaskRecord, { earlier }: Setting): Question[] {
  const before = earlier.flatMap(({ tasks }) => taskIn(tasks, task.id) ?? []);
  const answers = task.answered ?? [];
  const askedAfter = (count: number): Value | undefined => {
    const asking = [...before, task].findLast(
      ({ status, answered = [] }) => status === "interrupted" && answered.length === count,
    );
    const [question] = asking ? interruptsOf(thread, asking) : [];
    return question && portable.json(question.value);
  };
  const answered = answers.map((answer, at) => ({
    asked: askedAfter(at),
    answer: shown(portable.json(answer), thread.values.read),
  }));
  return task.status === "interrupted" ? [...answered, { asked: askedAfter(answers.length) }] : answered;
}
