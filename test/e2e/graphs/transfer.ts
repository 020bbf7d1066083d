/** A question that quotes the state, and a node that needs a credential of its turn. */
import { Annotation, interrupt, START, StateGraph } from "@langchain/langgraph";

const State = Annotation.Root({ amount: Annotation<number>, result: Annotation<string> });

export const graph = new StateGraph(State)
  .addNode("confirm", ({ amount }) => ({ result: interrupt(`Send ${amount}?`) }))
  .addNode("send", ({ result }, { configurable }) => ({ result: `${result}, key of ${configurable?.api_key.length}` }))
  .addEdge(START, "confirm")
  .addEdge("confirm", "send")
  .compile();
