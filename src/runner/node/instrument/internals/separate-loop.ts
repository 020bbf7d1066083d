/**
 * Older versions of LangGraph take a graph that a node calls with a `configurable` of its own for a separate run. It
 * runs as it would anyway, and is recorded as a subgraph that cannot be run from its middle.
 */
import { AsyncLocalStorage } from "node:async_hooks";
import { randomUUID } from "node:crypto";
import type { CheckpointMetadata } from "@langchain/langgraph";
import type { Channel } from "./types";
import type { LoopRecord, RunningTask, WatchedLoop } from "./watched-loop";

export const runningTasks = new AsyncLocalStorage<RunningTask | undefined>();

/** What a task leaves running after its end is no part of the run. */
export function isUnderWay(task: RunningTask | undefined): boolean {
  return task === undefined || (!task.isFinished && isUnderWay(task.watched.caller));
}

export function isInSeparateRun({ watched }: RunningTask): boolean {
  return watched.caller !== undefined;
}

export function namespaceIn(caller: RunningTask): string {
  const own = `${caller.name}:${caller.id}:${caller.separateRuns++}`;
  return caller.watched.namespace ? `${caller.watched.namespace}|${own}` : own;
}

export function recordSeparately({ run, loop, namespace, writesConfig }: WatchedLoop): LoopRecord {
  const putWrites = loop.putWrites.bind(loop);
  loop.putWrites = (taskId, writes, ...rest) => {
    putWrites(taskId, writes, ...rest);
    // Its questions go to the node that called it, not to the user.
    const kept = writes.filter(
      ([key]) => key !== "__interrupt__" && loop.channels[key]?.lc_graph_name !== "UntrackedValue",
    );
    void run.link.guarded(() => run.saver.putWrites(writesConfig(), kept, taskId));
  };
  // A loop with no checkpointer keeps no values in its checkpoint.
  run.places.at(namespace).omittedValues = () => Object.fromEntries(Object.entries(loop.channels).flatMap(savedEntry));

  const resumedId = loop.checkpoint.id;
  function checkpoint(): string {
    // The host may have the checkpoint that the loop resumes from, and takes no id twice.
    const id = loop.checkpoint.id === resumedId ? randomUUID() : loop.checkpoint.id;
    const saved = { ...loop.checkpoint, id, channel_values: {} };
    run.saver.report(writesConfig(), saved, loop.checkpointMetadata as CheckpointMetadata);
    return id;
  }
  return { checkpoint };
}

function savedEntry([key, channel]: [string, Channel]): [string, unknown][] {
  const saved = channel.isAvailable() ? channel.checkpoint() : undefined;
  return saved === undefined ? [] : [[key, saved]];
}
