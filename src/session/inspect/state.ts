/** The state at a position, with its pending tasks, as clients get it. */
import type { Finding } from "../../protocol/client/findings";
import type { Overview, State, TaskView } from "../../protocol/client/views";
import type { GraphError } from "../../protocol/graph";
import type { Hash, Json, Value } from "../../protocol/values";
import type { CheckpointRecord, Execution, TaskRecord } from "../../store/records";
import type { Values } from "../../store/values";
import { isListNode, mapValues, shown } from "../../values/forms";
import { conversationItems, entriesOf, shownEntry } from "../conversation";
import { sessionErrors } from "../errors";
import { pastInterruptsAt } from "../past-questions";
import { innermost, openInterrupts, pendingAt, tasksAt, type Level } from "../position";
import { stateHashes, stateKeys, type Scene } from "../scene";
import { pathOf } from "../shapes";
import { abbreviatedValue, SHOWN_SIZE } from "./abbreviation";
import { countOf } from "./activity";
import { isOversize, refuseOversize } from "./oversize";
import { paged, stateChildren, stateRows, type Page } from "./tree";
import { unsavedAt, unsavedRows } from "./unsaved";

export function shownKey(values: Values, key: string, hash: Hash, page: Page = {}, spelled = false): Json {
  const items = values.items(hash);
  const show = (value: Value): Json => shown(value, values.read, spelled);
  if (items || page.count === undefined || lengthAt(values, hash) === undefined) {
    refuseOversize(values, [[`"${key}"`, items ? paged(items, page) : [hash]]]);
  }
  const messages = conversationItems(values, hash);
  if (messages) return paged(entriesOf(values, messages), page).map((entry) => shownEntry(values, entry));
  if (items) return paged(items, page).map((item) => show(values.read(item)));
  const whole = values.read(hash);
  return show(Array.isArray(whole) ? paged(whole, page) : whole);
}

export function shownState(scene: Scene, spelled = false): Record<string, Json> {
  const { values } = scene.thread;
  const state = stateHashes(scene);
  refuseOversize(values, partsOf(state));
  return Object.fromEntries(
    stateChildren(values, state).map(({ key }) => [key, shownKey(values, String(key), state[key]!, {}, spelled)]),
  );
}

/** Nothing for what is no list. */
function lengthAt({ brief }: Values, hash: Hash | undefined): number | undefined {
  const value = hash === undefined ? undefined : brief.read(hash);
  return Array.isArray(value) || isListNode(value) ? value.length : undefined;
}

const partsOf = (state: Record<string, Hash>): [string, Hash[]][] =>
  Object.entries(state).map(([key, hash]) => [`"${key}"`, [hash]]);

export function stateOf(
  scene: Scene,
  { key, spelled, ...page }: Page & { key?: string; spelled?: boolean } = {},
): State {
  const { values } = scene.thread;
  const { fields, kinds } = unsavedAt(scene.thread, scene.position.at(-1));
  const unsaved = mapValues(fields, (value) => shown(value, values.read, spelled));
  const tasks = tasksOf(scene);
  const sent = tasks.map(({ name, input, update = [] }): [string, Hash[]] => [
    `The task "${name}"`,
    [input ?? [], update.map(([, hash]) => hash)].flat(),
  ]);
  // Who asks for one key of a large state has no use for all that the tasks have.
  const isBrief = key !== undefined && isOversize(values, sent);
  if (key === undefined) refuseOversize(values, [...partsOf(stateHashes(scene)), ...sent]);
  const head = { ...headOf(scene, spelled, isBrief), ...(Object.keys(kinds).length > 0 && { unsaved: kinds }) };
  if (key === undefined) {
    const shape = scene.shapes.at(scene.position.at(-1)?.checkpoint.graphPath ?? []);
    const whole = { ...shownState(scene, spelled), ...unsaved };
    return { ...head, values: shape?.bareState ? (whole[shape.stateKeys[0]!] ?? {}) : whole };
  }
  if (Object.hasOwn(unsaved, key)) return { ...head, values: { [key]: unsaved[key]! } };
  const state = stateHashes(scene);
  const hash = Object.hasOwn(state, key) ? state[key] : undefined;
  if (hash === undefined && !stateKeys(scene).includes(key)) throw sessionErrors.unknownKey(key, stateKeys(scene));
  const one = hash === undefined ? {} : { [key]: shownKey(values, key, hash, page, spelled) };
  return { ...head, values: one, total: lengthAt(values, hash) };
}

