/** An agent that calls tools in a loop and remembers its thread. Try "My name is Mina.", then "What is my name?" */
import { fileURLToPath } from "node:url";
import type { AIMessage } from "@langchain/core/messages";
import { END, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { chatModel } from "./shared/model.js";
import { calculator, currentTime, searchNews } from "./shared/tools.js";

type State = typeof MessagesAnnotation.State;

const tools = [searchNews, calculator, currentTime];
const model = await chatModel(tools);

async function callModel(state: State) {
  const reply = await model.invoke(state.messages);
  return { messages: [reply] };
}

function route(state: State) {
  const last = state.messages.at(-1) as AIMessage;
  return last.tool_calls?.length ? "tools" : END;
}

// The application's own threads. The debugger keeps its threads apart and writes nothing here.
const checkpointer = SqliteSaver.fromConnString(fileURLToPath(new URL("agent.sqlite", import.meta.url)));

export const graph = new StateGraph(MessagesAnnotation)
  .addNode("model", callModel)
  .addNode("tools", new ToolNode(tools))
  .addEdge(START, "model")
  .addConditionalEdges("model", route, ["tools", END])
  .addEdge("tools", "model")
  .compile({ checkpointer })
  .withConfig({ recursionLimit: 10 });
