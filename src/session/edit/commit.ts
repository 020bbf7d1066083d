/** Writes an edit: a new checkpoint, past all reducers and routers. */
import { grouped } from "../../protocol/grouped";
import type { WireCheckpoint } from "../../protocol/runner/events";
import type { Hash } from "../../protocol/values";
import { timestamp } from "../../store/clock";
import type { CheckpointRecord, Execution, TaskRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { findingsOf } from "../findings";
import { summaryOf } from "../inspect/changes";
import { followEdits } from "../long-term-store/supplied";
import { innermost, pastPosition, positionIn, type Level } from "../position";
import { copyOf, newId, saveCopy } from "../run/executions";
import { stateHashes, stateKeys, type Scene } from "../scene";
import { taskIn } from "../task-index";
import { executionBefore } from "../turn-settings/in-force";
import type { Change, Draft } from "./draft";
import { undoable } from "./undo";

export interface PlannedEdit {
  scene: Scene;
  draft: Draft;
  change: Change;
  /** The keys whose channels save something else than nodes get, in that form. */
  saved: Record<string, Hash>;
  /** Of the change's `outer`. */
  outer?: PlannedEdit;
}

/** Runs inside the thread's transaction. The outermost edit comes first, as each subgraph's has to stand inside it. */
export async function commitEdits(thread: Thread, edit: PlannedEdit): Promise<CheckpointRecord[]> {
  if (!edit.outer) return [await commitEdit(thread, edit)];
  const records = await commitEdits(thread, edit.outer);
  const level = innermost(edit.scene.position);
  const around = level.execution ? positionIn(thread, thread.position.tip!) : pastPosition(thread, records.at(-1)!);
  return [...records, await commitEdit(thread, { ...edit, scene: { ...edit.scene, position: [...around, level] } })];
}

async function commitEdit(thread: Thread, { scene, draft, change, saved }: PlannedEdit): Promise<CheckpointRecord> {
  const { shapes, position } = scene;
  const level = innermost(position);
  const { checkpoint, execution } = level;
  const { channels, tasks = [], forced, routed, restores, changedSettings, summary } = change;
  for (const [hash, text] of draft.blobs) thread.addBlob(hash, text);
  const state = stateAfter(scene, change);
  const { via, durationMs, tokens, reused, reusedResults, byHand, ...inherited } = checkpoint;
  const { outer } = checkpoint;
  const edited = {
    ...inherited,
    id: newId(),
    seedId: checkpoint.seedId ?? checkpoint.id,
    parentId: checkpoint.id,
    outer: outer && { ...outer, checkpointId: position.at(-2)!.checkpoint.id },
    source: "update",
    createdAt: timestamp(),
    state,
    tasks: tasks.map(({ was, ...task }) => task),
    forced,
    routed,
    editsOuter: change.outer && true,
    basis: execution?.id,
    restores,
    changedSettings,
    nodes: [],
    summary: summary ?? summaryOf(thread.values, checkpoint.state, state),
  };
  const record: CheckpointRecord = { ...edited, findings: findingsOf(thread, shapes, edited) };

  const copy = { ...executionAfter(thread, level, change), id: record.id, checkpointId: record.id };
  if (changedSettings) copy.settingsId = record.id;
  else if (restores !== undefined) copy.settingsId = executionBefore(thread, undoable(thread, checkpoint)!).settingsId;
  const writers = new Map(
    tasks.flatMap(({ id, was }) =>
      was ? [[id, { executionId: was.execution.id, taskId: was.task.id }] as const] : [],
    ),
  );
  await saveCopy(thread, level, copy, {
    change: (stored) => writeChannels(stored, { ...channels, ...saved }),
    writerOf: ({ id, dynamic }) => (dynamic ? { executionId: execution!.id, taskId: id } : writers.get(id)),
  });
  thread.addCheckpoint(record);
  const outerIds = position.slice(0, -1).flatMap((around) => around.execution?.id ?? []);
  thread.setPosition({ headId: record.id, tip: execution ? [...outerIds, copy.id] : thread.position.tip });
  const writer = { thread: thread.key, editId: record.id };
  // An edit of the past takes effect when a run starts from it.
  if (change.storeItem) thread.store.supplied.write(thread.graph, change.storeItem, writer, false);
  if (execution) followEdits(thread, positionIn(thread, thread.position.tip!));
  return record;
}

/** The step as it stands after the edit. */
function executionAfter(thread: Thread, level: Level, { tasks = [], forced, like }: Change): Execution {
  const copy = copyOf(thread, level, "");
  const before = copy.tasks.filter(({ dynamic }) => !dynamic);
  const records = tasks.map(({ was, ...task }): TaskRecord => ({
    status: "pending",
    ...structuredClone(was?.task),
    ...task,
  }));
  const isSameStep =
    !forced && tasks.length === before.length && tasks.every(({ id }, index) => id === before[index]!.id);
  const sources = [...new Set(tasks.flatMap(({ was }) => was?.execution ?? []))];
  const innerOf = new Map(
    sources.map((source) => [source, grouped(Object.entries(source.inner ?? {}), ([, { taskId }]) => taskId)]),
  );
  const inner = tasks.flatMap(({ id, was }) =>
    ((was && innerOf.get(was.execution)!.get(was.task.id)) ?? []).map(
      ([namespace, entry]) => [namespace, { ...entry, taskId: id }] as const,
    ),
  );
  if (isSameStep) {
    const started = copy.tasks.filter(({ dynamic }) => dynamic);
    const theirs = Object.entries(copy.inner ?? {}).filter(([, { taskId }]) => taskIn(started, taskId));
    return { ...copy, tasks: [...records, ...started], inner: Object.fromEntries([...inner, ...theirs]) };
  }

  const standing = like ?? copy;
  const areAllKnown = tasks.length > 0 && tasks.every(({ name }) => standing.tasks.some((task) => task.name === name));
  return {
    ...copy,
    tasks: records,
    inner: Object.fromEntries(inner),
    error: records.some(({ status }) => status === "failed") ? standing.error : undefined,
    approvalAsked: (!forced && areAllKnown && standing.approvalAsked) || undefined,
  };
}

export function stateAfter(scene: Scene, { channels, restores }: Change): Record<string, Hash> {
  if (restores !== undefined) return scene.thread.checkpoint(restores).state;
  const keys = stateKeys(scene);
  return withChannels(
    stateHashes(scene),
    channels,
    (channel) => keys.includes(channel) || channel in stateHashes(scene),
  );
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
