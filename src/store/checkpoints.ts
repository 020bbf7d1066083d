/**
 * LangGraph's checkpoints and pending writes, kept by its own `SqliteSaver`, with hashes in place of values. Most rows are
 * a patch of their parent row, since a checkpoint lists every channel and node, and a step changes few.
 */
import { isDeepStrictEqual } from "node:util";
import type { CheckpointMetadata, CheckpointTuple, SerializerProtocol } from "@langchain/langgraph-checkpoint";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import { LRUCache } from "lru-cache";
import type { WireCheckpoint } from "../protocol/runner/events";
import type { HostParams, WireTuple } from "../protocol/runner/host-methods";
import type { Hash, JsonObject } from "../protocol/values";
import { writesByTask } from "../values/writes";
import type { Database } from "./database";
import { storeErrors } from "./errors";
import { patched, patchOf, type Patch } from "./patches";

export interface RowAddress {
  threadId: string;
  namespace: string;
  checkpointId?: string;
}

type Content = Pick<WireTuple, "checkpoint" | "metadata">;

/** `size` is about its characters, and `room` how many the patches after it may take before a row is whole again. */
interface Base extends Content {
  size: number;
  room: number;
}

/** The patches after a whole row take at most this many times its size, which bounds the work of a read. */
const PATCHES_PER_WHOLE = 10;
const CACHED_CHARACTERS = 2_000_000;
const RECENT_ROWS = 64;

/** The saver passes on only a checkpoint's own fields, so this version says that the others are patches. */
const PATCH_VERSION = Infinity;

type StoredPatch = [ts: string, values: Patch, versions: Patch, seen: Patch];

/** Rows hold only hashes and versions. The stock serialiser would also revive classes that a row names. */
const plainJson: SerializerProtocol = {
  dumpsTyped: async (value: WireCheckpoint | JsonObject | Hash) => {
    const isPatch = typeof value === "object" && value.v === PATCH_VERSION;
    const stored = isPatch ? [value.ts, value.channel_values, value.channel_versions, value.versions_seen] : value;
    return ["json", Buffer.from(JSON.stringify(stored))];
  },
  loadsTyped: async (_type, data) => JSON.parse(Buffer.from(data).toString()) as unknown,
};

export class Checkpoints extends SqliteSaver {
  /** The rows that have no child yet, and so will be the next to get one. */
  private readonly newest = new LRUCache<string, Base>({
    maxSize: CACHED_CHARACTERS,
    sizeCalculation: ({ size }) => size,
  });

  constructor(private readonly database: Database) {
    super(database as unknown as SqliteSaver["db"], plainJson);
    this.setup();
  }

  async read(address: RowAddress): Promise<WireTuple | undefined> {
    const tuple = await this.getTuple(configOf(address));
    return tuple && this.wireTupleOf(tuple);
  }

  /** Newest first. */
  async readAll({
    before,
    limit,
    filter = {},
    ...address
  }: Omit<HostParams<"listCheckpoints">, "runId">): Promise<WireTuple[]> {
    const tuples: WireTuple[] = [];
    for await (const row of this.list(configOf(address), { before: { configurable: { checkpoint_id: before } } })) {
      const tuple = this.wireTupleOf(row);
      if (matches(tuple, filter) && tuples.push(tuple) === limit) break;
    }
    return tuples;
  }

  /** Oldest first, and one at a time. Each shares parts with those before it: do not change them. */
  *rowsOf(threadId: string): Generator<Omit<WireTuple, "threadId">> {
    const rows = this.database.prepare<{ namespace: string; checkpointId: string; parentId: string | null }>(
      `SELECT checkpoint_ns AS namespace, checkpoint_id AS checkpointId, parent_checkpoint_id AS parentId
       FROM checkpoints WHERE thread_id = ? ORDER BY checkpoint_id`,
    );
    const writes = this.database.prepare<Record<"task" | "channel" | "value", string>>(
      `SELECT task_id AS task, channel, CAST(value AS TEXT) AS value FROM writes
       WHERE thread_id = ? AND checkpoint_ns = ? AND checkpoint_id = ? ORDER BY task_id, idx`,
    );
    const recent = new LRUCache<string, Base>({ max: RECENT_ROWS });
    for (const { parentId, ...place } of rows.all(threadId)) {
      const content = this.contentAt({ threadId, ...place }, recent)!;
      recent.set(keyOf({ threadId, ...place }), content);
      yield {
        namespace: place.namespace,
        parentId: parentId ?? undefined,
        checkpoint: content.checkpoint,
        metadata: content.metadata,
        pendingWrites: writes
          .all(threadId, place.namespace, place.checkpointId)
          .map(({ task, channel, value }) => [task, channel, JSON.parse(value) as Hash]),
      };
    }
  }

  /** Every channel of a row, LangGraph's own too. The saver itself can only be awaited. */
  channelsAt(address: RowAddress): Record<string, Hash> {
    return (this.newest.get(keyOf(address)) ?? this.contentAt(address))?.checkpoint.channel_values ?? {};
  }

  /** It keeps the checkpoint and the metadata to compare the next with: do not change them afterwards. */
  async write({ checkpoint, metadata, parentId, ...address }: Omit<WireTuple, "pendingWrites">): Promise<void> {
    const parent = { ...address, checkpointId: parentId };
    const base = parentId === undefined ? undefined : (this.newest.get(keyOf(parent)) ?? this.contentAt(parent));
    this.newest.delete(keyOf(parent));
    const fits =
      base !== undefined && base.room > 0 && base.checkpoint.v === checkpoint.v && parentId !== checkpoint.id;
    const stored = fits ? patchBetween(base, { checkpoint, metadata }) : { checkpoint, metadata };
    await this.put(configOf(parent), stored.checkpoint, stored.metadata as unknown as CheckpointMetadata);
    const size = JSON.stringify(stored).length;
    const room = fits ? base.room - size : PATCHES_PER_WHOLE * size;
    const kept = { checkpoint, metadata, room, size: size + (fits ? base.size : 0) };
    this.newest.set(keyOf({ ...address, checkpointId: checkpoint.id }), kept);
  }

