/** At first each node, and each edge from the start or a router, had a channel. LangGraph.js now ignores those. */
import type { Checkpoint } from "@langchain/langgraph";
import { currentChannelName, END, START } from "../../../../protocol/names";
import type { Pregel } from "./types";

const isOldEdge = (channel: string): boolean => currentChannelName(channel) !== channel;

export function hasOldChannels({ channel_versions }: Checkpoint): boolean {
  return Object.keys(channel_versions).some(isOldEdge);
}

export function hasChannels(graph: Pregel, channels: string[]): boolean {
  return channels.every((channel) => currentChannelName(channel) in graph.channels || channel in graph.nodes);
}

/** In place, as Python's LangGraph does by itself. */
export function migrateChannels(graph: Pregel, checkpoint: Checkpoint): void {
  const { channel_values: values, channel_versions: versions, versions_seen } = checkpoint;
  const edges = [...(graph.builder?.edges ?? [])].filter(([source, target]) => source !== START && target !== END);
  for (const old of Object.keys(versions).filter((channel) => !(channel in graph.channels))) {
    if (!isOldEdge(old) && !(old in graph.nodes)) continue;
    const followers = edges.flatMap(([source, target]) => (source === old ? `branch:to:${target}` : []));
    const channels = isOldEdge(old) ? [currentChannelName(old)] : followers;
    for (const table of [versions, ...Object.values(versions_seen)]) {
      const version = table[old];
      if (version === undefined) continue;
      for (const channel of channels) if (!(table[channel]! > version)) table[channel] = version;
      delete table[old];
    }
    if (old in values) for (const channel of channels) values[channel] = null;
    delete values[old];
  }
}
