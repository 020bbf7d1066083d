/** What nodes get of a channel that saves something else, as a `Topic` does with the items that it has seen. */
import type { Hash } from "../../../../protocol/values";
import type { WatchedLoop } from "./watched-loop";

const SAVED_AS_GIVEN = new Set(["AnyValue", "BinaryOperatorAggregate", "DeltaChannel", "EphemeralValue", "LastValue"]);

export function viewsOf({ run, loop, shape }: WatchedLoop): Record<string, Hash | null> {
  const views: Record<string, Hash | null> = {};
  for (const key of shape.stateKeys) {
    const channel = loop.channels[key];
    if (!channel || SAVED_AS_GIVEN.has(channel.lc_graph_name)) continue;
    // An empty topic is shown, so that an edit can add to it.
    const value = channel.isAvailable() ? channel.get() : channel.lc_graph_name === "Topic" ? [] : undefined;
    views[key] = value === undefined ? null : run.link.hash(value);
  }
  return views;
}
