/** All that the tasks of one step did, the most telling first. */
import type { Happening, HappeningKind } from "../../../protocol/client/story";
import { START } from "../../../protocol/names";
import type { Value } from "../../../protocol/values";
import type { CheckpointRecord, Execution, TaskRecord } from "../../../store/records";
import type { Thread } from "../../../store/thread";
import type { Values } from "../../../store/values";
import { fieldsOf } from "../../../values/forms";
import { grouped } from "../../../protocol/grouped";
import { hookOf } from "../../middleware";
import { isFinished } from "../../position";
import type { Shapes } from "../../shapes";
import { activityBy } from "./activity";
import { writesTo } from "./authors";
import { sentText } from "./inputs";
import { routeOf } from "./routes";
import { answeredQuestions, earlierGoes, failuresOf, openQuestions, wasAskedItself } from "./setbacks";
import { stateChanges, type NewMessage, type Told } from "./state-changes";
import { callsBy, messagesAndCalls } from "./task-calls";
import { errorText, fieldsText, isEmpty, itemsOf, line, valueText } from "./wording";

/** Those of one rank stay in the order in which they were told. */
const RANKS: Record<HappeningKind, number> = {
  error: 0,
  question: 1,
  answer: 1,
  dropped: 2,
  request: 3,
  tool: 3,
  message: 4,
  route: 5,
  value: 6,
  attempt: 8,
  store: 6,
  event: 9,
};
const ASIDE_RANK = 7;
const MOST_HAPPENINGS = 40;
const MOST_ARGUMENTS = 8;
const COUNTER = /^\S*(count|calls|counter)\S* (= \d+|\d+ → \d+)$/i;

interface Ranked extends Told {
  isAside?: boolean;
}

export interface StepStory {
  happenings: Happening[];
  more?: number;
  isBookkeeping: boolean;
}

/** `via` is nothing for an edit. */
export function stepStory(thread: Thread, shapes: Shapes, record: CheckpointRecord, via?: Execution): StepStory {
  const values = thread.values.brief;
  const tasks = via?.tasks ?? [];
  const before = record.parentId === null ? {} : thread.checkpoint(record.parentId).state;
  const changes = stateChanges(values, before, record.state, tasks);
  const byTask = grouped(changes.messages, ({ task }) => task);
  const isStart = tasks.length > 0 && tasks.every(({ name }) => name === START);
  const jump = record.state.jump_to === undefined ? null : values.read(record.state.jump_to);
  const hasJumped = !isEmpty(jump) || !isEmpty(thread.findExecution(record.id)?.bookkeeping?.jumpTo ?? null);
  const routing = { shape: shapes.at(record.graphPath), record, hasJumped };
  const tell = via && taskTeller(thread, via);

  // The row of the input has what it brought.
  const changed = changes.others.filter(({ kind, isChore }) => (isStart ? kind === "dropped" : !isChore || !via));
  const told: Ranked[] = [
    ...(isStart ? [] : messagesAndCalls(values, byTask.get(undefined) ?? [], [], false).told),
    ...changed,
    ...tasks.flatMap((task) => {
      const messages = byTask.get(task) ?? [];
      const own = [...(isStart ? [] : tell!(task, messages)), ...routeOf(routing, task, messages)];
      return own.map((each) => ({ ...each, task }));
    }),
  ];
  const isRepeat = ({ isAside, text }: Ranked): boolean =>
    !!isAside && changed.some((change) => change.text.includes(JSON.stringify(text.slice(0, 40)).slice(0, -1)));
  const isInHooks = tasks.length > 0 && tasks.every(({ name }) => hookOf(name));
  return {
    ...inOrder(
      values,
      tasks,
      told.filter((each) => !isRepeat(each)),
    ),
    isBookkeeping: (isStart || isInHooks) && told.every(({ kind, text }) => kind === "value" && COUNTER.test(text)),
  };
}

