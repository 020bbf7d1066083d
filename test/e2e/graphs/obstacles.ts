/** A graph that meets every kind of stop in turn: a subgraph, `Send`s, questions, an error and the recursion limit. */
import { Annotation, interrupt, Send, START, StateGraph } from "@langchain/langgraph";

const State = Annotation.Root({
  log: Annotation<string[]>({ reducer: (a, b) => a.concat(b), default: () => [] }),
  fixed: Annotation<boolean>,
});
const logs = (entry: string) => () => ({ log: [entry] });

const research = () =>
  new StateGraph(State)
    .addNode("search", logs("search"))
    .addNode("read", logs("read"))
    .addEdge(START, "search")
    .addEdge("search", "read")
    .compile();

const review = {
  actionRequests: [{ name: "pay", args: { amount: 5 } }],
  reviewConfigs: [{ actionName: "pay", allowedDecisions: ["approve", "edit", "reject"] }],
};

export const graph = new StateGraph(State)
  .addNode("research", research())
  .addNode("work", ({ n }: { n: number }) => ({ log: [`work ${n}`] }))
  .addNode("ask", () => ({ log: [`told ${interrupt("Which city?")}`] }))
  .addNode("pay", () => ({ log: [`paid ${interrupt(review).decisions[0].editedAction.args.amount}`] }))
  .addNode("check", ({ fixed }) => {
    if (!fixed) throw new Error("Not fixed yet");
    return {};
  })
  .addNode("again", () => ({}))
  .addEdge(START, "research")
  .addConditionalEdges("research", () => [1, 2].map((n) => new Send("work", { n })), ["work"])
  .addEdge("work", "ask")
  .addEdge("work", "pay")
  .addEdge(["ask", "pay"], "check")
  .addEdge("check", "again")
  .addConditionalEdges("again", () => "again")
  .compile()
  .withConfig({ recursionLimit: 8 });
