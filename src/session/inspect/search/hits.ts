/** Gathers a search's hits: one for each node of each step. */
import type { SearchHit } from "../../../protocol/client/story";
import { START } from "../../../protocol/names";
import type { CheckpointRecord, PendingTask } from "../../../store/records";
import { pathOf } from "../../shapes";
import type { Finder } from "../../../store/finder";

export interface Sighting {
  /** All of the text that has it. */
  text: string;
  place: string;
}

export function nodeAt({ graphPath }: CheckpointRecord, task: PendingTask | undefined): SearchHit["node"] {
  return task === undefined || task.name === START ? null : pathOf(graphPath, task.name);
}

export class Hits {
  private readonly byCheckpoint = new Map<string, Map<SearchHit["node"], SearchHit>>();

  constructor(private readonly finder: Finder) {}

  /** The first sighting stands. */
  add(checkpointId: string, node: SearchHit["node"], { text, place }: Sighting): void {
    const hits = this.byCheckpoint.get(checkpointId) ?? new Map<SearchHit["node"], SearchHit>();
    this.byCheckpoint.set(checkpointId, hits);
    if (!hits.has(node)) hits.set(node, { checkpointId, node, preview: this.finder.preview(text), place });
  }

  inOrderOf(checkpointIds: Iterable<string>): SearchHit[] {
    return [...checkpointIds].flatMap((id) => [...(this.byCheckpoint.get(id)?.values() ?? [])]);
  }
}
