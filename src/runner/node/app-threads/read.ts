/** Turns an application's checkpoints into the host's form. */
import type { BaseCheckpointSaver, Checkpoint, CheckpointMetadata, CheckpointTuple } from "@langchain/langgraph";
import type { GraphShape } from "../../../protocol/graph";
import type { RunnerResult, SourceCheckpoint } from "../../../protocol/runner/methods";
import type { SavedRow } from "../../../protocol/runner/app-threads";
import type { Blobs, JsonObject } from "../../../protocol/values";
import { isObject, mapValues } from "../../../values/forms";
import { SENDS, type SavedGraphs } from "../instrument/internals/saved";
import { migrateChannels } from "../instrument/internals/old-channels";
import type { Libraries } from "../loading/libraries";
import { configOf } from "../instrument/saver";
import { restoredChannels, viewsOf } from "../instrument/internals/channel-views";
import { Snapshots } from "../values/snapshots";

type Serialiser = BaseCheckpointSaver["serde"];

export async function* tuplesOfRows(
  threadId: string,
  rows: SavedRow[],
  serde: Serialiser,
): AsyncIterable<CheckpointTuple> {
  const load = async ([type, bytes]: [string, string]): Promise<unknown> =>
    serde.loadsTyped(type, new Uint8Array(Buffer.from(bytes, "base64")));
  for (const { namespace, id, parentId, checkpoint, metadata, writes } of rows) {
    yield {
      config: configOf({ threadId, namespace, checkpointId: id }),
      parentConfig: parentId === undefined ? undefined : configOf({ threadId, namespace, checkpointId: parentId }),
      checkpoint: (await load(checkpoint)) as Checkpoint,
      metadata: metadata as unknown as CheckpointMetadata,
      pendingWrites: await Promise.all(
        writes.map(async ([task, channel, value]) => [task, channel, await load(value)]),
      ),
    };
  }
}

/** Of one thread, oldest checkpoint first. */
export class ThreadReader {
  /** Only what rebuilds delta channels. Each has their whole values, so LangGraph looks no further than a parent. */
  private readonly ancestors = new Map<string, CheckpointTuple>();
  /** Of each checkpoint of an old format: the `Send`s that its tasks wrote. */
  private readonly oldSends = new Map<string, unknown[]>();
  private readonly sent = new Set<string>();
  /** The namespaces of subgraphs whose steps are not read. */
  private readonly leftOut = new Set<string>();

  constructor(
    private readonly libraries: Libraries,
    private readonly graphs: SavedGraphs,
  ) {}

  /** Before format 4 a checkpoint's `Send`s are its parent's writes, and a saver puts them in as it reads. */
  async *withOldSends(tuples: AsyncIterable<CheckpointTuple>): AsyncIterable<CheckpointTuple> {
    for await (const tuple of tuples) {
      const { checkpoint, parentConfig, pendingWrites = [] } = tuple;
      if (checkpoint.v < 4) {
        const written = pendingWrites.flatMap(([, channel, send]) => (channel === SENDS ? [send] : []));
        this.oldSends.set(checkpoint.id, written);
        const own = (checkpoint as { pending_sends?: unknown[] }).pending_sends ?? [];
        const sends = own.length > 0 ? own : (this.oldSends.get(parentConfig?.configurable?.checkpoint_id) ?? []);
        if (sends.length > 0) {
          checkpoint.channel_values[SENDS] = sends;
          checkpoint.channel_versions[SENDS] = Math.max(...Object.values(checkpoint.channel_versions).map(Number));
        }
      }
      yield tuple;
    }
  }

