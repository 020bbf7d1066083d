/** The checkpointer that a debugged graph gets: it keeps nothing, and forwards to the host. */
import type { RunnableConfig } from "@langchain/core/runnables";
import type { BaseCheckpointSaver, Checkpoint, CheckpointMetadata, CheckpointTuple } from "@langchain/langgraph";
import type { WireTuple } from "../../../protocol/runner/host-methods";
import type { Blobs, JsonObject } from "../../../protocol/values";
import { mapValues } from "../../../values/forms";
import { Decoder } from "../values/decode";
import type { HostLink } from "../link/host-link";
import type { Libraries } from "../loading/libraries";
import { Refusals } from "../values/refusals";
import { isCurrent, type Snapshot } from "../values/snapshots";

/** What the run knows of one namespace. */
export interface Place {
  /** Of each channel, at the checkpoint last written or loaded. */
  snapshots: Record<string, Snapshot>;
  /** What the host gave with the newest checkpoint, for the loop that starts from it. A node may only have read it. */
  loaded?: Pick<WireTuple, "spent" | "takesInput" | "triggers" | "bookkeeping">;
  /** The newest checkpoint is one that an application's loop has loaded, and this is its id there. */
  loadedId?: string;
  /** What its tasks threw to their error handlers, by task id. */
  errors?: Map<string, unknown>;
  /** Values that LangGraph leaves out of its checkpoint although they are state. */
  omittedValues?: () => Record<string, unknown>;
  /** Values that no checkpoint may hold, while the loop could still go on with them. */
  untrackedValues?: () => Record<string, unknown>;
}

export class Places extends Map<string, Place> {
  at(namespace: string): Place {
    if (!this.has(namespace)) this.set(namespace, { snapshots: {} });
    return this.get(namespace)!;
  }
}

interface Address {
  threadId: string;
  namespace: string;
  checkpointId?: string;
}

export interface HostSaver extends BaseCheckpointSaver {
  /** As `put`, at once, for a loop that saves with a checkpointer of its own. */
  report(config: RunnableConfig, checkpoint: Checkpoint, metadata: CheckpointMetadata): void;
}

type ListOptions = Parameters<BaseCheckpointSaver["list"]>[1];

