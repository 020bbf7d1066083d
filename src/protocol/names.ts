/** Fixed names. They stand apart from the schemas, so that the extension and the webviews need not load zod. */
export const DEBUG_TYPE = "langgraph";
export const DEFAULT_STORAGE = ".langgraph-debugger";
export const STORE_FILE = "store.sqlite";
export const START = "__start__";
export const END = "__end__";
/** The channel with what an entrypoint saves for its next call. */
export const PREVIOUS = "__previous__";

/** Starts the ids that are made up for messages that have none, or share one. */
export const MADE_UP_ID = "unnamed-";

/** As a source, the graph's own checkpointer. Any other source is a checkpoints SQLite file. */
export const GRAPH_SOURCE = "graph";
/** Stands for a credential in a turn's settings. Sent back at the same place, it means that credential. */
export const HIDDEN = "[hidden]";

/** The path of a node in the graph at `graphPath`, which is "" for the root. */
export function pathIn(graphPath: string | undefined, name: string): string {
  return graphPath ? `${graphPath}/${name}` : name;
}

/** After a checkpoint's id, it names the unfinished step that begins there. */
export const NEXT_STEP = "+1";

/** In the first checkpoint formats, each edge from the start or from a router had a channel of its own. */
export function currentChannelName(channel: string): string {
  return channel.replace(/^(?:start|__start__|branch:[^:]+:[^:]+):([^:]+)$/, "branch:to:$1");
}
