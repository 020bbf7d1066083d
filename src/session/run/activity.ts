/** Writes a task's custom events and store operations into its record, and its writes into the supplied store. */
import { KEPT_ACTIVITY } from "../../protocol/limits";
import type { EventOf } from "../../protocol/runner/events";
import { timestamp } from "../../store/clock";
import type { ActivityLog } from "../../store/records";
import type { Thread } from "../../store/thread";
import type { ToolWrites } from "../long-term-store/tool-writes";
import { enclosingTasks, type LiveTask } from "./loop";

export function recordActivity(
  thread: Thread,
  live: LiveTask | undefined,
  event: EventOf<"custom" | "storeOperation">,
): void {
  if (!live) return;
  const { task, execution } = live;
  if (event.kind === "custom") {
    const { kind, taskId, ...entry } = event;
    task.events = withEntry(task.events, entry);
  } else {
    const { kind, taskId, error, ...entry } = event;
    const failure = error && `${error.name}: ${error.message}`;
    task.storeOperations = withEntry(task.storeOperations, { ...entry, error: failure, at: timestamp() });
  }
  thread.touch(execution, { task });
}

/** A runner counts each attempt from 0, and may send an entry after newer ones. */
function withEntry<Entry extends { index: number }>(
  { entries, restarts }: ActivityLog<Entry> = { entries: [] },
  entry: Entry,
): ActivityLog<Entry> {
  const newest = entries.at(-1);
  if (entry.index === 0 && newest) restarts = [...(restarts ?? []), newest.index + 1].slice(-KEPT_ACTIVITY);
  const index = entry.index + (restarts?.at(-1) ?? 0);
  entries.splice(entries.findLastIndex((other) => other.index < index) + 1, 0, { ...entry, index });
  if (entries.length > 2 * KEPT_ACTIVITY) entries.splice(KEPT_ACTIVITY, 1);
  return { entries, restarts };
}

export function recordSuppliedWrite(
  thread: Thread,
  live: LiveTask | undefined,
  { item: put, useIds = [] }: EventOf<"storePut">,
  toolWrites: ToolWrites,
): void {
  const item = { ...put, updatedAt: timestamp() };
  toolWrites.note(useIds, item, item.updatedAt);
  const writer = live && writerFor(live);
  const by = { thread: thread.key, taskId: writer?.task.id, executionId: writer?.execution.id };
  thread.store.supplied.write(thread.graph, item, by);
  if (!writer || writer.task.wroteIn?.includes(writer.execution.id)) return;
  (writer.task.wroteIn ??= []).push(writer.execution.id);
  thread.touch(writer.execution, { task: writer.task });
}

/** A subgraph that LangGraph cannot resume runs again whole, with the task that called it. */
function writerFor(live: LiveTask): LiveTask {
  const way = [...enclosingTasks(live.loop), live];
  return way.find((_, at) => way[at + 1]?.loop.stateless) ?? live;
}
