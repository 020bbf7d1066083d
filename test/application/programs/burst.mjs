/** Reports far more than a pipe holds, and ends at once. */
import { randomBytes } from "node:crypto";
import { Annotation, START, StateGraph } from "@langchain/langgraph";

const graph = new StateGraph(Annotation.Root({ text: Annotation() }))
  .addNode("write", () => ({ text: randomBytes(50_000).toString("hex") }))
  .addEdge(START, "write")
  .compile();

for (let call = 0; call < 40; call++) await graph.invoke({ text: "" });
console.log("done");
process.exit();
