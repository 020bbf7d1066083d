/**
 * Older versions of LangGraph take a graph that a node calls with a `configurable` of its own for a separate run. It
 * runs as it would anyway, and is recorded as a subgraph that cannot be run from its middle.
 */
import { AsyncLocalStorage } from "node:async_hooks";
import { randomUUID } from "node:crypto";
import type { CheckpointMetadata } from "@langchain/langgraph";
import type { Channel } from "./types";
import type { RunningTask, WatchedLoop } from "./watched-loop";

export const runningTasks = new AsyncLocalStorage<RunningTask | undefined>();

/** What a task leaves running after its end is no part of the run. */
export function isUnderWay(task: RunningTask | undefined): boolean {
  return task === undefined || (!task.isFinished && isUnderWay(task.watched.caller));
}

export function namespaceIn(caller: RunningTask): string {
  const own = `${caller.name}:${caller.id}:${caller.separateRuns++}`;
  return caller.watched.namespace ? `${caller.watched.namespace}|${own}` : own;
}

/** Returns what records the checkpoint that the loop is at, and gives its id at the host. */
export function recordSeparately({ run, loop, namespace, writesConfig }: WatchedLoop): () => Promise<string> {
  const putWrites = loop.putWrites.bind(loop);
  loop.putWrites = (taskId, writes) => {
    putWrites(taskId, writes);
    // Its questions go to the node that called it, not to the user.
    const kept = writes.filter(
      ([key]) => key !== "__interrupt__" && loop.channels[key]?.lc_graph_name !== "UntrackedValue",
    );
    void run.saver.putWrites(writesConfig(), kept, taskId);
  };
  // A loop with no checkpointer keeps no values in its checkpoint.
  run.places.at(namespace).omittedValues = () => Object.fromEntries(Object.entries(loop.channels).flatMap(savedEntry));

  const resumedId = loop.checkpoint.id;
  return async () => {
    // The host may have the checkpoint that the loop resumes from, and takes no id twice.
    const id = loop.checkpoint.id === resumedId ? randomUUID() : loop.checkpoint.id;
    const checkpoint = { ...loop.checkpoint, id, channel_values: {} };
    await run.saver.put(writesConfig(), checkpoint, loop.checkpointMetadata as CheckpointMetadata, {});
    return id;
  };
}

function savedEntry([key, channel]: [string, Channel]): [string, unknown][] {
  const saved = channel.isAvailable() ? channel.checkpoint() : undefined;
  return saved === undefined ? [] : [[key, saved]];
}
