/** A streaming service whose graph is built inside it. Its discount is wrong. */
import { createServer } from "node:http";
import { Annotation, START, StateGraph } from "@langchain/langgraph";

function createShop(prices) {
  const graph = new StateGraph(Annotation.Root({ item: Annotation(), total: Annotation(), reply: Annotation() }))
    .addNode("price", ({ item }) => ({ total: prices[item] }))
    .addNode("discount", ({ total }) => {
      const percent = 10;
      return { total: total - percent };
    })
    .addNode("answer", ({ item, total }) => ({ reply: `The ${item} costs ${total}.` }))
    .addEdge(START, "price")
    .addEdge("price", "discount")
    .addEdge("discount", "answer")
    .compile();

  return createServer(async (request, response) => {
    const item = request.url.slice(1);
    for await (const update of await graph.stream({ item }, { configurable: { thread_id: `ask-${item}` } }))
      response.write(update.answer?.reply ?? "");
    response.end();
  });
}

const server = createShop({ lamp: 50, desk: 200, sofa: 900 });
server.listen(0, "127.0.0.1", () => console.log(`Listening on http://127.0.0.1:${server.address().port}`));
