/** The parts of the user's own LangGraph and LangChain that the runner builds on. */
import type { LoadedGraph } from "./load";

export interface Libraries {
  langgraph: typeof import("@langchain/langgraph");
  messages: typeof import("@langchain/core/messages");
  documents: typeof import("@langchain/core/documents");
  prompts: typeof import("@langchain/core/prompt_values");
  callbacks: typeof import("@langchain/core/callbacks/base");
  /** Only a run needs these, so a launch does not wait for them. */
  models(): Promise<ModelLibraries>;
}

export interface ModelLibraries {
  chat: typeof import("@langchain/core/language_models/chat_models");
  outputs: typeof import("@langchain/core/outputs");
  schemas: typeof import("@langchain/core/utils/json_schema");
  tools: typeof import("@langchain/core/tools");
}

export async function librariesOf(loaded: Pick<LoadedGraph, "langgraph" | "importCore">): Promise<Libraries> {
  let models: ModelLibraries | undefined;
  return {
    langgraph: loaded.langgraph,
    messages: await loaded.importCore("messages"),
    documents: await loaded.importCore("documents"),
    prompts: await loaded.importCore("prompt_values"),
    callbacks: await loaded.importCore("callbacks/base"),
    models: async () =>
      (models ??= {
        chat: await loaded.importCore("language_models/chat_models"),
        outputs: await loaded.importCore("outputs"),
        schemas: await loaded.importCore("utils/json_schema"),
        tools: await loaded.importCore("tools"),
      }),
  };
}