  async read(tuples: AsyncIterable<CheckpointTuple> | CheckpointTuple[]): Promise<RunnerResult<"readSource">> {
    const blobs: Blobs = {};
    const snapshots = new Snapshots((hash, text) => {
      if (!this.sent.has(hash)) blobs[hash] = text;
      this.sent.add(hash);
    });
    const hashOf = (value: unknown, channel: string): string =>
      snapshots.take(channel === SENDS ? this.asSends(value) : value).hash;
    const checkpoints: SourceCheckpoint[] = [];
    const shapes: GraphShape[] = [];
    const unread = new Set<string>();

    for await (const tuple of tuples) {
      const { config, parentConfig, checkpoint, metadata, pendingWrites = [] } = tuple;
      const namespace = String(config.configurable?.checkpoint_ns ?? "");
      if ([...this.leftOut].some((outer) => `${namespace}|`.startsWith(`${outer}|`))) continue;
      const saved = this.graphs.graphOfAnyFormat(tuple);
      if (!saved) {
        this.leftOut.add(namespace);
        unread.add(
          `the steps of a subgraph that ${namespace.split(":")[0]} calls, which was not found and so starts again`,
        );
        continue;
      }
      const { shape, deltaKeys } = saved;
      if (checkpoint.v < 4) migrateChannels(saved.graph, checkpoint);
      const { tasks, values, defaults } = await this.graphs.open(saved, tuple, (id) =>
        id === checkpoint.id ? tuple : this.ancestor(id),
      );
      const rebuilt = Object.fromEntries(deltaKeys.flatMap((key) => (key in values ? [[key, values[key]]] : [])));
      for (const key of saved.lostKeys ?? []) unread.add(`the delta channel "${key}", whose reducer was not found`);
      if (!shapes.includes(shape)) shapes.push(shape);
      const { v, id, ts, channel_versions, versions_seen } = checkpoint;
      // PostgreSQL's saver gives `null` for an untracked value.
      const tracked = Object.entries(checkpoint.channel_values).filter(
        ([key]) => saved.graph.channels[key]?.lc_graph_name !== "UntrackedValue",
      );
      const channel_values = mapValues({ ...defaults, ...Object.fromEntries(tracked), ...rebuilt }, hashOf);
      // Old versions repeat the step's writes there.
      const { writes, ...described } = (metadata ?? {}) as JsonObject;
      const channels = restoredChannels(saved.graph.channels, shape.stateKeys, checkpoint.channel_values);
      checkpoints.push({
        namespace,
        parentId: parentConfig?.configurable?.checkpoint_id ?? undefined,
        checkpoint: { v, id, ts, channel_values, channel_versions, versions_seen },
        metadata: described,
        pendingWrites: pendingWrites.map(([task, channel, value]) => [task, channel, hashOf(value, channel)]),
        tasks,
        views: viewsOf(channels, shape.stateKeys, (value) => snapshots.take(value).hash),
        shape: shapes.indexOf(shape),
      });
      snapshots.forgetUnused();
      if (deltaKeys.length === 0) continue;
      const deltas = pendingWrites.filter(([, channel]) => deltaKeys.includes(channel));
      this.ancestors.set(id, {
        ...tuple,
        checkpoint: { ...checkpoint, channel_values: rebuilt },
        pendingWrites: deltas,
      });
    }
    return { checkpoints, shapes, unread: [...unread], blobs };
  }

  /** A reducer may add to its list in place, and another branch may start from the same one. */
  private ancestor(id: string): CheckpointTuple | undefined {
    const tuple = this.ancestors.get(id);
    if (!tuple) return undefined;
    const values = mapValues(tuple.checkpoint.channel_values, (value) => (Array.isArray(value) ? [...value] : value));
    return { ...tuple, checkpoint: { ...tuple.checkpoint, channel_values: values } };
  }

  /** The stock serialiser gives a `Send` back as a plain object. */
  private asSends(value: unknown): unknown {
    if (Array.isArray(value)) return value.map((item) => this.asSends(item));
    if (!isObject(value) || typeof value.node !== "string") return value;
    return Object.assign(new this.libraries.langgraph.Send(value.node, value.args), value);
  }
}
