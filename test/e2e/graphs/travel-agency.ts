/**
 * A supervisor with prebuilt agents, parallel subgraphs, a retry and two bugs: `compress` drops what it was told about
 * the ferry, and `insure` swallows its tool's error. The test's server plays the model.
 */
import { tool } from "@langchain/core/tools";
import { Annotation, Command, END, MessagesAnnotation, Send, START, StateGraph } from "@langchain/langgraph";
import { ChatOpenAI } from "@langchain/openai";
import { createAgent, createMiddleware } from "langchain";
import { z } from "zod";

const model = new ChatOpenAI({ model: "travel-1", configuration: { baseURL: process.env.TRAVEL_MODEL_URL } });
const CITIES = ["Lisbon", "Porto", "Faro"];

const search = tool(
  ({ query }) => (query === "Faro transport" ? "The ferry does not run on Mondays." : `Three guides cover ${query}.`),
  { name: "search", description: "Searches travel guides.", schema: z.object({ query: z.string() }) },
);
const reserve = tool(({ night }) => `Night ${night} is reserved for 80 EUR.`, {
  name: "reserve",
  description: "Reserves a room.",
  schema: z.object({ night: z.number() }),
});
const quote = tool(
  () => {
    throw new Error("The insurer answered 503");
  },
  { name: "quote", description: "Quotes an insurance.", schema: z.object({ days: z.number() }) },
);

const audit = createMiddleware({ name: "ComplianceAuditMiddleware", beforeModel: () => {}, afterModel: () => {} });
const scout = createAgent({ model, tools: [search], name: "scout", systemPrompt: "You scout.", middleware: [audit] });
const booking = createAgent({
  model,
  tools: [reserve],
  name: "booking",
  systemPrompt: "You book.",
  middleware: [audit],
});

const Research = Annotation.Root({ ...MessagesAnnotation.spec, notes: Annotation<string> });
const research = new StateGraph(Research, { input: Annotation.Root({ notes: Annotation<string> }) })
  .addNode("scout", scout.graph)
  .addNode("compress", ({ messages }) => {
    const reports = messages.filter((message) => message.text.startsWith("Report"));
    return { notes: reports.map(({ text }) => text.split(". ")[0]).join(". ") };
  })
  .addConditionalEdges(
    START,
    () => CITIES.map((city) => new Send("scout", { messages: [{ role: "user", content: city }] })),
    ["scout"],
  )
  .addEdge("scout", "compress")
  .compile();

const Trip = Annotation.Root({
  ...MessagesAnnotation.spec,
  notes: Annotation<string>,
  rate: Annotation<number>,
  insured: Annotation<boolean>,
});
let rateRequests = 0;

export const agency = new StateGraph(Trip, { input: MessagesAnnotation })
  .addNode(
    "supervisor",
    async ({ notes, rate, messages }) => {
      const done = JSON.stringify({ notes, rate, last: messages.at(-1)?.text });
      const { text } = await model.invoke([
        ["system", "You supervise."],
        ["user", done],
      ]);
      return new Command({ goto: text });
    },
    { ends: ["research", "rates", "booking", "insure"] },
  )
  .addNode("research", async () => ({ notes: (await research.invoke({})).notes }), { subgraphs: [research] })
  .addNode(
    "rates",
    () => {
      if (++rateRequests < 3) throw new Error(`The bank timed out after ${rateRequests} s`);
      return { rate: 1.08 };
    },
    { retryPolicy: { maxAttempts: 3, initialInterval: 1, jitter: false, logWarning: false } },
  )
  .addNode("booking", booking.graph)
  .addNode("insure", async () => ({ insured: Boolean(await quote.invoke({ days: 4 }).catch(() => "")) }))
  .addNode("writer", async ({ notes }) => ({
    messages: [
      await model.invoke([
        ["system", "You write."],
        ["user", notes],
      ]),
    ],
  }))
  .addEdge(START, "supervisor")
  .addEdge("research", "supervisor")
  .addEdge("rates", "supervisor")
  .addEdge("booking", "supervisor")
  .addEdge("insure", "writer")
  .addEdge("writer", END)
  .compile()
  .withConfig({ recursionLimit: 500 });
