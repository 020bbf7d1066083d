/** The long-term store that a graph sees: its own, or else one that the debugger supplies and keeps. */
import type { ResponseBodies } from "../protocol/client/requests";
import type { GraphDescription } from "../protocol/graph";
import type { StoreItem } from "../protocol/runner/events";
import type { Thread } from "../store/thread";
import type { Target } from "./targets/target";

/** Nothing for a graph with a store of its own. */
export function storeItemsFor(thread: Thread, { hasStore }: GraphDescription): StoreItem[] | undefined {
  return hasStore ? undefined : thread.store.graphData.storeItems(thread.graph);
}

export async function listStore(thread: Thread, target: Target): Promise<ResponseBodies["langgraph/store"]> {
  const items = storeItemsFor(thread, target.description);
  if (items) return { supplied: true, items };
  return { supplied: false, ...(await (await target.runner()).request("listStore", {})) };
}
