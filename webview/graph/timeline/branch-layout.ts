/** Orders a thread's checkpoints as a tree of rows, with the lines that join them. */
import type { HistoryEntry } from "../../../src/protocol/client/views";

export interface TimelineRow {
  entry: HistoryEntry;
  /** The column of its dot. */
  lane: number;
  /** How it hangs from its parent: straight down, or by an elbow from the lane on its left. */
  link: "none" | "straight" | "fork";
  /** The lanes whose lines pass this row on their way to a later one. */
  rails: number[];
  hasChildren: boolean;
}

/** A subgraph's first checkpoint hangs from the checkpoint whose step ran it. */
function parentOf(entry: HistoryEntry): string | undefined {
  return entry.parentId ?? entry.outerId;
}

/**
 * `entries` are oldest first. Each branch stays in one piece: a checkpoint's newest child continues its line, and
 * older branches and subgraphs are indented in between.
 */
export function layOutBranches(entries: HistoryEntry[]): TimelineRow[] {
  const children = new Map<string | undefined, HistoryEntry[]>(entries.map((entry) => [entry.id, []]));
  const roots: HistoryEntry[] = [];
  for (const entry of entries) (children.get(parentOf(entry)) ?? roots).push(entry);

  const rows: TimelineRow[] = [];
  // A stack, since a thread can be deeper than the call stack.
  const stack = roots.reverse().map((entry): Omit<TimelineRow, "hasChildren"> => {
    return { entry, lane: 0, link: "none", rails: [] };
  });
  for (let row = stack.pop(); row; row = stack.pop()) {
    const { entry, lane, rails } = row;
    const below = children.get(entry.id)!.reverse();
    rows.push({ entry, lane, link: row.link, rails, hasChildren: below.length > 0 });
    below.forEach((child, age) => {
      if (age === 0 && child.namespace === entry.namespace) stack.push({ entry: child, lane, link: "straight", rails });
      else stack.push({ entry: child, lane: lane + 1, link: "fork", rails: age === 0 ? rails : [...rails, lane] });
    });
  }
  return rows;
}

/** The ids of a checkpoint and all that led to it. */
export function ancestry(rows: TimelineRow[], id: string | undefined): Set<string> {
  const ids = new Set<string>();
  let wanted = id;
  for (let index = rows.length - 1; index >= 0; index--) {
    const { entry } = rows[index]!;
    if (entry.id !== wanted) continue;
    ids.add(entry.id);
    wanted = parentOf(entry);
  }
  return ids;
}
