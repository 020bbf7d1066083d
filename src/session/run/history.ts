/** The thread's rows as a plain checkpointer would have them. */
import type { HostParams, WireTuple } from "../../protocol/runner/host-methods";
import { matches } from "../../store/checkpoints";
import type { Thread } from "../../store/thread";
import { unedited, type Level } from "../position";

type Query = Pick<HostParams<"listCheckpoints">, "before" | "limit" | "filter"> & { threadId: string };

/** Under the id by which LangGraph knows the checkpoint. */
export async function rowAt(thread: Thread, { checkpoint, execution }: Level): Promise<WireTuple> {
  const row = (await thread.store.checkpoints.read(
    thread.address(checkpoint.namespace, execution?.id ?? checkpoint.id),
  ))!;
  const { id, parentId } = unedited(thread, checkpoint);
  return {
    ...row,
    parentId: parentId === null ? undefined : unedited(thread, thread.checkpoint(parentId)).id,
    checkpoint: { ...row.checkpoint, id },
    pendingWrites: execution ? row.pendingWrites : [],
  };
}

export async function historyRows(thread: Thread, levels: Level[], query: Query): Promise<WireTuple[]> {
  const { threadId, before, limit = Infinity, filter = {} } = query;
  const rows: WireTuple[] = [];
  for (const level of levels) {
    if (rows.length >= limit) break;
    if (before !== undefined && unedited(thread, level.checkpoint).id >= before) continue;
    const row = await rowAt(thread, level);
    if (matches(row, filter)) rows.push({ ...row, threadId });
  }
  return rows;
}