export function overviewOf(scene: Scene, spelled = false): Overview {
  const head = headOf(scene, spelled, true);
  const keys = [
    ...stateRows(scene.thread.values, stateHashes(scene)),
    ...unsavedRows(scene.thread, scene.position.at(-1)),
  ];
  return { ...head, keys };
}

function tasksOf(scene: Scene): TaskRecord[] {
  return scene.position.length === 0 ? [] : tasksShown(scene, innermost(scene.position));
}

function headOf(scene: Scene, spelled = false, isBrief = false): Omit<State, "values"> {
  const { thread, position } = scene;
  const threadId = thread.id;
  if (position.length === 0) {
    return {
      threadId,
      checkpointId: null,
      namespace: "",
      step: null,
      next: [],
      tasks: [],
      interrupts: [],
      error: scene.error,
    };
  }
  const level = innermost(position);
  const { id, namespace, step, graphPath } = level.checkpoint;
  return {
    threadId,
    checkpointId: id,
    namespace,
    step,
    next: pendingAt(level).map(({ name }) => name),
    tasks: (isBrief ? briefTaskViews : taskViews)(scene, tasksOf(scene), graphPath, spelled),
    interrupts: openInterrupts(thread, position).map(({ outdated, ...asked }) => ({
      ...asked,
      outdated: outdated && true,
    })),
    pastInterrupts: pastInterruptsAt(scene),
    error: errorAt(scene),
  };
}

export function errorAt({ thread, position, error }: Scene): GraphError | undefined {
  const level = position.at(-1);
  return error ?? (level && (level.execution ?? thread.lastExecutionOf(level.checkpoint.id)).error);
}

/** In the past all are pending again, but one that failed there still says how. */
export function tasksShown({ thread }: Scene, level: Level): TaskRecord[] {
  if (level.execution) return tasksAt(level);
  const failed = thread.lastExecutionOf(level.checkpoint.id).tasks.filter(({ status }) => status === "failed");
  return tasksAt(level).map((task) => failed.find(({ id }) => id === task.id) ?? task);
}

export function taskOutline(
  task: TaskRecord,
  graphPath: string[],
  isRunning: boolean,
): Omit<TaskView, "input" | "result"> {
  const { id, name, status, error, durationMs, attempts, earlierErrors, goto, routerAnswers, cached } = task;
  const outcome =
    status === "pending" ? {} : { error, durationMs, attempts, earlierErrors, goto, routerAnswers, cached };
  const activity = { events: countOf(task.events), storeOperations: countOf(task.storeOperations) };
  return { id, name, path: pathOf(graphPath, name), status: isRunning ? "running" : status, ...outcome, ...activity };
}

function taskViews(scene: Scene, tasks: TaskRecord[], graphPath: string[], spelled: boolean): TaskView[] {
  const { values } = scene.thread;
  return tasks.map((task) =>
    taskView(scene, task, graphPath, (hash) => shown(values.read(hash), values.read, spelled)),
  );
}

/** The more tasks there are, the less of each is shown. */
export function briefTaskViews(scene: Scene, tasks: TaskRecord[], graphPath: string[], spelled: boolean): TaskView[] {
  const show = (hash: Hash): Json => abbreviatedValue(scene.thread.values, hash, spelled, SHOWN_SIZE / tasks.length);
  return tasks.map((task) => taskView(scene, task, graphPath, show));
}

function taskView(scene: Scene, task: TaskRecord, graphPath: string[], show: (hash: Hash) => Json): TaskView {
  return {
    ...taskOutline(task, graphPath, scene.isRunning(task)),
    input: task.input === undefined ? undefined : show(task.input),
    result: task.status === "done" ? resultOf(show, task.update ?? []) : undefined,
  };
}

/** A key that a task wrote more than once has a list of its writes. */
function resultOf(show: (hash: Hash) => Json, update: [string, Hash][]): Json {
  const returned = update.find(([key]) => ["__return__", "__end__", "__root__"].includes(key));
  if (returned) return show(returned[1]);
  return Object.fromEntries(
    update.map(([key]) => {
      const writes = update.filter(([other]) => other === key).map(([, hash]) => show(hash));
      return [key, writes.length === 1 ? writes[0]! : writes];
    }),
  );
}

/** `execution`: the last go at its step, which has the findings that no checkpoint has taken over. */
export function findingsAt(record: CheckpointRecord, execution?: Execution): Finding[] {
  return [...record.findings, ...(execution?.findings ?? [])].map((found) => ({ ...found, checkpointId: record.id }));
}
