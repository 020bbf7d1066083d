/** A help desk of several agents, with its own checkpointer. The test's server plays the model. */
import { tool } from "@langchain/core/tools";
import { Command, getStore, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import { ChatOpenAI } from "@langchain/openai";
import { createAgent } from "langchain";
import { z } from "zod";

const model = new ChatOpenAI({ model: "desk-1", configuration: { baseURL: process.env.DESK_MODEL_URL } });

const refund = tool(
  async ({ order, amount }) => {
    await getStore()?.put(["refunds"], order, { amount });
    return `Refunded ${amount} on ${order}`;
  },
  { name: "refund", description: "Refunds an order.", schema: z.object({ order: z.string(), amount: z.number() }) },
);

const billing = createAgent({ model, tools: [refund], name: "billing", systemPrompt: "You handle billing." });
const tech = createAgent({ model, tools: [], name: "tech", systemPrompt: "You handle faults." });

export const desk = new StateGraph(MessagesAnnotation, z.object({ plan: z.string().default("free") }))
  .addNode(
    "triage",
    async ({ messages }, { context }) => {
      const { text } = await model.invoke([["system", `Pick a team. Plan: ${context?.plan}.`], ...messages]);
      return new Command({ goto: text });
    },
    { ends: ["billing", "tech"] },
  )
  .addNode("billing", billing.graph)
  .addNode("tech", tech.graph)
  .addEdge(START, "triage")
  .compile({ checkpointer: SqliteSaver.fromConnString("desk.sqlite") });
