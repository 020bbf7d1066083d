/** Where an application keeps its threads, and a thread as it was read from there. */
import type { SourceThread } from "../../protocol/client/app-threads";
import type { GraphShape } from "../../protocol/graph";
import type { RunnerParams, RunnerResult, SourceCheckpoint } from "../../protocol/runner/methods";
import type { Blobs } from "../../protocol/values";
import { hashOf } from "../../values/blobs";

export type Appendix = Omit<RunnerParams<"writeSource">, "asRows">;

export interface Source {
  /** `graph`, or the file's absolute path. */
  readonly name: string;
  /** Newest first, under their stored ids. */
  list(): Promise<{ threads: SourceThread[]; isPartial: boolean }>;
  read(storedId: string): Promise<RunnerResult<"readSource">[]>;
  /** False if the thread has moved on since `read`. */
  append(appendix: Appendix): Promise<boolean>;
}

export type CopiedCheckpoint = Omit<SourceCheckpoint, "shape"> & { shape: GraphShape };

export interface SourceCopy {
  storedId: string;
  /** Oldest first. */
  checkpoints: CopiedCheckpoint[];
  /** The root graph's newest. */
  head: CopiedCheckpoint;
  blobs: Blobs;
  unread: string[];
  /** It has only what follows a checkpoint that was imported before. */
  isSequel?: boolean;
  /** It changes when the application writes to the thread. */
  mark: string;
}

/** JavaScript's `SqliteSaver` stores the number 11 as "11.0". */
const STORED_NUMBER = /^(-?\d+)\.0$/;

export async function listThreads(source: Source): ReturnType<Source["list"]> {
  const { threads, isPartial } = await source.list();
  const stored = new Set(threads.map(({ id }) => id));
  const asGiven = (id: string): string => {
    const number = STORED_NUMBER.exec(id)?.[1];
    return number === undefined || stored.has(number) ? id : number;
  };
  return { threads: threads.map((thread) => ({ ...thread, id: asGiven(thread.id) })), isPartial };
}

export async function copyThread(source: Source, id: string): Promise<SourceCopy | undefined> {
  for (const storedId of STORED_NUMBER.test(`${id}.0`) ? [id, `${id}.0`] : [id]) {
    const batches = await source.read(storedId);
    const checkpoints = batches.flatMap(({ checkpoints, shapes }) =>
      checkpoints.map((each) => ({ ...each, shape: shapes[each.shape]! })),
    );
    const head = checkpoints.findLast(({ namespace }) => namespace === "");
    if (!head) continue;
    const blobs = Object.fromEntries(batches.flatMap((batch) => Object.entries(batch.blobs)));
    const unread = [...new Set(batches.flatMap((batch) => batch.unread))];
    return { storedId, checkpoints, head, blobs, unread, mark: markOf(checkpoints.map(markOfCheckpoint)) };
  }
  return undefined;
}

export function markOf(parts: unknown[]): string {
  return hashOf(JSON.stringify(parts));
}

/** A checkpoint never changes, but gains writes. Only these three are ever replaced. */
export function markOfCheckpoint({ checkpoint, pendingWrites }: CopiedCheckpoint): string {
  const isReplaceable = (channel: string): boolean => ["__interrupt__", "__resume__", "__error__"].includes(channel);
  const writes = pendingWrites.map(([task, channel, hash]) => `${task} ${channel} ${isReplaceable(channel) && hash}`);
  return markOf([checkpoint.id, writes.sort()]);
}
