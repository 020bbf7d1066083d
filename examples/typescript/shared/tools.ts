/** The agent's tools. None of them uses the network. */
import { tool } from "@langchain/core/tools";
import { z } from "zod";

/** Invented for this example. */
const NEWS = [
  { topic: "ai", headline: "A small language model learns to say that it does not know" },
  { topic: "ai", headline: "An AI agent asks for approval before it books a flight" },
  { topic: "weather", headline: "Snow is expected in Seoul this weekend" },
  { topic: "space", headline: "A student satellite sends its first picture" },
];

export const searchNews = tool(
  ({ query }) => {
    const words = query.toLowerCase().split(/[^a-z]+/);
    const onTopic = NEWS.filter(({ topic }) => words.includes(topic));
    return (onTopic.length > 0 ? onTopic : NEWS).map(({ headline }) => `${headline}.`).join(" ");
  },
  {
    name: "search_news",
    description: "Searches today's sample news. The topics are AI, weather and space.",
    schema: z.object({ query: z.string() }),
  },
);

export const calculator = tool(
  ({ a, operator, b }) => {
    if (operator === "/" && b === 0) throw new Error("Cannot divide by zero.");
    return String({ "+": a + b, "-": a - b, "*": a * b, "/": a / b }[operator]);
  },
  {
    name: "calculator",
    description: "Adds, subtracts, multiplies or divides two numbers.",
    schema: z.object({ a: z.number(), operator: z.enum(["+", "-", "*", "/"]), b: z.number() }),
  },
);

export const currentTime = tool(() => new Date().toISOString(), {
  name: "current_time",
  description: "Gives the current date and time in UTC.",
  schema: z.object({}),
});
