/**
 * The first child of a checkpoint stays on its branch, and each later one begins another. A subgraph's checkpoints are
 * on the branch of the step that runs it. `checkpoints` are oldest first.
 */
import type { HistoryEntry } from "../../protocol/client/history";
export function branchNumbers(checkpoints: HistoryEntry[]): Map<string, number> {
  const numbers = new Map<string, number>();
  const continued = new Set<string>();
  /** By checkpoint, the branch on which the subgraphs of its pending step have run. */
  const begun = new Map<string, number>();
  let count = 1;
  for (const { id, parentId, outerId, source } of checkpoints) {
    const isCall = outerId !== undefined && (source === "input" || parentId === null);
    const from = (isCall ? outerId : parentId) ?? "";
    const number = begun.get(from) ?? (continued.has(from) ? ++count : (numbers.get(from) ?? 1));
    numbers.set(id, number);
    if (outerId !== undefined) begun.set(outerId, number);
    if (isCall) continue;
    continued.add(from);
    begun.delete(from);
  }
  return numbers;
}
