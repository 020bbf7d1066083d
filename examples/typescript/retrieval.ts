/** Retrieves one source at a time within a budget, and asks for approval before it calculates. */
import { END, START, StateGraph } from "@langchain/langgraph";
import { calculate, missingSources, route, ROUTES, State, stop } from "./shared/research.js";

function retrieve(state: State) {
  const found = missingSources(state).slice(0, 1);
  return { ids: [...state.ids, ...found], step: state.step + 1 };
}

export const graph = new StateGraph(State)
  .addNode("retrieve", retrieve)
  .addNode("calculate", calculate)
  .addNode("stop", stop)
  .addEdge(START, "retrieve")
  .addConditionalEdges("retrieve", route, ROUTES)
  .addEdge("calculate", END)
  .addEdge("stop", END)
  .compile({ interruptBefore: ["calculate"] });
