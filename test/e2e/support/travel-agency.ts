/** Loads the travel agency of test/e2e/graphs, with a server that plays its model. */
import { readFileSync } from "node:fs";
import { onTestFinished } from "vitest";
import { startModelServer, type ChatBody, type Reply } from "../../support/model-server";
import type { Editor } from "./editor";

function supervise(progress: string): string {
  const { notes, rate, last } = JSON.parse(progress);
  if (!notes) return "research";
  if (!rate) return "rates";
  return last.startsWith("Booked") ? "insure" : "booking";
}

function respond({ messages }: ChatBody, nights: number): Reply | string {
  const role = JSON.stringify(messages[0]);
  const askedAt = messages.findLastIndex((message) => message.role === "user");
  const asked = String(messages[askedAt]!.content);
  const results = messages.slice(askedAt).filter((message) => message.role === "tool");
  if (role.includes("You supervise")) return supervise(asked);
  if (role.includes("You scout")) {
    const topic = ["sights", "transport"][results.length];
    if (topic) return { toolCalls: [{ name: "search", args: { query: `${asked} ${topic}` } }] };
    return `Report on ${asked}: worth a day. ${results.at(-1)!.content}`;
  }
  if (!role.includes("You book")) return "See Lisbon and Porto, then take the boat from Faro on Monday.";
  if (results.length === nights) return `Booked ${nights} nights.`;
  return { toolCalls: [{ name: "reserve", args: { night: results.length + 1 } }] };
}

/** Each night adds four steps to the run. */
export async function runTravelAgency(editor: Editor, nights = 6) {
  const server = await startModelServer((request) => respond(request, nights));
  onTestFinished(() => server.close());
  editor.writeFile("travel/package.json", '{ "type": "module" }');
  editor.writeFile("travel/.env", `OPENAI_API_KEY=${server.env.OPENAI_API_KEY}\nTRAVEL_MODEL_URL=${server.url}\n`);
  editor.writeFile("travel/agency.ts", readFileSync(new URL("../graphs/travel-agency.ts", import.meta.url), "utf8"));
  await editor.runGraph("travel/agency.ts", /^agency/);
  return server;
}
