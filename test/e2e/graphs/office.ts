/** A prebuilt agent whose tools call a server. */
import { ChatOpenAI } from "@langchain/openai";
import { createAgent, tool } from "langchain";
import { z } from "zod";

const ask = async (path: string) => (await fetch(`${process.env.OFFICE_URL}/${path}`)).text();

const mail = tool(({ to }) => ask(`mail/${to}`), {
  name: "send_mail",
  description: "Sends a mail.",
  schema: z.object({ to: z.string(), subject: z.string() }),
});
const weather = tool(({ city }) => ask(`weather/${city}`), {
  name: "weather",
  description: "Tells the weather.",
  schema: z.object({ city: z.string() }),
});

export const agent = createAgent({
  model: new ChatOpenAI({ model: "office-model", maxRetries: 0 }),
  tools: [mail, weather],
  systemPrompt: "You run the office.",
});
