/** An application whose threads are replayed: it streams, resumes, and changes a state between calls. shop.py is its twin. */
import { HumanMessage } from "@langchain/core/messages";
import { Command, END, interrupt, MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ChatOpenAI } from "@langchain/openai";

if (!process.env.SHOP_TOKEN) throw new Error("SHOP_TOKEN is required");
const model = new ChatOpenAI({ model: "m" });

async function reply({ messages }, { configurable }) {
  const prompt = `${process.env.TONE ?? "Be kind"} to ${configurable.thread_id} in ${process.cwd()} on ${new Date().toDateString()}`;
  return { messages: [await model.invoke([["system", `${prompt} with ${process.env.SHOP_TOKEN}`], ...messages])] };
}

export const graph = new StateGraph(MessagesAnnotation)
  .addNode("reply", reply)
  .addNode("confirm", () => ({ messages: [new HumanMessage(interrupt("Send?"))] }))
  .addEdge(START, "reply")
  .addEdge("reply", "confirm")
  .addEdge("confirm", END)
  .compile({ checkpointer: new MemorySaver() });

if (process.argv[2] === "serve") {
  const config = { configurable: { thread_id: "ada", api_key: "sk-of-the-request-123456" } };
  await graph.updateState(config, { messages: [new HumanMessage("Before the record")] }, "confirm");
  await graph.invoke({ messages: [new HumanMessage("One")] }, config);
  await graph.invoke(
    new Command({ resume: "yes", update: { messages: [new HumanMessage("With the answer")] } }),
    config,
  );
  await graph.updateState(config, { messages: [new HumanMessage("Between the calls")] });
  for await (const piece of await graph.stream({ messages: ["Two"] }, { ...config, streamMode: "messages" }))
    void piece;
  await graph.updateState(config, { messages: [new HumanMessage("At the question")] }, "reply");
  await graph.invoke(new Command({ resume: "no" }), config);
}
