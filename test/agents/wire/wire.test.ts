/** What the panel shows is what goes on the wire, with each provider's real client. */
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import type { Json } from "../../../src/protocol/values";
import { imageBlock } from "../../../webview/graph/composer/draft";
import { scratchFolder, type Client } from "../../support/dap";
import { IN_PROCESS } from "../../support/in-process";
import { debug, type Language } from "../../support/language";
import { startModelServer, type ModelServer, type Reply } from "../../support/model-server";
import { PYTHON } from "../../support/python";
import { inPython, inThisProcess } from "./application";
import { AGAIN, EDITS, PAYING, payment, toolsFor, transcript, TURNS } from "./edits";

/** The other forms of a reply differ only in their copies, so they get the edits that touch those. */
const OF_COPIES = Object.keys(EDITS).slice(0, 7);
const PLAIN = ["chat", "responses", "anthropic", "gemini"];
const FORMS = ["responses v1", "responses streamed", "anthropic streamed", "gemini streamed"];
const LANGUAGES = [
  {
    language: IN_PROCESS,
    start: inThisProcess,
    plain: [...PLAIN, "google"],
    forms: [...FORMS, "google streamed", "chat streamed"],
  },
  { language: PYTHON, start: inPython, plain: PLAIN, forms: [...FORMS, "responses v0", "anthropic v1", "gemini v1"] },
].map((row) => ({ ...row, name: row.language.name }));

class Agents {
  private threads = 0;

  constructor(
    readonly client: Client,
    readonly server: ModelServer,
  ) {}

  static async launch(language: Language<Client>): Promise<Agents> {
    const server = await startModelServer(() => "Done");
    onTestFinished(() => server.close());
    const configurable = { origin: server.origin };
    return new Agents(await debug(language, "providers:graph", undefined, { configurable }), server);
  }

  async begin({ client = "anthropic", entry = "ask" }, ...breakpoints: string[]): Promise<void> {
    await this.client.go("langgraph/openThread", { threadId: `${client} ${entry} ${this.threads++}` });
    await this.client.breakAt(...breakpoints);
  }

  say(content: Json, ...replies: Reply[]): Promise<string> {
    this.server.script(...replies);
    return this.client.go("langgraph/send", { input: { messages: [{ role: "user", content }] } });
  }

  /** The last request, or why the run failed. */
  async sent(): Promise<string[]> {
    const { error } = await this.client.state();
    return error ? [error.message] : transcript(this.server.requests.at(-1)!);
  }

  async findings(): Promise<string[]> {
    return (await this.client.request("langgraph/findings")).findings.map(({ message }) => message);
  }
}

/** Some clients make one message of the user's neighbouring ones. */
const merged = (lines: string[]): string => lines.join("\n").replace(/(?<=^user: .*)\nuser: /gm, "");

async function checkEdits(agents: Agents, settings: { client: string; entry?: string }, names: string[]) {
  const { client, server } = agents;
  await agents.begin(settings, settings.entry ? `${settings.entry}/tools` : "tools");
  for (const [text, reply] of TURNS) await agents.say(text, reply);
  await client.breakAt();
  const { checkpointId } = await client.state();
  expect.soft(await agents.findings()).toEqual([]);
  for (const name of names) {
    const label = `${Object.values(settings).join(" in ")}: ${name}`;
    await client.go("langgraph/rewind", { checkpointId: checkpointId! });
    await EDITS[name]!.make(await toolsFor(client));
    if ((await client.state()).next.length > 0) await client.go("continue");
    else await agents.say(AGAIN);
    expect.soft(merged(await agents.sent()), label).toEqual(merged(EDITS[name]!.sent));
    // Anthropic wants the thinking that led to the calls.
    if (settings.client.startsWith("anthropic") && EDITS[name]!.sent.includes("pay(2)")) {
      expect.soft(JSON.stringify(server.requests.at(-1)!.body), label).toContain(PAYING.reasoning);
    }
  }
}

const handOff = { name: "transfer_to_bob", args: {} };

