/** LangGraph's checkpoints and pending writes, kept by its own `SqliteSaver`, with hashes in place of values. */
import type { CheckpointMetadata, CheckpointTuple, SerializerProtocol } from "@langchain/langgraph-checkpoint";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import type { WireCheckpoint } from "../protocol/runner/events";
import type { HostParams, WireTuple } from "../protocol/runner/host-methods";
import type { Hash, JsonObject } from "../protocol/values";
import { writesByTask } from "../values/writes";
import type { Database } from "./database";
import type { RowAddress } from "./rows";

/** Rows hold only hashes and versions. The stock serialiser would also revive classes that a row names. */
const plainJson: SerializerProtocol = {
  dumpsTyped: async (value: unknown) => ["json", Buffer.from(JSON.stringify(value))],
  loadsTyped: async (_type, data) => JSON.parse(Buffer.from(data).toString()) as unknown,
};

export class Checkpoints extends SqliteSaver {
  constructor(database: Database) {
    super(database as unknown as SqliteSaver["db"], plainJson);
    this.setup();
  }

  async read(address: RowAddress): Promise<WireTuple | undefined> {
    const tuple = await this.getTuple(configOf(address));
    return tuple && wireTupleOf(tuple);
  }

  async readAll({
    before,
    limit,
    filter,
    ...address
  }: Omit<HostParams<"listCheckpoints">, "runId">): Promise<WireTuple[]> {
    const tuples: WireTuple[] = [];
    const options = { limit, filter, before: { configurable: { checkpoint_id: before } } };
    for await (const tuple of this.list(configOf(address), options)) tuples.push(wireTupleOf(tuple));
    return tuples;
  }

  async write({ checkpoint, metadata, parentId, ...address }: Omit<WireTuple, "pendingWrites">): Promise<void> {
    await this.put(
      configOf({ ...address, checkpointId: parentId }),
      checkpoint,
      metadata as unknown as CheckpointMetadata,
    );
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
}

export function hashesOf({ checkpoint, pendingWrites }: WireTuple): Hash[] {
  return [...Object.values(checkpoint.channel_values), ...pendingWrites.map(([, , hash]) => hash)];
}

function configOf({ threadId, namespace, checkpointId }: Partial<RowAddress>): CheckpointTuple["config"] {
  return { configurable: { thread_id: threadId, checkpoint_ns: namespace, checkpoint_id: checkpointId } };
}

function wireTupleOf({ config, parentConfig, checkpoint, metadata, pendingWrites }: CheckpointTuple): WireTuple {
  return {
    threadId: config.configurable?.thread_id,
    namespace: config.configurable?.checkpoint_ns,
    parentId: parentConfig?.configurable?.checkpoint_id,
    checkpoint: checkpoint as WireCheckpoint,
    metadata: metadata as unknown as JsonObject,
    pendingWrites: pendingWrites as WireTuple["pendingWrites"],
  };
}
