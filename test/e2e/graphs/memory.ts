/** A node that reports its progress until a file appears, and one that remembers. */
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Annotation, type LangGraphRunnableConfig, START, StateGraph } from "@langchain/langgraph";

const State = Annotation.Root({ drink: Annotation<string>, visits: Annotation<number> });

export const graph = new StateGraph(State)
  .addNode("download", async (_state, { writer }: LangGraphRunnableConfig) => {
    for (let page = 1; page <= 500; page++) writer!({ page, of: 500 });
    while (!existsSync(new URL("downloaded", import.meta.url))) await sleep(20);
    return {};
  })
  .addNode("remember", async ({ drink }, { store }: LangGraphRunnableConfig) => {
    await store!.search(["users"], { query: "drinks" });
    const visits = ((await store!.get(["users"], "mina"))?.value.visits ?? 0) + 1;
    await store!.put(["users"], "mina", { drink, visits });
    return { visits };
  })
  .addEdge(START, "download")
  .addEdge("download", "remember")
  .compile();
