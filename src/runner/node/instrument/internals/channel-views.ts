/** What nodes get of a channel that saves something else, as a `Topic` does with the items that it has seen. */
import type { Hash } from "../../../../protocol/values";
import type { Channel } from "./types";

type Channels = Record<string, Channel | undefined>;
type Views = Record<string, Hash | null>;

const SAVED_AS_GIVEN = new Set(["AnyValue", "BinaryOperatorAggregate", "DeltaChannel", "EphemeralValue", "LastValue"]);

const needsView = (channel?: Channel): channel is Channel => !!channel && !SAVED_AS_GIVEN.has(channel.lc_graph_name);

export function viewsOf(channels: Channels, keys: string[], hashOf: (value: unknown) => Hash): Views {
  const views: Views = {};
  for (const key of keys) {
    const channel = channels[key];
    if (!needsView(channel)) continue;
    // An empty topic is shown, so that an edit can add to it.
    const value = channel.isAvailable() ? channel.get() : channel.lc_graph_name === "Topic" ? [] : undefined;
    views[key] = value === undefined ? null : hashOf(value);
  }
  return views;
}

/** Those of a graph's channels that need a view, as they are at a saved checkpoint. */
export function restoredChannels(declared: Channels, keys: string[], saved: Record<string, unknown>): Channels {
  const restored = Object.entries(saved).flatMap(([key, value]) => {
    const channel = declared[key] as (Channel & { fromCheckpoint(saved: unknown): Channel }) | undefined;
    return needsView(channel) && keys.includes(key) ? [[key, channel.fromCheckpoint(value)] as const] : [];
  });
  return Object.fromEntries(restored);
}

/** What these keys hold once their reducers have had the update. */
export function reduced(
  declared: Channels,
  saved: Record<string, unknown>,
  update: Record<string, unknown>,
): Record<string, unknown> {
  const entries = Object.entries(update).map(([key, value]) => {
    const channel = (declared[key] as Channel & { fromCheckpoint(saved: unknown): Channel }).fromCheckpoint(saved[key]);
    channel.update([value]);
    return [key, channel.get()];
  });
  return Object.fromEntries(entries);
}
