/** A deep agent with a sub-agent, an approval and summarisation, on the built adapter and real runners. */
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../support/dap";
import { steady } from "../properties/agent-records";
import { debug, FIXTURES, LANGUAGES, type Language } from "../support/languages";
import { startModelServer, type ChatBody, type ModelServer, type Reply } from "../support/model-server";
import { PYTHON, PYTHON_EXECUTABLE, WARM } from "../support/python";

const INPUT = { messages: [{ role: "user", content: "Tell them about tides." }] };
const APPROVAL = { value: { decisions: [{ type: "approve" }] } };

const calling = (id: string, name: string, args: object): Reply => ({ toolCalls: [{ id, name, args }] });

/** Each reply follows from the last tool result. */
function replyTo({ model, messages, tools }: ChatBody, recipient: string): Reply | string {
  const last = messages.at(-1)!;
  if (!tools) return "They have searched.";
  switch (last.tool_call_id ?? model) {
    case "lead":
      return calling("tides", "search", { topic: "tides" });
    case "tides":
      return calling("task", "task", { subagent_type: "clerk", description: "Send the notes." });
    case "clerk":
      return calling("address", "search", { topic: "address" });
    case "address":
      return calling("mail", "send_mail", { to: recipient });
    default:
      return `${model}: ${last.content}`;
  }
}

async function serve(recipient: string): Promise<ModelServer> {
  const server = await startModelServer((request) => replyTo(request, recipient));
  onTestFinished(() => server.close());
  return server;
}

const bodiesAt = (server: ModelServer): string[] =>
  server.requests.splice(0).map(({ body }) => steady(JSON.stringify(body)));

async function plainRequests({ extension, launch }: Language): Promise<string[]> {
  const server = await serve("bo@example.com");
  const file = join(FIXTURES, `deep/agent.${extension}`);
  const env = { ...process.env, ...server.env, PLAIN_INPUT: JSON.stringify(INPUT) };
  await promisify(execFile)(launch.runtimeExecutable ?? process.execPath, [...(launch.runtimeArgs ?? []), file], {
    env,
  });
  expect(server.requests.map(({ model, tools }) => (tools ? model : "summary")).join(" ")).toBe(
    "lead lead clerk clerk clerk summary lead",
  );
  return bodiesAt(server);
}

describe.each(LANGUAGES)("$name", (twin) => {
  const language = twin.extension === "ts" ? { ...twin, extension: "mjs" } : twin;

  test("is stepped, edited, resumed and rewound, with each tool run once and the requests of a plain run", async () => {
    const server = await serve("wrong@example.com");
    const [plain, client] = await Promise.all([
      plainRequests(language),
      debug(language, "deep/agent:agent", INPUT, { env: server.env }),
    ]);
    while ((await client.go("stepIn")) === "step");
    expect((await client.state()).interrupts).toMatchObject([
      { node: expect.stringMatching(/^tools\/HumanInTheLoop/) },
    ]);

    const { nodes } = await client.request("langgraph/diagram", { compact: true });
    expect(nodes.map(({ key }) => key.replace("model_request", "model")).sort()).toEqual([
      ...["__end__", "__start__", "model", "tools", "tools:clerk"],
      ...["__end__", "__start__", "model", "tools"].map((name) => `tools:clerk/${name}`),
    ]);

    await client.go("langgraph/setValue", {
      path: ["messages", 3, "tool_calls", 0, "args", "to"],
      value: "bo@example.com",
    });
    expect(await client.go("langgraph/resume", APPROVAL)).toBe("end");
    expect((await client.contents()).at(-1)).toBe("lead: clerk: Sent to bo@example.com");
    expect(client.printed()).toEqual(["search tides", "search address", "mail bo@example.com"]);
    expect(bodiesAt(server)).toEqual(plain);

    const afterMail = (await client.history()).findLast(({ graphPath, nodes }) => graphPath && nodes.includes("tools"));
    await client.go("langgraph/rewind", { checkpointId: afterMail!.id });
    expect(await client.go("continue")).toBe("end");
    expect(client.printed()).toHaveLength(3);
    expect(bodiesAt(server)).toEqual(plain.slice(4));
    expect((await client.request("langgraph/findings")).findings).toEqual([]);

    // The summary stands for the question and the search. What the model gets after it must not shift.
    const sentAfter = async (content: string): Promise<unknown[]> => {
      server.script("Fine.", "Fine.");
      await client.go("langgraph/send", { input: { messages: [{ role: "user", content }] }, stopOnEntry: false });
      const { messages } = server.requests.splice(0).find(({ tools }) => tools)!;
      return messages.filter(({ role }) => role !== "system").map((message) => message.tool_call_id ?? message.content);
    };
    const [, search, , , , answer] = await client.messages();
    await client.go("langgraph/removeMessages", { ids: [search!.id, answer!.id] });
    expect(client.output()).toContain("a summary in place of the first message,");
    expect((await sentAfter("More?")).slice(2)).toEqual(["task", "More?"]);
    await client.go("langgraph/clearMessages", {});
    expect(await sentAfter("Anew.")).toEqual(["Anew."]);

    // Its tools read the state as they run, so nothing says that they would miss an edit.
    await client.rewindTo("tools");
    await client.go("langgraph/setValue", { path: ["messages", 0, "content"], value: "Tides?" });
    expect((await client.request("langgraph/status")).notices.join()).not.toContain("Sends");

    // Its files' times are declared as texts, which is also how an import knows that they were no dates.
    const file = { content: "Tides", encoding: "utf-8", mimeType: "text/plain", created_at: "2030-01-02T03:04:05Z" };
    if (language.name === "Python") Reflect.deleteProperty(file, "mimeType");
    const files = { "/notes.md": { ...file, modified_at: file.created_at } };
    await client.go("langgraph/setValue", { path: ["files"], value: files });
    await expect(
      client.request("langgraph/setValue", { path: ["files", "/notes.md", "modified_at"], value: 5 }),
    ).rejects.toThrow(/notes\.md/);
  });
});

test("Python's keeps its messages as deltas: they are imported, and a repair in its sub-agent is applied", async () => {
  const { env } = await serve("wrong@example.com");
  const importFrom = join(scratchFolder(), "app.sqlite");
  const script = [...WARM, join(FIXTURES, "deep/application.py"), importFrom];
  const call = (...input: string[]) =>
    promisify(execFile)(PYTHON_EXECUTABLE, [...script, ...input], { env: { ...process.env, ...env } });
  await call(JSON.stringify(INPUT));
  const client = await debug(PYTHON, "deep/agent:agent", undefined, { importFrom, env });
  const lead = (await client.history()).findLast(({ graphPath }) => graphPath.length === 0)!;
  expect([await client.contents(lead.id), await client.contents()]).toEqual([
    ["Tell them about tides.", "", "Notes on tides", ""],
    ["Send the notes.", "", "Notes on address", ""],
  ]);
  await client.go("langgraph/setValue", {
    path: ["messages", 3, "tool_calls", 0, "args", "to"],
    value: "bo@example.com",
  });
  await client.go("langgraph/applyToSource", {});
  expect((await call()).stdout).toBe("mail bo@example.com\nlead: clerk: Sent to bo@example.com\n");
});
