/** Makes a server's update of a thread on a copy in memory, to see what it would leave. */
import type { CheckpointTuple } from "@langchain/langgraph";
import { messageOf } from "../../../protocol/errors";
import type { RunnerParams, RunnerResult } from "../../../protocol/runner/methods";
import type { Blobs, JsonObject } from "../../../protocol/values";
import { mapValues } from "../../../values/forms";
import { reduced } from "../instrument/internals/channel-views";
import { copyOf } from "../instrument/internals/old-versions";
import { SENDS, type SavedGraphs } from "../instrument/internals/saved";
import { unshadowed } from "../instrument/shadows/scope";
import type { Libraries } from "../loading/libraries";
import type { Graph } from "../loading/pick";
import { Decoder } from "../values/decode";
import { Snapshots } from "../values/snapshots";
import { decodeTuple } from "./write";

type Updated = Pick<RunnerResult<"tryUpdate">, "tasks"> & { channels: Record<string, unknown> };

const THREAD = { configurable: { thread_id: "trial", checkpoint_ns: "" } };

export async function tryUpdate(
  libraries: Libraries,
  graphs: SavedGraphs,
  { tuple, blobs: given, values, asNode }: RunnerParams<"tryUpdate">,
): Promise<RunnerResult<"tryUpdate">> {
  const saved = decodeTuple(new Decoder(libraries, given, "copy"), THREAD.configurable.thread_id, tuple);
  const { graph } = graphs.graphOf(saved);
  const blobs: Blobs = {};
  const snapshots = new Snapshots((hash, text) => void (hash in given || (blobs[hash] = text)));
  try {
    const { channels, tasks } =
      asNode === undefined
        ? { channels: reduced(graph.channels, saved.checkpoint.channel_values, values), tasks: [] }
        : await updated(libraries, graph as unknown as Graph, saved, values, asNode);
    return { channels: mapValues(channels, (value) => snapshots.take(value).hash), tasks, blobs };
  } catch (error) {
    return { channels: {}, tasks: [], blobs: {}, problem: messageOf(error) };
  }
}

async function updated(
  { langgraph }: Libraries,
  graph: Graph,
  { checkpoint, metadata }: Required<CheckpointTuple>,
  values: JsonObject,
  asNode: string,
): Promise<Updated> {
  const saver = unshadowed(new langgraph.MemorySaver());
  let written = checkpoint;
  const put = saver.put.bind(saver);
  await put(THREAD, checkpoint, metadata);
  // Read back, a `Send` would be a plain object.
  saver.put = (config, newer, ...rest) => put(config, (written = newer), ...rest);
  const copy = Object.assign(copyOf(graph, {}), { checkpointer: saver });
  await copy.updateState(THREAD, values, asNode);
  const state = await copy.getState(THREAD);
  const tasks = state.tasks.map(({ id, name, path }) => ({
    id,
    name,
    triggers: [],
    sendIndex: path?.[0] === "__pregel_push" ? Number(path[1]) : undefined,
  }));
  return { channels: { [SENDS]: [], ...written.channel_values, ...state.values }, tasks };
}
