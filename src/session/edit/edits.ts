/** Edits. Each is a new checkpoint with the same pending nodes, written past all reducers and routers. */
import { END, START } from "../../protocol/names";
import type { WireCheckpoint } from "../../protocol/runner/events";
import type { Hash, Json, JsonObject } from "../../protocol/values";
import type { ValuePath } from "../../protocol/client/views";
import type { CheckpointRecord, PendingTask } from "../../store/records";
import { isObject, mapValues } from "../../values/forms";
import { sessionErrors } from "../errors";
import { findingsOf } from "../findings";
import { summaryOf } from "../inspect/changes";
import { shownKey, stateHashes, stateKeys, type Scene } from "../inspect/state";
import { pathText } from "../inspect/tree";
import { innermost } from "../position";
import { copyOf, newId, saveCopy } from "../run/executions";
import { SENDS_CHANNEL } from "../sends";
import { mergeKey } from "./merge";

/** Works out a change, inside the transaction that will save it. */
export type Edit = (scene: Scene) => Change | Promise<Change>;

export interface Change {
  /** New values by channel. Nothing empties the channel. */
  channels: Record<string, Hash | undefined>;
  /** The pending tasks, where they are not as before. */
  tasks?: PendingTask[];
  forced?: boolean;
  summary?: string;
}

export async function saveEdit(scene: Scene, edit: Edit): Promise<CheckpointRecord> {
  const { thread, shapes, position } = scene;
  const level = innermost(position);
  const { checkpoint, execution } = level;
  const { channels, tasks = checkpoint.tasks, forced, summary } = await edit(scene);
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

export function replaceKeys(values: JsonObject): Edit {
  return (scene) => {
    const keys = stateKeys(scene);
    const unknown = Object.keys(values).find((key) => !keys.includes(key));
    if (unknown !== undefined) throw sessionErrors.unknownKey(unknown, keys);
    return { channels: mapValues(values, (value, key) => mergeKey(scene.thread, stateHashes(scene)[key], value)) };
  };
}

export function replaceValue([key, ...below]: ValuePath, value: Json): Edit {
  return (scene) => {
    const hash = stateHashes(scene)[String(key)];
    const replaced = (json: Json | undefined, [step, ...rest]: ValuePath): Json => {
      if (step === undefined) return value;
      if (Array.isArray(json) && Number(step) < json.length)
        return json.with(Number(step), replaced(json[Number(step)], rest));
      if (isObject(json)) return { ...json, [step]: replaced(json[step], rest) };
      throw sessionErrors.unknownPath(pathText([key!, ...below]));
    };
    const current = hash === undefined ? undefined : shownKey(scene.thread.values, hash);
    return replaceKeys({ [String(key)]: replaced(current, below) })(scene);
  };
}

export async function storedChannels({ thread, position }: Scene, id?: string): Promise<Record<string, Hash>> {
  const { checkpoint } = innermost(position);
  const tuple = await thread.store.checkpoints.read(thread.address(checkpoint.namespace, id ?? checkpoint.id));
  return tuple!.checkpoint.channel_values;
}

export function route(next: string[]): Edit {
  return ({ thread, shapes, position }) => {
    const { graphPath, tasks: before } = innermost(position).checkpoint;
    if (before.some(({ triggers }) => triggers.includes(START))) throw sessionErrors.noRouting();
    const names = (shapes.at(graphPath)?.nodes ?? []).map(({ name }) => name).filter((name) => name !== START);
    const prefix = graphPath.map((name) => `${name}/`).join("");
    const chosen = next.map((name) =>
      names.includes(name) || !name.startsWith(prefix) ? name : name.slice(prefix.length),
    );
    const unknown = chosen.find((name) => !names.includes(name));
    if (unknown !== undefined) throw sessionErrors.unknownNode(unknown, names);

    const channels: Change["channels"] = { [SENDS_CHANNEL]: undefined };
    for (const trigger of before.flatMap(({ triggers }) => triggers)) channels[trigger] = undefined;
    const targets = [...new Set(chosen)].filter((name) => name !== END);
    const tasks = targets.map((name) => {
      const trigger = `branch:to:${name}`;
      // A deferred node's channel also holds whether the rest of the graph has finished.
      channels[trigger] = thread.addValue(shapes.node(graphPath, name)?.deferred ? [null, true] : null);
      return { id: `chosen:${name}`, name, triggers: [trigger] };
    });
    return { channels, tasks, forced: true, summary: `next: ${targets.join(", ") || "end"}` };
  };
}

/** History is never rewritten, so an edit is taken back by another. */
export const undo: Edit = async (scene) => {
  const { checkpoint } = innermost(scene.position);
  if (checkpoint.source !== "update" || checkpoint.seedId === undefined) throw sessionErrors.nothingToUndo();
  const parent = scene.thread.checkpoint(checkpoint.parentId!);
  const [now, before] = [await storedChannels(scene), await storedChannels(scene, parent.id)];
  const changed = Object.keys({ ...now, ...before }).filter((channel) => now[channel] !== before[channel]);
  const sameTasks = JSON.stringify(parent.tasks) === JSON.stringify(checkpoint.tasks);
  return {
    channels: Object.fromEntries(changed.map((channel) => [channel, before[channel]])),
    tasks: sameTasks ? undefined : parent.tasks,
    summary: `undo ${checkpoint.summary}`,
  };
};
