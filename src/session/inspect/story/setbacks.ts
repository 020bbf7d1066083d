/** What held a task up: its errors, also caught ones, its earlier attempts, and its questions with their answers. */
import type { GraphError } from "../../../protocol/graph";
import type { Hash, Value } from "../../../protocol/values";
import type { Execution, TaskRecord } from "../../../store/records";
import type { Thread } from "../../../store/thread";
import type { Values } from "../../../store/values";
import { fieldsOf } from "../../../values/forms";
import { valueOfTyped } from "../../../values/literals";
import { isFinished } from "../../position";
import { pathOf } from "../../shapes";
import type { Told } from "./state-changes";
import { callText, errorText, itemsOf, line, plainText } from "./wording";

const MOST_LISTED = 20;

/** The goes at a step before this one, oldest first, as far back as the last that made a checkpoint. */
export function earlierGoes(thread: Thread, execution: Execution): Execution[] {
  const { basis } = thread.checkpoint(execution.checkpointId);
  const own = thread.executionsOf(execution.checkpointId);
  // An edit's first go is a copy of the one that was under way.
  const beforeEdit = basis === undefined ? [] : earlierGoes(thread, thread.execution(basis));
  const goes = [...beforeEdit, ...own.slice(0, own.indexOf(execution))];
  const isWhole = ({ tasks, error }: Execution): boolean =>
    !error && tasks.every((task) => task.dynamic || isFinished(task));
  return goes.slice(goes.findLastIndex(isWhole) + 1);
}

/** `earlier` are its records in the earlier goes, and `inner` the ends of the subgraphs that it ran. */
export function failuresOf(task: TaskRecord, earlier: TaskRecord[], inner: Execution[]): Told[] {
  const attempts = [
    ...earlier.flatMap((then) =>
      then.status === "failed" && then.error ? [...(then.earlierErrors ?? []), then.error] : [],
    ),
    ...(task.earlierErrors ?? []),
  ];
  const own = task.status === "failed" || task.status === "handled" ? task.error : undefined;
  const isNew = (error: GraphError): boolean => ![own, ...attempts].some((known) => known?.message === error.message);
  const caught = inner.flatMap(({ tasks }) =>
    tasks.flatMap(({ name, status, error }) =>
      status === "failed" && error && isNew(error) ? `${name}: ${errorText(error)}` : [],
    ),
  );
  return [
    ...[...(own ? [errorText(own)] : []), ...caught].map((text): Told => ({
      kind: "error",
      text: line(text),
      failed: true,
    })),
    ...attempts.map((error, at): Told => ({
      kind: "attempt",
      text: line(`attempt ${at + 1}: ${errorText(error)}`),
      failed: true,
    })),
  ];
}

export function openQuestions(values: Values, { interrupts }: TaskRecord): Told[] {
  return questionsIn(values, interrupts).map((text) => ({ kind: "question", text }));
}

export function answeredQuestions(values: Values, task: TaskRecord, earlier: TaskRecord[]): Told[] {
  return (task.answered ?? []).flatMap((answer, count): Told[] => {
    const asking = earlier.findLast(({ interrupts, answered = [] }) => interrupts && answered.length === count);
    return [
      ...(asking ? openQuestions(values, asking) : []),
      { kind: "answer", text: answerText(values, valueOfTyped(answer)) },
    ];
  });
}

/** The tasks around a subgraph get its answers too. */
export function wasAskedItself(thread: Thread, { checkpointId }: Execution, { name }: TaskRecord): boolean {
  const path = pathOf(thread.checkpoint(checkpointId).graphPath, name);
  return thread.turnOf(checkpointId)?.answers.some(({ node }) => node === path) ?? false;
}

function questionsIn(values: Values, interrupts: Hash | undefined): string[] {
  const flat = (value: Value): Value[] => itemsOf(values, value, 0, MOST_LISTED)?.flatMap(flat) ?? [value];
  return (interrupts === undefined ? [] : flat(values.read(interrupts))).map((interrupt) =>
    questionText(values, fieldsOf(interrupt)?.value ?? null),
  );
}

/** LangChain's tool approval and Agent Inbox's are told as the calls that wait. */
function questionText(values: Values, question: Value): string {
  const calls = (itemsOf(values, question, 0, MOST_LISTED) ?? [question]).flatMap((part) => {
    const { action_requests, actionRequests = action_requests, action_request } = fieldsOf(part) ?? {};
    return [actionRequests ?? action_request ?? []].flat().map((request) => {
      const { action, name = action, args = {} } = fieldsOf(request) ?? {};
      return callText(values, String(name), args);
    });
  });
  return calls.length > 0 ? line(`Approve ${calls.join(", ")}?`) : plainText(values, question);
}

function answerText(values: Values, answer: Value): string {
  const decisions = [fieldsOf(answer)?.decisions ?? answer].flat().map((decision) => fieldsOf(decision) ?? {});
  if (decisions.length === 0 || !decisions.every(({ type }) => typeof type === "string"))
    return plainText(values, answer);
  const told = decisions.map(({ type, ...rest }) => {
    const detail = Object.values(rest).find((field) => field !== null);
    return detail === undefined ? type : `${String(type)}: ${plainText(values, detail)}`;
  });
  return line(told.join(", "));
}