/** Nothing, unless the step has failed or asked. */
export function unfinishedStory(
  thread: Thread,
  execution: Execution,
): { nodes: string[]; happenings: Happening[] } | undefined {
  const { tasks, error } = execution;
  const isHeldUp = ({ status }: TaskRecord): boolean => status === "failed" || status === "interrupted";
  // An entrypoint may go on after one of its calls has failed.
  if (!error && !tasks.some((task) => isHeldUp(task) && (!task.dynamic || task.handles))) return undefined;
  const values = thread.values.brief;
  const tell = taskTeller(thread, execution);
  const held = tasks.filter(isHeldUp);
  const told: Ranked[] = held.flatMap((task) =>
    [...tell(task, []), ...openQuestions(values, task)].map((each) => ({ ...each, task })),
  );
  if (error && !held.some((task) => task.error)) told.push({ kind: "error", text: errorText(error), failed: true });
  const nodes = (held.length > 0 ? held : tasks).map(({ name }) => name).filter((name) => name !== START);
  // An edit takes the step over as it stood, and has run nothing.
  const isTakenOver = thread.checkpoints.get(execution.id)?.basis !== undefined;
  const dated = (each: Ranked): Ranked =>
    isTakenOver && each.kind === "error" ? { ...each, text: `before the edit: ${each.text}` } : each;
  return { nodes, happenings: inOrder(values, tasks, told.map(dated)).happenings };
}

/** Tells what a task did beside changing the state's other keys. */
function taskTeller(thread: Thread, execution: Execution): (task: TaskRecord, messages: NewMessage[]) => Ranked[] {
  const values = thread.values.brief;
  const earlierRecords = grouped(
    earlierGoes(thread, execution).flatMap(({ tasks }) => tasks),
    ({ id }) => id,
  );
  const subgraphs = grouped(Object.values(execution.inner ?? {}), ({ taskId }) => taskId);
  return (task, messages) => {
    const earlier = earlierRecords.get(task.id) ?? [];
    const inner = (subgraphs.get(task.id) ?? []).map(({ executionId }) => thread.execution(executionId));
    const calls = callsBy(thread, execution, task);
    const { told, asides } = messagesAndCalls(values, messages, calls, inner.length > 0);
    const failures = failuresOf(task, earlier, inner);
    const thrown = [task.error, ...(task.earlierErrors ?? [])].flatMap((error) =>
      error ? errorText(error).slice(0, 60) : [],
    );
    const isOwnQuestion = task.answered && (inner.length === 0 || wasAskedItself(thread, execution, task));
    return [
      ...failures,
      ...(isOwnQuestion && isFinished(task) ? answeredQuestions(values, task, earlier) : []),
      ...told.filter(({ kind, text }) => kind !== "error" || !thrown.some((error) => text.includes(error))),
      ...functionCall(values, task),
      ...activityBy(values, task),
      ...asides.map((aside) => ({ ...aside, isAside: true })),
    ];
  };
}

/** A task of the functional API. Python's input is its positional and its named arguments. */
function functionCall(values: Values, task: TaskRecord): Told[] {
  if (!task.dynamic || task.handles || task.status !== "done") return [];
  const given = task.input === undefined ? [] : values.read(task.input);
  const parts = itemsOf(values, given, 0, MOST_ARGUMENTS) ?? [given];
  const [positional, named] = [
    parts[0] === undefined ? undefined : itemsOf(values, parts[0], 0, MOST_ARGUMENTS),
    fieldsOf(parts[1]),
  ];
  const texts = (args: Value[]): string[] => args.map((arg) => valueText(values, arg));
  const args =
    parts.length === 2 && positional && named ? [...texts(positional), fieldsText(values, named)] : texts(parts);
  const [returned] = writesTo("__return__", task);
  const result = returned === undefined ? "" : ` → ${valueText(values, values.read(returned))}`;
  return [{ kind: "value", text: line(`${task.name}(${line(args.filter(Boolean).join(", "), 80)})${result}`) }];
}

/** Past the most that a row shows, one of each kind and tool stays, for the filters. */
function inOrder(values: Values, tasks: TaskRecord[], told: Ranked[]): Omit<StepStory, "isBookkeeping"> {
  const rankOf = ({ kind, failed, isAside }: Ranked): number =>
    isAside ? ASIDE_RANK : kind === "tool" && failed ? RANKS.error : RANKS[kind];
  const sorted = told.toSorted((a, b) => rankOf(a) - rankOf(b));
  const firsts = new Set([...grouped(sorted, ({ kind, tool }) => `${kind} ${tool}`).values()].map(([first]) => first));
  const kept = sorted.filter((each, at) => at < MOST_HAPPENINGS || firsts.has(each));
  const happenings = kept.map(({ task, isChore, isAside, ...happening }) => ({
    ...happening,
    node: task?.name === START ? undefined : task?.name,
    sentWith: task && sentText(values, task, tasks),
  }));
  return { happenings, more: told.length - kept.length || undefined };
}