async function checkHandOffs(agents: Agents) {
  const { client } = agents;
  for (const entry of ["swarm", "led"]) {
    await agents.begin({ entry });
    await agents.say("Pay", { toolCalls: [payment(1)] }, { toolCalls: [handOff] }, PAYING);
    expect
      .soft([await agents.sent(), await agents.findings()], entry)
      .toEqual([expect.arrayContaining(["tool: paid 2"]), []]);

    // The hand-off writes back the conversation that its tool was sent.
    await agents.begin({ entry }, `${entry}/${entry === "led" ? "supervisor" : "alice"}/tools`);
    await agents.say("Pay", { toolCalls: [handOff] });
    await client.go("langgraph/setValue", { path: ["messages", 0, "content"], value: "Pay less" });
    await client.breakAt();
    await client.go("continue");
    expect.soft(await agents.sent(), entry).toContain("user: Pay less");

    await agents.begin({ entry });
    const stop = await agents.say("Pay", { toolCalls: [payment(1), handOff] });
    // Python's supervisor takes the other calls out of the reply itself.
    if (stop === "end") {
      expect.soft([entry, await agents.findings()]).toEqual(["led", []]);
      continue;
    }
    expect.soft((await agents.findings())[0], entry).toMatch(/pay .* no pending node can give it one/);
    const repair = await client.request("langgraph/repairMessages", {});
    expect.soft(repair, entry).toMatchObject({ removed: [], mends: [expect.stringContaining("call of pay")] });
    await client.stopped();
    await client.go("continue");
    await agents.say("Thanks");
    expect
      .soft(await agents.sent(), entry)
      .toEqual(expect.arrayContaining(["transfer_to_bob(undefined)", "user: Thanks"]));
  }
}

async function checkChainedResponses(agents: Agents) {
  await agents.begin({ client: "responses chained" });
  await agents.say("Hi");
  await agents.client.go("langgraph/setValue", { path: ["messages", 0, "content"], value: "Hey" });
  await agents.say("Bye");
  expect.soft(await agents.sent()).toEqual(["user: Hey", "assistant: Done", "user: Bye"]);
}

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==";
const PIXEL_URL = `data:image/png;base64,${PIXEL}`;
const IMAGES_AS_SENT: Record<string, string> = {
  chat: `"image_url":{"url":"${PIXEL_URL}"}`,
  responses: `"type":"input_image","image_url":"${PIXEL_URL}"`,
  anthropic: `"source":{"type":"base64","media_type":"image/png","data":"${PIXEL}"}`,
};

async function checkAttachedImage(agents: Agents, client: string) {
  await agents.begin({ client });
  expect.soft(await agents.say([{ type: "text", text: "Look" }, imageBlock(PIXEL_URL)]), client).toBe("end");
  const sent = JSON.stringify(agents.server.requests.at(-1)!.body);
  if (client in IMAGES_AS_SENT) expect.soft(sent, client).toContain(IMAGES_AS_SENT[client]);
  else expect.soft(sent, client).toMatch(new RegExp(`"inlineData":{[^}]*"data":"${PIXEL}"`));
}

test.for(LANGUAGES)("providers get each edit in $name", async ({ language, start, plain, forms }) => {
  const agents = await Agents.launch(language);
  const { client, server } = agents;
  const database = join(scratchFolder(), "checkpoints.sqlite");
  const advance = start(server.origin, database);

  for (const name of plain) {
    await checkAttachedImage(agents, name);
    await checkEdits(agents, { client: name }, Object.keys(EDITS));
    await checkEdits(agents, { client: name, entry: "created" }, [
      "a reply's text",
      "the first call and the text removed",
    ]);
  }
  for (const name of forms) await checkEdits(agents, { client: name }, OF_COPIES);
  await checkHandOffs(agents);
  if (language === PYTHON) await checkChainedResponses(agents);

  for (const name of [...plain, "responses v1", "anthropic streamed"]) {
    const threadId = `${name} application`;
    server.script(PAYING);
    await advance(threadId);
    await client.go("langgraph/importThread", { source: database, threadId });
    const { set, calls } = await toolsFor(client);
    await set([1, "tool_calls"], [{ ...calls[1]!, ...payment(7) }]);
    await client.go("langgraph/applyToSource", {});
    await advance(threadId);
    const applied = ["user: Pay", "assistant: Paying", "pay(7)", "tool: paid 7"];
    expect.soft(transcript(server.requests.at(-1)!), `${name}: Apply to Source`).toEqual(applied);
  }
});
