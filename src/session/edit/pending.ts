/** Changes which tasks are pending at a checkpoint. */
import { isDeepStrictEqual } from "node:util";
import type { Tagged } from "../../protocol/values";
import { innermost, keepsResults, tasksAt, type Level } from "../position";
import { checkpointOf, type Scene } from "../scene";
import { SENDS_CHANNEL, sendsIn, sendsLike } from "../sends";
import { branchTo, isComplete, triggersIn, triggerValue } from "../triggers";
import type { Change, Draft, PlannedTask, Progress } from "./draft";

/** The step's tasks as they stand, each with what it has done. */
export function plannedTasksAt(level: Level): PlannedTask[] {
  const execution = level.execution && keepsResults(level.execution) ? level.execution : undefined;
  return tasksAt(level)
    .filter(({ dynamic }) => !dynamic)
    .map((task) => {
      const { id, name, triggers, sendIndex, input } = task;
      return { id, name, triggers, sendIndex, input, was: execution && { task, execution } };
    });
}

export interface PlannedSend {
  send: Tagged;
  was?: Progress;
}

/** The step's work in a form that can be changed, and given to `withWork`. */
export interface Work {
  nodes: PlannedTask[];
  sends: PlannedSend[];
}

export function workAt({ thread, position }: Scene): Work {
  const level = innermost(position);
  const tasks = plannedTasksAt(level);
  const sends = sendsIn(thread.values, thread.channelsOf(level.checkpoint)[SENDS_CHANNEL]);
  return {
    nodes: tasks.filter(({ sendIndex }) => sendIndex === undefined),
    sends: tasks.flatMap(({ sendIndex, was }) => (sends[sendIndex ?? -1] ? { send: sends[sendIndex!]!, was } : [])),
  };
}

/** LangGraph gives it its real id when the step runs. */
export function chosenTask(name: string): PlannedTask {
  return { id: `chosen:${name}`, name, triggers: [branchTo(name)] };
}

export function withWork(
  scene: Scene,
  draft: Draft,
  { nodes, sends }: Work,
): Required<Pick<Change, "channels" | "tasks">> {
  const { thread, shapes, position } = scene;
  const level = innermost(position);
  const before = plannedTasksAt(level);
  const stored = thread.channelsOf(level.checkpoint);
  const channels: Change["channels"] = {};
  const isPending = (name: string, among: PlannedTask[]): boolean =>
    among.some((task) => task.name === name && task.sendIndex === undefined);
  for (const { name, triggers } of before) {
    if (!isPending(name, nodes)) for (const trigger of triggers) channels[trigger] = undefined;
  }
  for (const { name } of nodes.filter((task) => !isPending(task.name, before))) {
    const isReleased = shapes.node(level.checkpoint.graphPath, name)?.deferred || undefined;
    channels[branchTo(name)] = draft.addValue(triggerValue({ content: null, isReleased }));
  }

  const list = sends.map(({ send }) => send);
  if (!isDeepStrictEqual(list, sendsIn(thread.values, stored[SENDS_CHANNEL]))) {
    channels[SENDS_CHANNEL] =
      list.length === 0
        ? undefined
        : draft.addValue(sendsLike(draft.values, stored[SENDS_CHANNEL], list, draft.addBlob));
  }
  const sent = sends.map(({ send, was }, sendIndex): PlannedTask => {
    const name = String(send.fields?.node);
    // A Send's id comes from its node and its place in the list.
    const id =
      before.find((task) => task.sendIndex === sendIndex && task.name === name)?.id ?? `chosen:${name}:${sendIndex}`;
    return { id, name, triggers: [], sendIndex, input: draft.addValue(send.fields?.args ?? null), was };
  });
  const isSendFirst = before[0]?.sendIndex !== undefined;
  return { channels, tasks: isSendFirst ? [...sent, ...nodes] : [...nodes, ...sent] };
}

/** Deferred nodes wait until nothing else is pending. LangGraph would release them only at the end of a step. */
export function withDeferredReleased(scene: Scene, draft: Draft, change: Change): Change {
  if (change.tasks?.length !== 0) return change;
  const all = { ...scene.thread.channelsOf(checkpointOf(scene)), ...change.channels };
  const waiting = triggersIn(draft.values, all).filter(
    (trigger) => trigger.isReleased === false && isComplete(trigger),
  );
  const channels = waiting.map((trigger) => [
    trigger.channel,
    draft.addValue(triggerValue({ ...trigger, isReleased: true })),
  ]);
  const tasks = [...new Set(waiting.map(({ node }) => node))].map((name) => ({
    ...chosenTask(name),
    triggers: waiting.filter(({ node }) => node === name).map(({ channel }) => channel),
  }));
  return { ...change, channels: { ...change.channels, ...Object.fromEntries(channels) }, tasks };
}
