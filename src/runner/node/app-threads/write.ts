/** Saves the host's checkpoints in an application's thread. */
import type { BaseCheckpointSaver, CheckpointMetadata, CheckpointTuple } from "@langchain/langgraph";
import type { RunnerParams, RunnerResult } from "../../../protocol/runner/methods";
import type { SavedRow, SourceTuple } from "../../../protocol/runner/app-threads";
import { mapValues } from "../../../values/forms";
import { writesByTask } from "../../../values/writes";
import type { Decoder } from "../values/decode";
import { configOf } from "../instrument/saver";

type Version = number | string;

export function decodeTuple(decoder: Decoder, threadId: string, tuple: SourceTuple): Required<CheckpointTuple> {
  const { namespace, parentId, checkpoint, metadata, pendingWrites } = tuple;
  return {
    config: configOf({ threadId, namespace, checkpointId: checkpoint.id }),
    parentConfig: configOf({ threadId, namespace, checkpointId: parentId }),
    checkpoint: { ...checkpoint, channel_values: mapValues(checkpoint.channel_values, (hash) => decoder.load(hash)) },
    metadata: metadata as unknown as CheckpointMetadata,
    pendingWrites: pendingWrites.map(([taskId, channel, hash]) => [taskId, channel, decoder.load(hash)]),
  };
}

export async function writeSource(
  saver: BaseCheckpointSaver,
  decoder: Decoder,
  { threadId, headId, highestVersion, tuples, taskPaths, asRows }: RunnerParams<"writeSource">,
): Promise<RunnerResult<"writeSource">> {
  const decoded = tuples.map((tuple) =>
    decodeTuple(decoder, threadId, withVersionsAbove(saver, highestVersion, tuple)),
  );
  if (asRows) return { hasMovedOn: false, rows: await Promise.all(decoded.map((tuple) => rowOf(saver, tuple))) };

  const head = await saver.getTuple({ configurable: { thread_id: threadId, checkpoint_ns: "" } });
  if (head?.checkpoint.id !== headId) return { hasMovedOn: true, rows: [] };
  for (const { config, parentConfig, checkpoint, metadata, pendingWrites } of decoded) {
    await saver.put(parentConfig, checkpoint, metadata, checkpoint.channel_versions);
    for (const [taskId, writes] of writesByTask(pendingWrites))
      await saver.putWrites(config, writes, taskId, taskPaths[taskId]);
  }
  return { hasMovedOn: false, rows: [] };
}

/**
 * A saver that stores values by channel and version keeps the one that it has, so every version must be new. Their
 * order stays: it says which nodes are pending, and which ran last.
 */
function withVersionsAbove(saver: BaseCheckpointSaver, highest: Version, tuple: SourceTuple): SourceTuple {
  const { channel_versions, versions_seen } = tuple.checkpoint;
  const counts = [channel_versions, ...Object.values(versions_seen)].flatMap((versions) => Object.values(versions));
  const renewed = new Map<Version, Version>();
  let version = highest;
  for (const count of [...new Set(counts.map(Number))].sort((a, b) => a - b)) {
    renewed.set(count, (version = saver.getNextVersion(version as number)));
  }
  const renew = (versions: Record<string, Version>): typeof versions => mapValues(versions, (old) => renewed.get(old)!);
  const versions = { channel_versions: renew(channel_versions), versions_seen: mapValues(versions_seen, renew) };
  return { ...tuple, checkpoint: { ...tuple.checkpoint, ...versions } };
}

async function rowOf({ serde }: BaseCheckpointSaver, tuple: Required<CheckpointTuple>): Promise<SavedRow> {
  const dump = async (value: unknown): Promise<[string, string]> => {
    const [type, bytes] = await serde.dumpsTyped(value);
    return [type, Buffer.from(bytes).toString("base64")];
  };
  return {
    namespace: tuple.config.configurable?.checkpoint_ns,
    id: tuple.checkpoint.id,
    parentId: tuple.parentConfig.configurable?.checkpoint_id,
    checkpoint: await dump(tuple.checkpoint),
    metadata: tuple.metadata as unknown as SavedRow["metadata"],
    writes: await Promise.all(
      tuple.pendingWrites.map(async ([id, channel, value]) => [id, channel, await dump(value)]),
    ),
  };
}
