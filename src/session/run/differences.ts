/** What the user is told, once in a run, when something takes effect that a plain run lacks. */
import type { EventOf } from "../../protocol/runner/events";

export const DIFFERENCES: Record<EventOf<"difference">["what"], string> = {
  streaming:
    'Replies are streamed, so the provider is asked to stream, unlike in a plain run. A reply\'s usage and metadata may differ. To send plain requests, turn off "Stream replies" (streamTokens).',
  suppliedStore:
    "The graph uses a long-term store that the debugger supplies. Called by itself it has none: compile it with a store, or list it in langgraph.json if LangGraph's server runs it.",
  suppliedCheckpointer:
    "A subgraph keeps its own history, which works here because the debugger supplies a checkpointer. Called by itself the graph has none: compile it with a checkpointer, or list it in langgraph.json if LangGraph's server runs it.",
};
