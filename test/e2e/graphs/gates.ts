/** Four approvals in a row, the first chosen by a router. */
import { Annotation, END, START, StateGraph } from "@langchain/langgraph";

const State = Annotation.Root({ budget: Annotation<number>, note: Annotation<string> });

export const graph = new StateGraph(State)
  .addNode("plan", () => ({}))
  .addNode("first", () => ({}))
  .addNode("second", () => ({}))
  .addNode("third", () => ({}))
  .addNode("fourth", () => ({}))
  .addEdge(START, "plan")
  .addConditionalEdges("plan", ({ budget }) => (budget > 1 ? "first" : END), ["first", END])
  .addEdge("first", "second")
  .addEdge("second", "third")
  .addEdge("third", "fourth")
  .compile({ interruptBefore: ["first", "second", "third", "fourth"] });
