/** Counts the hits of one breakpoint. Each task of its node is one, as on the diagram, so three `Send`s are three. */
import { hitTest } from "../protocol/breakpoints";
import type { Hash } from "../protocol/values";
import type { CheckpointRecord } from "../store/records";
import type { Thread } from "../store/thread";
import { fieldsOf } from "../values/forms";
import { sameValue } from "./inspect/changes";
import type { Evaluate } from "./inspect/evaluate";
import { innermost, turnBack, unedited, type Level, type Position } from "./position";
import { isBareCall } from "./sends";
import { pathOf } from "./shapes";

export interface Counted {
  /** A plain `breakpoint` is on a line of the node's function. */
  reason: "breakpoint" | "function breakpoint" | "data breakpoint";
  /** A node's path, or for a data breakpoint a state key behind its subgraph's path. */
  path: string;
  condition?: string;
  hitCondition?: string;
  /** What the condition gave, by checkpoint and `Send` input. */
  verdicts: Map<string, boolean>;
}

/** Hits count along the turn's branch, so they are the same after a rewind. It rejects if the condition throws here. */
export async function holdsAt(
  thread: Thread,
  breakpoint: Counted,
  position: Position,
  evaluate: Evaluate,
): Promise<boolean> {
  const { condition, hitCondition, verdicts } = breakpoint;
  async function hitsAt(checkpoint: CheckpointRecord): Promise<number> {
    const inputs = arrivalsAt(thread, breakpoint, checkpoint);
    if (!condition?.trim()) return inputs.length;
    let hits = 0;
    for (const input of inputs) {
      const key = `${checkpoint.id} ${input}`;
      if (!verdicts.has(key)) verdicts.set(key, (await evaluate(condition, checkpoint, input)).truthy);
      if (verdicts.get(key)) hits++;
    }
    return hits;
  }

  const here = await hitsAt(innermost(position).checkpoint);
  if (here === 0 || !hitCondition?.trim()) return here > 0;
  let before = 0;
  for (const earlier of [...checkpointsBefore(thread, position), calledBefore(innermost(position))])
    before += await hitsAt(earlier).catch(() => 0);
  const test = hitTest(hitCondition);
  return Array.from({ length: here }, (_, index) => before + index + 1).some((visit) => test?.(visit));
}

/** Of subgraphs that run side by side, those count that got there first. */
function checkpointsBefore(thread: Thread, position: Position): CheckpointRecord[] {
  const { checkpoint } = innermost(position);
  const orderOf = (record: CheckpointRecord): string => {
    const { createdAt, id } = unedited(thread, record);
    return `${createdAt} ${id}`;
  };
  const withSiblings = position.map((level) =>
    level.execution || level.checkpoint === checkpoint
      ? level
      : { ...level, execution: thread.lastExecutionOf(level.checkpoint.id) },
  );
  return [...turnBack(thread, withSiblings)]
    .filter(({ checkpoint: other }) =>
      other.namespace === checkpoint.namespace ? other.id !== checkpoint.id : orderOf(other) < orderOf(checkpoint),
    )
    .map(withLateTasks);
}

/** An error handler or a call of the functional API is in no checkpoint's list, as it starts during the step. */
function withLateTasks({ checkpoint, execution }: Level): CheckpointRecord {
  return { ...checkpoint, tasks: [...checkpoint.tasks, ...(execution?.tasks ?? []).filter(({ dynamic }) => dynamic)] };
}

/** At the gate of such a task: those that its step has started before it. */
function calledBefore({ checkpoint, execution }: Level): CheckpointRecord {
  const late = (execution?.tasks ?? []).filter(({ dynamic }) => dynamic);
  const place = late.findIndex(({ id }) => id === checkpoint.tasks[0]?.id);
  return { ...checkpoint, tasks: late.slice(0, Math.max(place, 0)), nodes: [] };
}

/** One item for each time that it is reached: the input that the node gets, or nothing where that is the state. */
function arrivalsAt(thread: Thread, { reason, path }: Counted, checkpoint: CheckpointRecord): (Hash | undefined)[] {
  const { graphPath, tasks, state, parentId, nodes } = checkpoint;
  if (reason !== "data breakpoint") {
    return tasks.filter(({ name }) => pathOf(graphPath, name) === path).map((task) => inputSeenBy(thread, task));
  }
  // Only what a node did counts as a change: an input and an edit are the user's own doing.
  if (parentId === null || nodes.length === 0) return [];
  const before = thread.checkpoint(parentId).state;
  const key = Object.keys({ ...before, ...state }).find((name) => pathOf(graphPath, name) === path);
  return key !== undefined && !sameValue(thread.values, before[key], state[key]) ? [undefined] : [];
}

/** What a condition sees as `state`. Nothing where that is the state itself. */
export function inputSeenBy(thread: Thread, { input }: { input?: Hash }): Hash | undefined {
  return isBareCall(thread.values, input) || carriesState(thread, input) ? undefined : input;
}

/** Python's prebuilt agents wrap a tool's call and the state in an object of their own. */
function carriesState({ values }: Thread, input: Hash | undefined): boolean {
  return input !== undefined && fieldsOf(values.read(input))?.__type === "tool_call_with_context";
}
