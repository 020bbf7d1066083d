/** Where a text came into a thread, and where it went. */
import type { SearchResult } from "../../../protocol/client/story";
import type { CheckpointRecord, Execution } from "../../../store/records";
import type { Thread } from "../../../store/thread";
import { earlierGoes } from "../story/setbacks";
import { CallSearch } from "./calls";
import { Finder } from "../../../store/finder";
import { Hits } from "./hits";
import { WriteSearch } from "./writes";

export function search(thread: Thread, text: string): SearchResult {
  if (text.trim() === "") return { matches: [], lost: [] };
  const finder = new Finder(thread.values, text);
  const [matches, lost, removed] = [new Hits(finder), new Hits(finder), new Hits(finder)];
  const writes = new WriteSearch(thread, new Finder(thread.values, text, true), finder, matches, lost, removed);
  const calls = new CallSearch(thread, finder, matches);
  const records = [...thread.checkpoints.values()];
  const outcomes = outcomesOf(thread, records);
  for (const record of records) {
    writes.visit(record);
    const stateHasIt = writes.holder(record) !== undefined;
    const via = record.via === undefined ? undefined : thread.execution(record.via);
    if (via) {
      const hadIt = stateHasIt || writes.holder(thread.checkpoint(via.checkpointId)) !== undefined;
      for (const go of [via, ...earlierGoes(thread, via)]) calls.visit(go, record, hadIt);
    }
    for (const go of thread.executionsOf(record.id)) {
      // An edit's first go is a copy of its parent's.
      const isCopy = record.seedId !== undefined && go.id === record.id;
      if (!isCopy && !outcomes.has(go)) calls.visit(go, record, stateHasIt);
    }
  }
  const ids = [...thread.checkpoints.keys()];
  const removals = removed.inOrderOf(ids);
  return { matches: matches.inOrderOf(ids), lost: lost.inOrderOf(ids), ...(removals[0] && { removed: removals }) };
}

/** The goes that a later checkpoint's row tells of: the one that made it, and those that failed or asked before. */
function outcomesOf(thread: Thread, records: CheckpointRecord[]): Set<Execution> {
  const vias = records.flatMap(({ via }) => (via === undefined ? [] : thread.execution(via)));
  return new Set(vias.flatMap((via) => [via, ...earlierGoes(thread, via)]));
}
