/** Writes an edit: a new checkpoint, past all reducers and routers. */
import type { WireCheckpoint } from "../../protocol/runner/events";
import type { Hash } from "../../protocol/values";
import type { CheckpointRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { findingsOf } from "../findings";
import { summaryOf } from "../inspect/changes";
import { innermost } from "../position";
import { copyOf, newId, saveCopy } from "../run/executions";
import { stateKeys, type Scene } from "../scene";
import type { Change, Draft } from "./draft";

export interface PlannedEdit {
  scene: Scene;
  draft: Draft;
  change: Change;
}

/** Runs inside the thread's transaction. */
export async function commitEdit(thread: Thread, { scene, draft, change }: PlannedEdit): Promise<CheckpointRecord> {
  const { shapes, position } = scene;
  const level = innermost(position);
  const { checkpoint, execution } = level;
  const { channels, tasks = checkpoint.tasks, forced, restores, summary } = change;
  for (const [hash, text] of draft.blobs) thread.addBlob(hash, text);
  const keys = stateKeys(scene);
  const state = withChannels(checkpoint.state, channels, (channel) => keys.includes(channel));
  const { via, durationMs, tokens, reused, ...inherited } = checkpoint;
  const { graphPath, outer } = checkpoint;
  const record: CheckpointRecord = {
    ...inherited,
    id: newId(),
    seedId: checkpoint.seedId ?? checkpoint.id,
    parentId: checkpoint.id,
    outer: outer && { ...outer, checkpointId: position.at(-2)!.checkpoint.id },
    source: "update",
    createdAt: new Date().toISOString(),
    state,
    tasks,
    forced,
    restores,
    nodes: [],
    summary: summary ?? summaryOf(thread.values, checkpoint.state, state),
    findings: findingsOf(thread.values, shapes, { graphPath, before: checkpoint.state, after: state }),
  };

  const copy = { ...copyOf(thread, level, record.id), checkpointId: record.id };
  if (tasks !== checkpoint.tasks) {
    const before = copy.tasks;
    copy.tasks = tasks.map((task) => ({ status: "pending", ...before.find(({ id }) => id === task.id), ...task }));
  }
  if (forced) Object.assign(copy, { error: undefined, approvalAsked: undefined });
  await saveCopy(thread, level, copy, { change: (stored) => writeChannels(stored, channels) });
  thread.addCheckpoint(record);
  const outerIds = position.slice(0, -1).flatMap((around) => around.execution?.id ?? []);
  thread.setPosition({ headId: record.id, tip: execution ? [...outerIds, copy.id] : thread.position.tip });
  return record;
}

function withChannels(
  values: Record<string, Hash>,
  channels: Change["channels"],
  isWanted: (channel: string) => boolean = () => true,
): Record<string, Hash> {
  const entries = Object.entries({ ...values, ...channels });
  return Object.fromEntries(
    entries.flatMap(([key, hash]) => (hash !== undefined && isWanted(key) ? [[key, hash]] : [])),
  );
}

/** A node is pending while its channel's version is above the one that it has seen. */
function writeChannels(stored: WireCheckpoint, channels: Change["channels"]): void {
  const version = Math.max(0, ...Object.values(stored.channel_versions).map(Number)) + 1;
  stored.channel_values = withChannels(stored.channel_values, channels);
  for (const [channel, hash] of Object.entries(channels)) {
    if (hash === undefined) delete stored.channel_versions[channel];
    else stored.channel_versions[channel] = version;
  }
}
