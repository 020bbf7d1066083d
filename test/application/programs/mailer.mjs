// A script that streams a graph whose node asks a model and calls a tool, three times.
import { tool } from "@langchain/core/tools";
import { FakeListChatModel } from "@langchain/core/utils/testing";
import { Annotation, START, StateGraph } from "@langchain/langgraph";
import { z } from "zod";

const model = new FakeListChatModel({ responses: ["bob"] });
const mail = tool(({ to }) => (console.log(`mail ${to}`), "sent"), {
  name: "mail",
  schema: z.object({ to: z.string() }),
});

async function write({ text }) {
  const { content } = await model.invoke(text);
  const result = await mail.invoke({ to: content }).catch(() => console.log("fallback"));
  return { text: `${text} ${result}` };
}

const graph = new StateGraph(Annotation.Root({ text: Annotation() }))
  .addNode("write", write)
  .addEdge(START, "write")
  .compile();

for (const text of ["One", "Two", "Three"]) {
  let last;
  for await (last of await graph.stream({ text }, { streamMode: ["messages", "values"] }));
  console.log(last[1].text);
}
