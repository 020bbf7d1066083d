/** A loop of an application's own call. It keeps its checkpointer, and is recorded from its channels. */
import { randomUUID } from "node:crypto";
import type { BaseCallbackHandler } from "@langchain/core/callbacks/base";
import type { CheckpointMetadata } from "@langchain/langgraph";
import type { Libraries } from "../../loading/libraries";
import type { Graph } from "../../loading/pick";
import { copyOf } from "./old-versions";
import type { Channel, Loop } from "./types";
import type { LoopRecord, WatchedLoop } from "./watched-loop";

/** These save nothing while they are not available. The others, such as a join that waits, say so by throwing, which is slow. */
const PLAIN_CHANNELS = ["LastValue", "EphemeralValue"];

/** To be asked before its first tick. An empty checkpoint has the step before that of an input. */
export function loadedIdOf({ checkpoint, checkpointMetadata }: Loop): string | undefined {
  return (checkpointMetadata as CheckpointMetadata).step >= -1 ? checkpoint.id : undefined;
}

/** It `resumes` if its input leaves the loaded checkpoint as it is. */
export function startOf(
  loop: Loop,
  { isCommand }: Libraries["langgraph"],
): { loadedId?: string; resumes?: boolean; answer?: unknown } {
  const { input } = loop;
  const loadedId = loadedIdOf(loop);
  if (loadedId === undefined) return {};
  if (input == null) return { loadedId, resumes: true };
  const onlyResumes = isCommand(input) && !input.update && [input.goto ?? []].flat().length === 0;
  return { loadedId, resumes: onlyResumes, answer: isCommand(input) ? input.resume : undefined };
}

/** Its tasks get the handler, and the call's own callbacks see no change. */
export function listenIn(loop: Loop, handler: BaseCallbackHandler): void {
  const { manager, config } = loop;
  if (manager) manager.inheritableHandlers = [...manager.inheritableHandlers, handler];
  else loop.config = { ...config, callbacks: [handler] };
}

/** A server may hand its checkpointer and store over in the config. A copy has them as its own, where a run can replace them. */
export function copyAsCalled(graph: Graph, { checkpointer, store }: Loop): Graph {
  const { __pregel_checkpointer, ...configurable } = graph.config?.configurable ?? {};
  const config = { ...graph.config, configurable };
  return Object.assign(copyOf(graph, {}), { config, checkpointer, store: store?.store });
}

/** Of a call's `configurable`, but for the checkpointer. */
export function langGraphsOwn({ __pregel_checkpointer, ...configurable }: Record<string, unknown> = {}): Record<
  string,
  unknown
> {
  return Object.fromEntries(Object.entries(configurable).filter(([key]) => key.startsWith("__")));
}

/** For a separate run too, which the host never resumes. */
export function recordFromChannels({ run, loop, namespace, caller, writesConfig }: WatchedLoop): LoopRecord {
  const { link, saver } = run;
  const [firstId, loadedId] = [loop.checkpoint.id, loadedIdOf(loop)];
  const recordWrites = (taskId: string, writes: [string, unknown][]): void => {
    // A separate run's questions go to the node that called it, not to the user.
    const kept = writes.filter(
      ([key]) => !(caller && key === "__interrupt__") && loop.channels[key]?.lc_graph_name !== "UntrackedValue",
    );
    void link.guarded(() => saver.putWrites(writesConfig(), kept, taskId));
  };
  const putWrites = loop.putWrites.bind(loop);
  loop.putWrites = (taskId, writes, ...rest) => {
    putWrites(taskId, writes, ...rest);
    recordWrites(taskId, writes);
  };
  const place = run.places.at(namespace);
  place.omittedValues = () => Object.fromEntries(Object.entries(loop.channels).flatMap(savedEntry));

  return {
    checkpoint() {
      // The host may have the checkpoint that the loop resumes from, and takes no id twice.
      const isLoaded = loop.checkpoint.id === firstId;
      place.loadedId = isLoaded && !caller ? loadedId : undefined;
      const checkpoint = { ...loop.checkpoint, id: isLoaded ? randomUUID() : loop.checkpoint.id, channel_values: {} };
      saver.report(writesConfig(), checkpoint, loop.checkpointMetadata as CheckpointMetadata);
      return checkpoint.id;
    },
    afterGate() {
      if (place.loadedId === undefined) return;
      for (const { id: taskId, writes } of Object.values(loop.tasks).filter((task) => task.writes.length > 0)) {
        recordWrites(taskId, writes);
        const status = writes.some(([key]) => key === "__error__") ? "handled" : "done";
        link.report({ kind: "taskFinished", taskId, status, durationMs: 0, attempts: 0 });
      }
    },
  };
}

function savedEntry([key, channel]: [string, Channel]): [string, unknown][] {
  const kind = channel.lc_graph_name;
  if (kind === "UntrackedValue" || (PLAIN_CHANNELS.includes(kind) && !channel.isAvailable())) return [];
  try {
    const saved = kind === "DeltaChannel" ? channel.get() : channel.checkpoint();
    return saved === undefined ? [] : [[key, saved]];
  } catch (error) {
    if ((error as Error).name !== "EmptyChannelError") throw error;
    return [];
  }
}
