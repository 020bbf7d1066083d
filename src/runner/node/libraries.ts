/** The parts of the user's own LangGraph and LangChain that the runner builds on. */
import type { LoadedGraph } from "./loading/load";

export interface Libraries {
  langgraph: typeof import("@langchain/langgraph");
  messages: typeof import("@langchain/core/messages");
  documents: typeof import("@langchain/core/documents");
  callbacks: typeof import("@langchain/core/callbacks/base");
}

export async function librariesOf(loaded: Pick<LoadedGraph, "langgraph" | "importCore">): Promise<Libraries> {
  return {
    langgraph: loaded.langgraph,
    messages: await loaded.importCore("messages"),
    documents: await loaded.importCore("documents"),
    callbacks: await loaded.importCore("callbacks/base"),
  };
}
