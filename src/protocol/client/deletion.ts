/** What `threads delete --json` prints, and how the editor and the command line word it. */
import { bytesText } from "../bytes";
import { counted } from "../counted";
import type { ThreadSummary } from "./threads";

export interface Deletion {
  /** Those that were deleted, or with `--dry-run` would be. */
  threads: ThreadSummary[];
  /** What that freed on disk, or about what it would. */
  bytes: number;
  /** Those that a debug session has kept from it. */
  inUse: ThreadSummary[];
}

/** Follows the question whether to delete. */
export function lossText({ threads, bytes }: Omit<Deletion, "inUse">): string {
  const checkpoints = threads.reduce((sum, thread) => sum + thread.checkpoints, 0);
  const named = threads.length > 1 ? threads.filter(({ name }) => name !== undefined).length : 0;
  const loss = `That removes ${counted(checkpoints, "checkpoint")} for good, on every branch, and frees about ${bytesText(bytes)}.`;
  return named > 0 ? `${loss} You gave ${named} of these threads a name.` : loss;
}

export function inUseText([first, ...others]: ThreadSummary[]): string {
  return others.length === 0
    ? `Thread ${first!.id} is in use by a debug session. Stop that session, then delete it.`
    : `Thread ${first!.id} and ${others.length} more are in use by debug sessions. Stop those, then delete them.`;
}

export function olderThan<Thread extends ThreadSummary>(threads: Thread[], ageMs: number): Thread[] {
  const limit = Date.now() - ageMs;
  return threads.filter(({ updatedAt }) => Date.parse(updatedAt) <= limit);
}
