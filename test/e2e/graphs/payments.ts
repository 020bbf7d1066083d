/** An agent whose three payments need approval. The test's server plays the model. */
import { tool } from "@langchain/core/tools";
import { ChatOpenAI } from "@langchain/openai";
import { createAgent, humanInTheLoopMiddleware } from "langchain";
import { z } from "zod";

const pay = tool(({ to, amount }) => `Paid ${amount} to ${to}`, {
  name: "pay",
  description: "Pays someone.",
  schema: z.object({ to: z.string(), amount: z.number() }),
});

export const graph = createAgent({
  model: new ChatOpenAI({ model: "pay-1", configuration: { baseURL: process.env.PAY_MODEL_URL } }),
  tools: [pay],
  middleware: [humanInTheLoopMiddleware({ interruptOn: { pay: true } })],
});
