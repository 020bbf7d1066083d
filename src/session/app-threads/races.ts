/** Notices an application that runs a thread while a change is applied to it. A checkpointer has no lock to take. */
import type { Thread } from "../../store/thread";
import { markOfCheckpoint, type Appendix, type CopiedCheckpoint, type SourceCopy } from "./thread-source";

/** A node that has been silent for longer is taken to have died with its process. */
const LONGEST_STEP_MS = 10 * 60_000;

/** Whether the application has written anything since `before` that does not follow from what was appended. */
export function hasRaced(before: SourceCopy, { tuples }: Appendix, after: SourceCopy): boolean {
  const marks = new Map(before.checkpoints.map((saved) => [saved.checkpoint.id, markOfCheckpoint(saved)]));
  const ours = new Set(tuples.map(({ checkpoint }) => checkpoint.id));
  return after.checkpoints.some((saved) => {
    const { id } = saved.checkpoint;
    if (marks.has(id)) return marks.get(id) !== markOfCheckpoint(saved);
    const around = saved.namespace.includes(":") ? Object.values(saved.metadata.parents ?? {}) : [];
    if ([saved.parentId, ...around].some((earlier) => ours.has(String(earlier)))) ours.add(id);
    return !ours.has(id);
  });
}

/** A node that is still at work has written nothing yet, so this is all that can be known beforehand. */
export function mayBeRunning(thread: Thread, { checkpoints, head }: SourceCopy): boolean {
  const { tasks = [], approvalAsked } = thread.lastImportOf(head.checkpoint.id) ?? {};
  const isOpen = tasks.some(({ status }) => status === "pending");
  const hasStopped = approvalAsked || tasks.some(({ status }) => status === "failed" || status === "interrupted");
  return isOpen && !hasStopped && Date.now() - Date.parse(checkpoints.at(-1)!.checkpoint.ts) < LONGEST_STEP_MS;
}

/** Before a copy is recorded: whether the source has gone on from before the update that was its newest checkpoint here. */
export function hasPassedOverUpdate(thread: Thread, { checkpoints, head }: SourceCopy): boolean {
  const update = checkpoints.findLast(
    ({ namespace, checkpoint }) => !namespace && thread.checkpoints.has(checkpoint.id),
  );
  if (update?.metadata.source !== "update") return false;
  const byId = new Map(checkpoints.map((saved) => [saved.checkpoint.id, saved]));
  let saved: CopiedCheckpoint | undefined = head;
  while (saved && saved !== update) {
    byId.delete(saved.checkpoint.id);
    saved = byId.get(saved.parentId ?? "");
  }
  return !saved;
}
