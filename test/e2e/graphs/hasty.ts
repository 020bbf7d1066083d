/** A reply in blocks, and a remark that gets in between its call and the result. */
import { AIMessage, HumanMessage, ToolMessage } from "@langchain/core/messages";
import { MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";

export const graph = new StateGraph(MessagesAnnotation)
  .addNode("agent", () => ({
    messages: [
      new AIMessage({
        content: [
          { type: "text", text: "Looking" },
          { type: "tool_use", id: "a", name: "look", input: {} },
        ],
        tool_calls: [{ id: "a", name: "look", args: {} }],
      }),
      new HumanMessage("Hurry"),
      new ToolMessage({ tool_call_id: "a", content: "Found" }),
    ],
  }))
  .addEdge(START, "agent")
  .compile();
