/** The retrieval graph with a common bug, which the debugger reports in the Problems view. */
import { END, START, StateGraph } from "@langchain/langgraph";
import { calculate, missingSources, route, ROUTES, State, stop } from "./shared/research.js";

function retrieve(state: State) {
  const found = missingSources(state).slice(0, 1);
  // The bug: this changes the state in place, so no write records it.
  state.ids.push(...found);
  return { step: state.step + 1 };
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
