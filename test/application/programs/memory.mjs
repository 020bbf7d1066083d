/** Streams custom events from two depths, uses a store that only its call is given, and prints all that it got. */
import { Annotation, InMemoryStore, START, StateGraph } from "@langchain/langgraph";

const State = Annotation.Root({ likes: Annotation() });

const inner = new StateGraph(State)
  .addNode("learn", async ({ likes }, { store, writer }) => {
    for (let done = 0; done < 300; done++) writer({ done });
    await store.put(["users"], "mina", { likes });
  })
  .addEdge(START, "learn")
  .compile();

const graph = new StateGraph(State)
  .addNode("sub", inner)
  .addNode("recall", async (_state, { store, writer }) => writer((await store.get(["users"], "mina")).value))
  .addEdge(START, "sub")
  .addEdge("sub", "recall")
  .compile();

const store = new InMemoryStore();
await store.put(["users"], "mina", { likes: "tea" });
const chunks = [];
for await (const [, chunk] of await graph.stream({ likes: "coffee" }, { store, streamMode: "custom", subgraphs: true }))
  chunks.push(chunk);
console.log(chunks.length, chunks.at(-1).likes);
