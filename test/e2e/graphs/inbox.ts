/** Requests in Agent Inbox's shape, and then a reply whose call is malformed. */
import { AIMessage } from "@langchain/core/messages";
import { tool } from "@langchain/core/tools";
import { interrupt, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { z } from "zod";

const config = { allow_accept: true, allow_edit: true, allow_respond: true, allow_ignore: true };
const requests = ["Ana", "Bo", "Cy"].map((to) => ({
  action_request: { action: "mail", args: { to, cc: "desk", urgent: false, body: "Dear customer, ".repeat(40) } },
  config,
  description: `Send **${to}** this mail?`,
}));

const pay = tool(({ amount }) => `Paid ${amount}`, { name: "pay", schema: z.object({ amount: z.number() }) });
const malformed = { id: "call_1", name: "pay", args: '{"amount": 5', error: "Unexpected end of JSON input" };

export const graph = new StateGraph(MessagesAnnotation)
  .addNode("review", () => {
    const responses: { type: string }[] = interrupt(requests);
    return { messages: [new AIMessage(responses.map(({ type }) => type).join(" "))] };
  })
  .addNode("model", () => ({ messages: [new AIMessage({ content: "", invalid_tool_calls: [malformed] })] }))
  .addNode("tools", new ToolNode([pay]))
  .addEdge(START, "review")
  .addEdge("review", "model")
  .addConditionalEdges("model", toolsCondition, ["tools", "__end__"])
  .compile();