  /** After a transaction that failed. */
  forgetRecent(): void {
    this.newest.clear();
  }

  /** A row with its pending writes. */
  async writeWhole({ pendingWrites, ...tuple }: WireTuple): Promise<void> {
    await this.write(tuple);
    for (const [taskId, writes] of writesByTask(pendingWrites)) {
      await this.addWrites({ ...tuple, checkpointId: tuple.checkpoint.id }, taskId, writes);
    }
  }

  async addWrites(address: RowAddress, taskId: string, writes: [string, Hash][]): Promise<void> {
    await this.putWrites(configOf(address), writes, taskId);
  }

  /** The saver would keep these in place of the task's new ones. Its answers stay. */
  forgetWrites({ threadId, namespace, checkpointId }: RowAddress, taskId: string): void {
    this.db
      .prepare(
        `DELETE FROM writes
         WHERE thread_id = ? AND checkpoint_ns = ? AND checkpoint_id = ? AND task_id = ? AND channel != '__resume__'`,
      )
      .run(threadId, namespace, checkpointId, taskId);
  }

  /** An imported row of an old format has its `Send`s already. */
  protected override async migratePendingSends(): Promise<void> {}

  private wireTupleOf({ config, parentConfig, checkpoint, metadata, pendingWrites }: CheckpointTuple): WireTuple {
    const { thread_id: threadId, checkpoint_ns: namespace, checkpoint_id: checkpointId } = config.configurable!;
    const content = Array.isArray(checkpoint)
      ? this.contentAt({ threadId, namespace, checkpointId })!
      : { checkpoint: checkpoint as WireCheckpoint, metadata: metadata as unknown as JsonObject };
    return {
      threadId,
      namespace,
      parentId: parentConfig?.configurable?.checkpoint_id,
      checkpoint: content.checkpoint,
      metadata: content.metadata,
      pendingWrites: pendingWrites as WireTuple["pendingWrites"],
    };
  }

  /** From the nearest whole row before it, or a `known` one, and the patches since. It shares nothing with any other answer. */
  private contentAt(
    { threadId, namespace, checkpointId }: RowAddress,
    known?: LRUCache<string, Base>,
  ): Base | undefined {
    const select = this.database.prepare<Record<"checkpoint" | "metadata", string> & { parent: string | null }>(
      `SELECT CAST(checkpoint AS TEXT) AS checkpoint, CAST(metadata AS TEXT) AS metadata, parent_checkpoint_id AS parent
       FROM checkpoints WHERE thread_id = ? AND checkpoint_ns = ? AND checkpoint_id = ?`,
    );
    const patches = new Map<string, Patch>();
    let taken = 0;
    const after = ({ size, room, ...content }: Base): Base => ({
      ...patched(content, ...[...patches.values()].reverse()),
      size: size + taken,
      room: room - taken,
    });
    for (let id = checkpointId ?? null, row; id !== null && !patches.has(id); id = row.parent) {
      const base = known?.get(keyOf({ threadId, namespace, checkpointId: id }));
      if (base) return after(base);
      row = select.get(threadId, namespace, id);
      if (!row) break;
      const checkpoint = JSON.parse(row.checkpoint) as WireCheckpoint | StoredPatch;
      const metadata = JSON.parse(row.metadata) as JsonObject;
      const size = row.checkpoint.length + row.metadata.length;
      if (!Array.isArray(checkpoint)) return after({ checkpoint, metadata, size, room: PATCHES_PER_WHOLE * size });
      const [ts, channel_values, channel_versions, versions_seen] = checkpoint;
      patches.set(id, {
        checkpoint: { id, ts, channel_values, channel_versions, versions_seen },
        metadata: metadata as Patch,
      });
      taken += size;
    }
    if (patches.size > 0) throw storeErrors.damaged(this.database.file, "a checkpoint is missing");
    return undefined;
  }
}

/** In the form of a checkpoint, for the saver. */
function patchBetween(base: Content, { checkpoint, metadata }: Content): Content {
  const { id, ts, channel_values, channel_versions, versions_seen } = checkpoint;
  return {
    checkpoint: {
      v: PATCH_VERSION,
      id,
      ts,
      channel_values: patchOf(base.checkpoint.channel_values, channel_values),
      channel_versions: patchOf(base.checkpoint.channel_versions, channel_versions),
      versions_seen: patchOf(base.checkpoint.versions_seen, versions_seen),
    },
    metadata: patchOf(base.metadata, metadata),
  } as Content;
}

export function matches({ metadata }: WireTuple, filter: JsonObject): boolean {
  return Object.entries(filter).every(([key, value]) => isDeepStrictEqual(metadata[key], value));
}

function keyOf({ threadId, namespace, checkpointId }: RowAddress): string {
  return `${threadId} ${checkpointId} ${namespace}`;
}

export function hashesOf({ checkpoint, pendingWrites }: Pick<WireTuple, "checkpoint" | "pendingWrites">): Hash[] {
  return [...Object.values(checkpoint.channel_values), ...pendingWrites.map(([, , hash]) => hash)];
}

function configOf({ threadId, namespace, checkpointId }: Partial<RowAddress>): CheckpointTuple["config"] {
  return { configurable: { thread_id: threadId, checkpoint_ns: namespace, checkpoint_id: checkpointId } };
}
