/** A graph's own store may end with its process. The user is told when a load has cost them what was written to it. */
import type { GraphDescription } from "../../protocol/graph";
import type { Report } from "../../protocol/runner/host-methods";

/** Each load has a description of its own. */
const written = new WeakSet<GraphDescription>();

export function noteWrite(load: GraphDescription): void {
  if (load.isStoreInMemory) written.add(load);
}

export function noteWritesIn({ events }: Report, load: GraphDescription): void {
  const isWriting = (event: Report["events"][number]): boolean =>
    event.kind === "storeOperation" && (event.operation === "put" || event.operation === "delete");
  if (load.isStoreInMemory && events.some(isWriting)) noteWrite(load);
}

export function lossAfter(load: GraphDescription | undefined): string[] {
  if (!load || !written.has(load)) return [];
  return [
    "The graph's own long-term store is in memory, so loading the code again has dropped what was written to it. To keep items across loads, compile the graph without a store, or with one in a database.",
  ];
}
