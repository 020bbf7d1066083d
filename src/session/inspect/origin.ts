/** Who Wrote This: follows a value back through steps, edits and subgraphs to the last node that wrote it. */
import type { ResponseBodies } from "../../protocol/client/requests";
import type { ValuePath } from "../../protocol/client/views";
import { START } from "../../protocol/names";
import type { Hash, ListNode, Value } from "../../protocol/values";
import type { CheckpointRecord, Execution, TaskRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import type { Values } from "../../store/values";
import { areAlike } from "../../values/alike";
import { isListNode } from "../../values/forms";
import { EMPTY_LIST, itemsBetween, sharedLength } from "../../values/list-ends";
import { entriesOf, messageType } from "../conversation";
import { sessionErrors } from "../errors";
import { hookOf } from "../middleware";
import { innerExecutions, isFinished } from "../position";
import { pathOf } from "../shapes";
import { sameValue } from "./changes";
import { itemAuthors, likenessOf, writesTo } from "./story/authors";
import { listChange } from "./story/list-change";
import { childrenOf, isList, valueAt } from "./tree";

type Origin = ResponseBodies["langgraph/origin"];

/** A value in a checkpoint. `index` is its item's place in a stored list, and `path` leads on from there. */
interface Spot {
  record: CheckpointRecord;
  key: string;
  index?: number;
  path: ValuePath;
}

export function originOf(
  thread: Thread,
  record: CheckpointRecord,
  { key, messageId, path = [] }: { key: string; messageId?: string; path?: ValuePath },
): Origin {
  const { values } = thread;
  if (!Object.hasOwn(record.state, key)) throw sessionErrors.unknownKey(key, Object.keys(record.state));
  const items = values.items(record.state[key]);
  if (messageId !== undefined) {
    const index = entriesOf(values, items ?? []).findIndex(({ id }) => id === messageId);
    if (index < 0) throw sessionErrors.unknownMessage(messageId, key);
    return traced(thread, { record, key, index, path: [] });
  }
  valueAt(values, { [key]: record.state[key]! }, [key, ...path]);
  const isInItem = items && path.length > 0;
  return traced(
    thread,
    isInItem ? { record, key, index: Number(path[0]), path: path.slice(1) } : { record, key, path },
  );
}

function traced(thread: Thread, start: Spot): Origin {
  const { origin, spot } = tracedInGraph(thread, start);
  const { outer, graphPath } = spot.record;
  if (origin.source !== "input" || !outer) return origin;
  const around = spotIn(thread.values, thread.checkpoint(outer.checkpointId), spot);
  return around ? traced(thread, around) : { ...origin, source: "loop", nodes: [pathOf(graphPath)] };
}

/** As far as the graph's own input. `spot` is the value at the step that brought it. */
function tracedInGraph(thread: Thread, start: Spot): { origin: Origin; spot: Spot } {
  for (let spot = start; ;) {
    const { record } = spot;
    if (record.restores !== undefined) {
      spot = { ...spot, record: thread.checkpoint(record.restores) };
      continue;
    }
    const earlier =
      record.parentId === null ? undefined : carriedFrom(thread.values, thread.checkpoint(record.parentId), spot);
    const origin = originInStep(thread, spot, earlier !== undefined);
    if (origin) return { origin, spot };
    spot = earlier!;
  }
}

/** Nothing, if the value was there before and no node of this step has written it again. */
function originInStep(thread: Thread, spot: Spot, wasThere: boolean): Origin | undefined {
  const { record } = spot;
  const via = record.via === undefined ? undefined : thread.execution(record.via);
  const here = { checkpointId: record.id, step: record.step };
  const writers = via?.tasks.filter((task) => writesTo(spot.key, task).length > 0) ?? [];
  const authors = authorsAmong(thread, spot, writers, wasThere);
  for (const task of authors.toReversed()) {
    const inside = originInside(thread, via!, task, spot, wasThere);
    if (inside) return inside;
    // A subgraph and a middleware's hook hand back what they were given.
    const handsBack = hookOf(task.name) || innerExecutions(thread, via!, task.id).length > 0;
    if (wasThere && handsBack) continue;
    if (task.name === START) return { ...here, source: "input", nodes: [] };
    return { ...here, source: record.source, nodes: [pathOf(record.graphPath, task.name)] };
  }
  if (wasThere) return undefined;
  // A reducer made it of several writes, or with no writer a node changed it in place.
  const names = (writers.length > 0 ? writers : (via?.tasks ?? [])).map(({ name }) => name);
  if (names.includes(START)) return { ...here, source: "input", nodes: [] };
  return { ...here, source: record.source, nodes: [...new Set(names)].map((name) => pathOf(record.graphPath, name)) };
}

function authorsAmong(thread: Thread, spot: Spot, writers: TaskRecord[], wasThere: boolean): TaskRecord[] {
  const { values } = thread;
  const { record, key, index, path } = spot;
  if (writers.length === 0) return [];
  const whole = record.state[key]!;
  if (index !== undefined) {
    if (wasThere) return [];
    const [before, after] = [listAt(values, thread.checkpoint(record.parentId!), key), listAt(values, record, key)];
    const authorOf = itemAuthors(values, key, writers, before);
    const authors = listChange(values, before, after).added.map((item) => ({ ...item, task: authorOf(item.hash) }));
    return authors.flatMap((item) => (item.index === index && item.task) || []);
  }
  const value = valueOf(values, spot);
  const wrote = (hash: Hash): boolean => {
    // A member that a node copies along with the rest is not its work.
    if (wasThere && path.length > 0 && sameValue(values, hash, whole)) return false;
    return isSame(values, below(values, values.read(hash), path), value);
  };
  const exact = writers.filter((task) => writesTo(key, task).some(wrote));
  return exact.length === 0 && !wasThere && writers.length === 1 ? writers : exact;
}

function originInside(
  thread: Thread,
  via: Execution,
  task: TaskRecord,
  spot: Spot,
  wasThere: boolean,
): Origin | undefined {
  for (const execution of innerExecutions(thread, via, task.id).toReversed()) {
    const end = thread.checkpoint(execution.checkpointId);
    const inner = spotIn(thread.values, end, spot);
    const { origin } = inner ? tracedInGraph(thread, inner) : { origin: undefined };
    if (origin && origin.source !== "input") return origin;
    // It left through `Command.PARENT`, which makes no checkpoint there.
    const leavers = inner || wasThere ? [] : execution.tasks.filter(isFinished);
    const nodes = leavers.map(({ name }) => pathOf(end.graphPath, name));
    if (nodes.length > 0)
      return { checkpointId: spot.record.id, step: spot.record.step, source: "loop", nodes: [...new Set(nodes)] };
  }
  return undefined;
}

/** The same value in the checkpoint before. */
function carriedFrom(values: Values, parent: CheckpointRecord, spot: Spot): Spot | undefined {
  const { record, key, index } = spot;
  if (parent.state[key] === record.state[key]) return { ...spot, record: parent };
  const earlier = {
    ...spot,
    record: parent,
    index: index === undefined ? undefined : indexBefore(values, parent, spot),
  };
  if (index !== undefined && earlier.index === undefined) return undefined;
  const isSameItem = index !== undefined && itemOf(values, earlier) === itemOf(values, spot);
  return isSameItem || isSame(values, valueOf(values, earlier), valueOf(values, spot)) ? earlier : undefined;
}

/** Equal items are told apart by their order. */
function indexBefore(values: Values, parent: CheckpointRecord, { record, key, index = 0 }: Spot): number | undefined {
  const [before, after] = [listAt(values, parent, key), listAt(values, record, key)];
  if (sharedLength(before, after, values.read) === before.length) return index < before.length ? index : undefined;
  const [old, now] = [before, after].map((list) => itemsBetween(list, values.read, 0)) as [Hash[], Hash[]];
  const trimmed = old.findIndex((_, start) => old.every((item, at) => at < start || item === now[at - start]));
  const isTrimmed = trimmed > 0 && old.length - trimmed >= sharedLength(before, after, values.read);
  if (isTrimmed) return index + trimmed < old.length ? index + trimmed : undefined;
  const rank = now.slice(0, index).filter((item) => item === now[index]).length;
  const twin = old.flatMap((item, at) => (item === now[index] ? at : []))[rank];
  if (twin !== undefined || old.includes(now[index]!)) return twin;
  const id = entriesOf(values, [now[index]!])[0]!.fields.id;
  const namesake = id == null ? -1 : entriesOf(values, old).findIndex(({ fields }) => fields.id === id);
  return namesake >= 0 ? namesake : old.length === now.length ? index : undefined;
}

/** The same value in the state of another graph. A message may be under another key there. */
function spotIn(values: Values, record: CheckpointRecord, spot: Spot): Spot | undefined {
  if (spot.index === undefined) {
    return isSame(values, valueOf(values, { ...spot, record }), valueOf(values, spot))
      ? { ...spot, record }
      : undefined;
  }
  const item = itemOf(values, spot)!;
  const type = messageType(values.read(item));
  const likeness = likenessOf(values, item);
  const isAlike = (other: Hash): boolean =>
    messageType(values.read(other)) === type && likenessOf(values, other) === likeness;
  for (const key of type === undefined ? [spot.key] : [spot.key, ...Object.keys(record.state)]) {
    const items = values.items(record.state[key]) ?? [];
    const index =
      [items[spot.index] === item ? spot.index : -1, items.lastIndexOf(item)].find((at) => at >= 0) ??
      items.findLastIndex(isAlike);
    if (index >= 0) return { ...spot, record, key, index };
  }
  return undefined;
}

function listAt(values: Values, { state }: CheckpointRecord, key: string): ListNode {
  const value = state[key] === undefined ? undefined : values.read(state[key]);
  return isListNode(value) ? value : EMPTY_LIST;
}

function itemOf(values: Values, { record, key, index }: Spot): Hash | undefined {
  return index === undefined
    ? record.state[key]
    : itemsBetween(listAt(values, record, key), values.read, index, index + 1)[0];
}

function valueOf(values: Values, spot: Spot): Value | undefined {
  const hash = itemOf(values, spot);
  return hash === undefined ? undefined : below(values, values.read(hash), spot.path);
}

function isSame(values: Values, first: Value | undefined, second: Value | undefined): boolean {
  return first !== undefined && second !== undefined && areAlike(values.read, first, second);
}

function below(values: Values, value: Value | undefined, [key, ...rest]: ValuePath): Value | undefined {
  if (value === undefined || key === undefined) return value;
  const children = childrenOf(values, value, isList(value) ? { start: Number(key), count: 1 } : {});
  return below(values, children.find((child) => String(child.key) === String(key))?.read(), rest);
}
