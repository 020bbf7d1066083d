/** One node that asks a model, which may answer with a tool call. Try "Hello!" and "Multiply 2 and 3". */
import { tool } from "@langchain/core/tools";
import { END, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { z } from "zod";
import { chatModel } from "./shared/model.js";

const multiply = tool(({ a, b }) => a * b, {
  name: "multiply",
  description: "Multiplies a and b.",
  schema: z.object({ a: z.number(), b: z.number() }),
});

const model = await chatModel([multiply]);

async function toolCallingLlm(state: typeof MessagesAnnotation.State) {
  const reply = await model.invoke(state.messages);
  return { messages: [reply] };
}

export const graph = new StateGraph(MessagesAnnotation)
  .addNode("tool_calling_llm", toolCallingLlm)
  .addEdge(START, "tool_calling_llm")
  .addEdge("tool_calling_llm", END)
  .compile();