/** `earlier` are the places of the run before this one: a value that is still the same keeps its live object. */
export function createSaver(
  libraries: Libraries,
  link: HostLink,
  places: Places,
  earlier: Places,
  ownCheckpointer?: unknown,
): HostSaver {
  const refusals = new Refusals(ownCheckpointer, (refusal) => link.report(refusal));

  function decodeTuple(tuple: WireTuple, blobs: Blobs, live: Place["snapshots"] = {}): CheckpointTuple {
    const decoder = new Decoder(libraries, blobs, "share");
    const channel_values = mapValues(tuple.checkpoint.channel_values, (hash, channel) => {
      const snapshot = live[channel];
      return snapshot?.hash === hash && isCurrent(snapshot) ? snapshot.source : decoder.load(hash);
    });
    const pendingWrites = tuple.pendingWrites.map(([taskId, channel, hash]): [string, string, unknown] => [
      taskId,
      channel,
      decoder.load(hash),
    ]);
    // Without `triggers`, a plain run would have loaded these from its checkpointer too.
    if (!tuple.triggers)
      [...Object.values(channel_values), ...pendingWrites.map(([, , value]) => value)].forEach(asSaved);
    return {
      config: configOf({ ...tuple, checkpointId: tuple.checkpoint.id }),
      checkpoint: { ...tuple.checkpoint, channel_values },
      metadata: tuple.metadata as unknown as CheckpointMetadata,
      parentConfig: tuple.parentId === undefined ? undefined : configOf({ ...tuple, checkpointId: tuple.parentId }),
      pendingWrites,
    };
  }

  return new (class extends libraries.langgraph.BaseCheckpointSaver {
    async getTuple(config: RunnableConfig): Promise<CheckpointTuple | undefined> {
      if (config.configurable?.thread_id === undefined) return undefined;
      const address = addressOf(config);
      if (address.checkpointId === undefined && link.isNew(address.namespace)) return undefined;
      const { tuple, blobs } = await link.ask("getCheckpoint", address);
      if (address.checkpointId !== undefined) return tuple && decodeTuple(tuple, blobs);
      const place = places.at(address.namespace);
      place.loaded = tuple;
      // Once a loop has the live objects, a node that reads the checkpoint gets copies, as from any checkpointer.
      const isInUse = Object.keys(place.snapshots).length > 0;
      return tuple && decodeTuple(tuple, blobs, isInUse ? {} : earlier.get(address.namespace)?.snapshots);
    }

    async *list({ configurable }: RunnableConfig, options?: ListOptions): AsyncGenerator<CheckpointTuple> {
      const { tuples, blobs } = await link.ask("listCheckpoints", {
        threadId: configurable?.thread_id?.toString(),
        namespace: configurable?.checkpoint_ns,
        before: options?.before?.configurable?.checkpoint_id,
        limit: options?.limit,
        filter: options?.filter,
      });
      for (const tuple of tuples) yield decodeTuple(tuple, blobs);
    }

    async put(config: RunnableConfig, checkpoint: Checkpoint, metadata: CheckpointMetadata): Promise<RunnableConfig> {
      const address = addressOf(config);
      this.report(config, checkpoint, metadata);
      await refusals.check(address.namespace, Object.entries(places.at(address.namespace).snapshots));
      return configOf({ ...address, checkpointId: checkpoint.id });
    }

    report(config: RunnableConfig, checkpoint: Checkpoint, metadata: CheckpointMetadata): void {
      const { checkpointId: parentId, ...address } = addressOf(config);
      const place = places.at(address.namespace);
      remember(link, place, { ...checkpoint.channel_values, ...place.omittedValues?.() });
      link.report({
        kind: "checkpoint",
        ...address,
        parentId,
        loadedId: place.loadedId,
        checkpoint: { ...checkpoint, channel_values: mapValues(place.snapshots, ({ hash }) => hash) },
        metadata: metadata as unknown as JsonObject,
      });
    }

    async putWrites(config: RunnableConfig, writes: [string, unknown][], taskId: string): Promise<void> {
      const { checkpointId, ...address } = addressOf(config);
      if (checkpointId === undefined) throw new Error("Writes need a checkpoint_id in config.configurable.");
      const taken = writes.map(([channel, value]): [string, Snapshot] => [
        channel,
        link.snapshots.takeWrite(channel, value),
      ]);
      const hashed = taken.map(([channel, { hash }]): [string, string] => [channel, hash]);
      link.report({ kind: "writes", ...address, checkpointId, taskId, writes: hashed });
      await refusals.check(address.namespace, taken, taskId);
    }

    /** A debugged graph must not be able to erase its own history: the user deletes threads. */
    async deleteThread(): Promise<void> {}
  })();
}

export function remember(link: HostLink, place: Place, values: Record<string, unknown>): void {
  place.snapshots = mapValues(values, (value, channel) => link.snapshots.take(value, place.snapshots[channel]));
  link.snapshots.forgetUnused();
}

/** A checkpointer drops what is undefined. LangChain's summary prompts quote a `function_call` that is there, even so. */
function asSaved(value: unknown): void {
  for (const message of [value].flat() as ({ additional_kwargs?: Record<string, unknown> } | undefined)[]) {
    const extras = message?.additional_kwargs ?? {};
    for (const [key, member] of Object.entries(extras)) if (member === undefined) delete extras[key];
  }
}

function addressOf({ configurable }: RunnableConfig): Address {
  if (configurable?.thread_id === undefined) throw new Error("A checkpoint needs a thread_id in config.configurable.");
  return {
    threadId: String(configurable.thread_id),
    namespace: configurable.checkpoint_ns ?? "",
    checkpointId: configurable.checkpoint_id ?? undefined,
  };
}

export function configOf({ threadId, namespace, checkpointId }: Address): RunnableConfig {
  return { configurable: { thread_id: threadId, checkpoint_ns: namespace, checkpoint_id: checkpointId } };
}
