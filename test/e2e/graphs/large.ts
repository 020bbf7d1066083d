/** A hundred nodes. The first writes a thousand messages, the last of them a tool result of 10 MB. */
import { AIMessage, HumanMessage, ToolMessage } from "@langchain/core/messages";
import { MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";

function flood() {
  const chat = Array.from({ length: 997 }, (_, index) => new HumanMessage(`Line ${index + 2}`));
  const call = new AIMessage({ content: "", tool_calls: [{ id: "1", name: "dump", args: {} }] });
  return { messages: [...chat, call, new ToolMessage({ tool_call_id: "1", content: "data ".repeat(2_000_000) })] };
}

export const graph = new StateGraph(MessagesAnnotation)
  .addSequence(Array.from({ length: 100 }, (_, index) => [`node${index}`, index === 0 ? flood : () => ({})]))
  .addEdge(START, "node0")
  .compile()
  .withConfig({ recursionLimit: 200 });
