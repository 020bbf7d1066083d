/** Threads of each language's real `langgraph dev`: listed, imported, run on the local code, and applied. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { LaunchAttributes } from "../../src/protocol/client/launch";
import { Connection } from "../../src/session/app-threads/server/connection";
import { threadOn } from "../../src/session/app-threads/server/listing";
import { scratchFolder, type Client } from "../support/dap";
import { startServer, type Server } from "../support/langgraph-server";
import { attributesFor, debug, FIXTURES } from "../support/languages";
import { startProxy, startUntrustedServer, type Fault } from "../support/proxy";
import { QUICK_LANGUAGES } from "../support/quick-languages";

const GRAPHS = ["agent", "claim", "fanOut", "typed", "countdown", "greeting", "clash"];
const KEY = "lsv2_pt_0f1e2d3c4b5a";

const says = (content: string) => ({ messages: [{ role: "user", content }] });
const DANGLING = {
  messages: [
    { role: "user", content: "Where is it?" },
    { role: "assistant", content: "", tool_calls: [{ name: "lookup", args: { order: 7 }, id: "lost" }] },
    { role: "user", content: "Hello?" },
  ],
};

const storedText = (storage: string): string =>
  readdirSync(storage, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1"))
    .join();

describe.each(QUICK_LANGUAGES)("a $name server", (language) => {
  let server: Server;
  beforeAll(async () => {
    const file = join(FIXTURES, `server/graphs.${language.extension}`);
    server = await startServer(file, Object.fromEntries(GRAPHS.map((name) => [name, name])));
  });
  afterAll(() => server?.stop());

  const run = (id: string, graph: string, body: object) =>
    server.call(`/threads/${id}/runs/wait`, { assistant_id: graph, ...body });
  const stateOf = (id: string) => server.call(`/threads/${id}/state`);
  async function threadAfter(graph: string, ...runs: object[]): Promise<string> {
    const { thread_id } = await server.call("/threads", {});
    for (const body of runs) await run(thread_id, graph, body);
    return thread_id;
  }
  const open = (graph: string, threadId: string, rest?: Partial<LaunchAttributes>) =>
    debug(language, `server/graphs:${graph}`, undefined, { importFrom: server.address, threadId, ...rest });
  const turnTo = (client: Client, threadId: string, source = server.address) =>
    client.go("langgraph/importThread", { source, threadId });
  const apply = async (client: Client) => {
    const change = await client.request("langgraph/applyToSource", {});
    await client.stopped();
    return change;
  };

  test("an agent's stuck conversation is repaired and applied, and its open approval is kept", async () => {
    const context = { user: "Ada", api_token: "tok-5512-secret" };
    const [stuck, asking] = await Promise.all([
      threadAfter("agent", { input: says("Hi") }, { input: DANGLING }),
      threadAfter("agent", { input: says("lookup and refund"), context }),
    ]);
    const storage = scratchFolder();
    const client = await open("agent", stuck, { storage });
    expect(client.first).toBe("exception");
    expect((await client.request("exceptionInfo", { threadId: 1 })).description).toContain("a tool call has no result");
    const history = await server.call(`/threads/${stuck}/history?limit=100`);
    expect((await client.history()).map(({ id }) => id)).toEqual(
      history.map((state: { checkpoint: { checkpoint_id: string } }) => state.checkpoint.checkpoint_id).reverse(),
    );

    await client.go("langgraph/repairMessages", {});
    const preview = await client.request("langgraph/applyToSource", { preview: true });
    expect(preview).toMatchObject({ source: server.address, isEmpty: false, changes: [{ key: "messages" }] });
    expect(await stateOf(stuck)).toMatchObject({ checkpoint: history[0].checkpoint });
    const repaired = await client.contents();
    await apply(client);
    expect(await client.contents()).toEqual(repaired);
    expect((await client.history()).at(-1)).toMatchObject({ parentId: history[0].checkpoint.checkpoint_id });
    expect(await client.request("langgraph/applyToSource", { preview: true })).toMatchObject({ isEmpty: true });
    const { messages } = await run(stuck, "agent", { input: null });
    expect(messages.map(({ content }: { content: string }) => content)).toEqual([...repaired, "Seen: Hello?"]);

    // The same step here adds its reply, and changes no message that came as JSON.
    expect(await client.go("continue")).toBe("end");
    const { changes } = await client.request("langgraph/changes", {});
    expect(changes).toMatchObject([{ added: [{ content: "Seen: Hello?" }], changed: [], removed: [] }]);
    await expect(client.request("langgraph/applyToSource", {})).rejects.toMatchObject({ code: "source-moved-on" });

    expect(await turnTo(client, asking)).toBe("interrupt");
    await client.go("langgraph/setValue", { path: ["messages", 0, "content"], value: "Please lookup and refund" });
    await expect(client.request("langgraph/applyToSource", {})).rejects.toThrow(/drop the open interrupt of "tools"/);
    const { names } = await client.request("langgraph/resume", { value: "yes" }).catch((error) => error);
    expect(names).toContain("context.api_token");
    const values = Object.fromEntries(names.map((name: string) => [name, "given again"]));
    await client.request("langgraph/credentials", { values });
    expect(await client.go("langgraph/resume", { value: "yes" })).toBe("end");
    expect((await client.contents()).slice(2)).toEqual(["order 7 is late", "yes, Ada", "Seen: yes, Ada"]);
    expect(client.printed()).toEqual([]);

    // The router makes the Sends again, here and on the server.
    await client.rewindTo("tools");
    await expect(client.request("langgraph/applyToSource", {})).rejects.toThrow(/drop the open interrupt of "tools"/);
    await client.go("langgraph/setValue", { path: ["messages", 1, "tool_calls", 1, "args", "order"], value: 8 });
    expect((await apply(client)).notices.join()).toContain('interrupt of "tools" is closed');
    await run(asking, "agent", { input: null });
    expect(JSON.stringify((await stateOf(asking)).tasks)).toContain("Refund 8?");
    expect(storedText(storage)).not.toContain(context.api_token);

    const { threads } = await client.request("langgraph/sourceThreads", { source: server.address });
    expect(threads).toMatchObject([
      { id: asking, status: "interrupted", graphId: "agent" },
      { id: stuck, status: "idle", preview: "Hi" },
    ]);

    // The tool that had finished still leads to the model, once the call beside it is given up.
    const half = await threadAfter("agent", { input: says("lookup and refund") });
    await turnTo(client, half);
    await client.go("langgraph/repairMessages", { waiting: "fail" });
    expect(await client.go("next")).toBe("step");
    await apply(client);
    expect((await run(half, "agent", { input: null })).messages.at(-1).content).toBe("Seen: order 7 is late");
  });

  test("a turn goes on with the context that resumed it last, and an update that a reducer refuses is passed over", async () => {
    const settings = (user: string) =>
      language.name === "Python" ? { config: { configurable: { user, tier: "gold" } } } : { context: { user } };
    const threadId = await threadAfter(
      "greeting",
      { input: { names: ["Al"] }, ...settings("Ada") },
      { command: { resume: "Hello" }, ...settings("Bo") },
    );
    // An answer that the thread never got.
    const later = { assistant_id: "greeting", command: { resume: "?" }, after_seconds: 600 };
    const { run_id } = await server.call(`/threads/${threadId}/runs`, later);
    await fetch(`${server.address}/threads/${threadId}/runs/${run_id}/cancel`, { method: "POST" });
    const client = await open("greeting", threadId);
    expect(client.output("important")).toContain("resumed with another context");
    expect(await client.go("langgraph/resume", { value: "!" })).toBe("end");
    expect(await client.values()).toMatchObject({ names: ["Al", "Hello Bo!"] });
    await client.go("langgraph/setValue", { path: ["names"], value: ["Cy", "Al"] });
    await apply(client);
    expect(await stateOf(threadId)).toMatchObject({ values: { names: ["Cy", "Al"] }, next: [] });

    // The cursor now lacks a key that the server has empty, and in JavaScript one that is undefined.
    await client.rewindTo("greet");
    expect((await apply(client)).notices.join()).toContain('"notes" stays on the server');
    expect(await stateOf(threadId)).toMatchObject({ values: { names: ["Al"] }, next: ["greet"] });

    // A new turn has the settings of the one before, as an assistant's would. Another thread has not.
    await client.go("langgraph/send", { input: { names: ["Di"] } });
    await client.go("langgraph/resume", { value: "Hi" });
    await client.go("langgraph/resume", { value: "?" });
    expect(await client.values()).toMatchObject({ names: ["Al", "Di", "Hi Bo?"] });
    await client.newThread({ names: ["Ed"] });
    expect(await client.request("langgraph/settings", {})).not.toMatchObject({ context: { user: "Bo" } });
  });

  test("a subgraph goes on with its earlier answer, into a join, and is repaired from inside", async () => {
    const [asking, failed] = await Promise.all([
      threadAfter("claim", { input: { amount: 5 } }, { command: { resume: "Ada" } }),
      threadAfter("claim", { input: { amount: -5 } }),
    ]);
    const client = await open("claim", asking);
    expect((await client.state()).interrupts).toMatchObject([{ node: "form/sign", value: "City?" }]);
    expect(await client.go("langgraph/resume", { value: "Rome" })).toBe("end");
    const ended = { amount: 5, signed: "Ada in Rome", log: ["note", "open", "close Ada in Rome"] };
    expect(await client.values()).toEqual(ended);

    expect(await turnTo(client, failed)).toBe("exception");
    await client.go("langgraph/edit", { values: { amount: 5 } });
    await apply(client);
    await run(failed, "claim", { input: null });
    await run(failed, "claim", { command: { resume: "Ada" } });
    expect(await run(failed, "claim", { command: { resume: "Rome" } })).toEqual(ended);
  });

  test("a router's Sends go on, and those that only a Command or a call could make are named", async () => {
    const [twin, routed, commanded, costly] = await Promise.all([
      threadAfter("fanOut", { input: { amount: 0 } }, { command: { resume: "ok" } }),
      threadAfter("fanOut", { input: { amount: 0 } }),
      threadAfter("fanOut", { input: { amount: 1 } }),
      threadAfter("fanOut", { input: { amount: 2 } }),
    ]);
    const client = await open("fanOut", routed);
    expect(await client.go("langgraph/resume", { value: "ok" })).toBe("end");
    const { values: ended } = await stateOf(twin);
    expect(ended.log).toContain("b ok");
    expect(await client.values()).toEqual(ended);
    await apply(client);
    expect(await stateOf(routed)).toMatchObject({ values: ended, next: [] });

    await turnTo(client, costly);
    expect((await client.request("langgraph/status")).blocker).toContain('the Send to "work"');
    expect(client.printed()).toEqual([]);

    await turnTo(client, commanded);
    expect(client.output("important")).toContain('input of the pending Send to "work"');
    await expect(client.request("langgraph/resume", { value: "ok" })).rejects.toMatchObject({
      code: "unknown-send-input",
    });
    await client.go("langgraph/route", { next: ["work"] });
    await expect(client.request("langgraph/applyToSource", {})).rejects.toMatchObject({ code: "apply-drops-task" });
    await client.rewindTo("plan");
    expect(await client.go("continue")).toBe("interrupt");
  });

  test("a value gets the type that the state declares, and a busy thread is not written", async () => {
    const dated = { "/plan.md": { modified_at: "2030-01-02T03:04:05+00:00" } };
    const threadId = await threadAfter("typed", { input: { year: 1, files: dated, notes: dated } });
    const client = await open("typed", threadId);
    // A text that is declared as one cannot have been a date.
    expect(client.output("important")).toMatch(/has a date as text.* in "notes"\./);
    expect(client.output("important").includes('next run gets text in "due"')).toBe(language.name !== "Python");
    expect(await client.go("langgraph/resume", { value: true })).toBe("end");
    expect(await client.values()).toMatchObject({ year: 2031 });
    await server.call(`/threads/${threadId}/runs`, { assistant_id: "typed", input: {}, after_seconds: 600 });
    await expect(client.request("langgraph/applyToSource", {})).rejects.toMatchObject({ code: "source-busy" });
  });

  test("what JSON spells its own way is the same after an import, and after an Apply", async () => {
    const threadId = await threadAfter("typed", { input: { year: 1 }, interrupt_before: ["read"] });
    const isPython = language.name === "Python";
    const client = await open("typed", threadId);
    if (isPython) {
      await client.go("langgraph/setValue", { path: ["tags", 0], value: "b" });
      await expect(client.request("langgraph/applyToSource", {})).rejects.toThrow(/"tags" would lose its type/);
      await client.go("langgraph/undo", {});
    }
    const path = isPython ? ["account", "name"] : ["messages", 1, "content"];
    await client.go("langgraph/setValue", { path, value: "Bo" });
    const { changes } = await apply(client);
    expect(changes.map(({ key }) => key)).toEqual([path[0]]);
    await run(threadId, "typed", { input: null });
    const { seen } = await run(threadId, "typed", { command: { resume: true } });
    expect(seen).toBe(
      isPython
        ? String.raw`{'id': 4611686018427387905, 'rate': 2.0, 'name': 'Bo'} b'\x00\xff\\\n'`
        : "human Due, ai Bo",
    );
    expect(await client.go("continue")).toBe("interrupt");
    await client.go("langgraph/resume", { value: true });
    expect(await client.values()).toMatchObject({ seen });
    expect((await client.request("langgraph/changes", {})).changes.map(({ key }) => key).sort()).toEqual([
      "seen",
      "year",
    ]);
  });

  test("a thread is imported whose state or subgraphs the server fails to give, or that has one checkpoint for a run", async () => {
    const context = { user: "Ada" };
    const [clashed, exited, sent, joining, commanded] = await Promise.all([
      threadAfter("clash", { input: { amount: 0 } }),
      threadAfter("greeting", { input: { names: [] }, context, durability: "exit" }),
      threadAfter("fanOut", { input: { amount: 0 }, durability: "exit" }),
      threadAfter("claim", { input: { amount: 5 }, durability: "exit" }),
      threadAfter(
        "greeting",
        { input: { names: [] }, context },
        { command: { resume: "Hi", update: { names: ["Al"] } }, context },
      ),
    ]);
    const client = await open("clash", clashed);
    expect(client.output("important").includes('"recall" calls has a memory of its own')).toBe(
      language.name !== "Python",
    );
    expect(await client.go("continue")).toBe("exception");
    expect((await client.state()).error).toMatchObject({ name: "InvalidUpdateError" });

    const greeter = await open("greeting", (await server.call(`/threads/${exited}/copy`, {})).thread_id);
    expect(greeter.first).toBe("interrupt");
    await turnTo(greeter, exited);
    await greeter.go("langgraph/resume", { value: "Hi" });
    await greeter.go("langgraph/resume", { value: "!" });
    expect(await greeter.values()).toMatchObject({ names: ["Hi Ada!"] });

    // The server's own update would leave out what the Command wrote.
    await turnTo(greeter, commanded);
    await greeter.go("langgraph/resume", { value: "!" });
    await apply(greeter);
    expect((await stateOf(commanded)).values.names).toEqual(["Al", "Hi Ada!"]);

    const sender = await open("fanOut", sent);
    expect(await sender.go("langgraph/resume", { value: "ok" })).toBe("end");
    // JavaScript's server writes every checkpoint all the same.
    const warnings = (await open("claim", joining)).output("important");
    expect(warnings.includes('what has arrived at "close"')).toBe(language.name === "Python");
  });

  test("a long thread comes in pages, whole or not at all, and the key goes nowhere else", async () => {
    const threadId = await threadAfter("countdown", { input: { left: 118 }, config: { recursion_limit: 200 } });
    const [proxy, elsewhere] = await Promise.all([startProxy(server.address), startProxy(server.address)]);
    const storage = scratchFolder();
    const client = language.start();
    await client.request("initialize", { supportsProgressReporting: true });
    const env = { LANGGRAPH_API_KEY: null, LANGSMITH_API_KEY: KEY };
    await client.request("launch", attributesFor(language, "server/graphs:countdown", { storage, env }));
    await client.go("configurationDone");

    const importing = () => client.request("langgraph/importThread", { source: proxy.address, threadId });
    const halfWay = (fault: Fault): Fault => {
      let pages = 0;
      return (request, response) => request.url!.endsWith("/history") && ++pages > 1 && fault(request, response);
    };
    const cancel = () => client.request("cancel", client.bodies("progressStart").at(-1)).then(() => true);
    const faults: [Fault, RegExp][] = [
      [(_, response) => response.writeHead(403).end(KEY), /refused the API key in LANGSMITH_API_KEY \(403\)/],
      [(_, response) => response.writeHead(500).end(`No ${KEY} here`), /answered 500: No \[hidden\] here/],
      [(_, response) => response.end("<html>"), /does not answer as a LangGraph Server/],
      [({ url }, response) => response.writeHead(307, { location: elsewhere.address + url }).end(), /redirects to/],
      [halfWay((_, response) => response.writeHead(429, { "retry-after": "60" }).end()), /\(429\).* in 60 seconds/],
      [halfWay((_, response) => (response.write("[{", () => response.destroy()), true)), /connection .* was lost/],
      [halfWay(cancel), /Cancelled/],
    ];
    for (const [fault, message] of faults) {
      proxy.fault = fault;
      await expect(importing()).rejects.toThrow(message);
    }
    expect((await client.request("langgraph/threads", {})).threads).toEqual([]);

    let refusals = 0;
    proxy.fault = (_, response) => refusals++ === 2 && response.writeHead(429).end();
    expect(await turnTo(client, threadId, proxy.address)).toBe("end");
    expect(await client.history()).toHaveLength(120);
    expect(client.bodies("progressUpdate").at(-1)).toMatchObject({ message: "Read 120 checkpoints" });
    expect(new Set(proxy.requests.map(({ headers }) => headers["x-api-key"]))).toEqual(new Set([KEY]));
    expect(elsewhere.requests).toEqual([]);
    expect(storedText(storage) + JSON.stringify(client.events)).not.toContain(KEY);

    proxy.fault = () => true;
    const impatient = new Connection(
      proxy.address,
      { env: {}, envPlace: "", file: "" },
      new AbortController().signal,
      0.1,
    );
    await expect(threadOn(impatient, threadId)).rejects.toMatchObject({ code: "server-slow" });

    // A run that begins between the check and the write.
    await client.go("langgraph/edit", { values: { left: -1 } });
    proxy.fault = async ({ method, url }) =>
      method === "POST" && url!.endsWith("/state") && void (await run(threadId, "countdown", { input: { left: 1 } }));
    await expect(client.request("langgraph/applyToSource", {})).rejects.toThrow(/something else wrote to it/);
  });

  test("threads are listed and searched page by page, failed ones first", async () => {
    const failed = await threadAfter("claim", { input: { amount: -4711 } });
    const make = (_: unknown, index: number) => server.call("/threads", { metadata: { customer: `Shop ${index}!` } });
    const made = await Promise.all(Array.from({ length: 60 }, make));
    const client = await debug(language, "server/graphs:countdown");
    const list = (query: object) => client.request("langgraph/sourceThreads", { source: server.address, ...query });
    const first = await list({});
    const second = await list({ page: first.nextPage });
    expect(first.threads[0]).toMatchObject({ id: failed, status: "error" });
    expect([first.threads.length, first.isPartial, second.isPartial]).toEqual([50, true, false]);
    const ids = [...first.threads, ...second.threads].map(({ id }) => id);
    expect(ids).toEqual(expect.arrayContaining(made.map(({ thread_id }) => thread_id)));
    for (const search of ["customer=Shop 17!", "shop 17!", made[17].thread_id]) {
      const { threads } = await list({ search });
      expect(threads).toMatchObject([{ id: made[17].thread_id }]);
    }
    const pasted: [string, RegExp][] = [
      [`${server.address}/docs`, /without "\/docs"/],
      [`${server.address}/studio/?baseUrl=${server.address}`, /link to Studio.*follows "baseUrl="/],
      [server.address.replace("http://", ""), /address with its http:\/\//],
      [server.address.replace("http", "https"), /does not speak https/],
      [await startUntrustedServer(), /certificate .* is not trusted \(self.signed.*NODE_EXTRA_CA_CERTS/],
    ];
    for (const [source, message] of pasted) await expect(list({ source })).rejects.toThrow(message);
    await expect(turnTo(client, "11")).rejects.toThrow(/no thread 11/);
    await expect(turnTo(client, failed)).rejects.toMatchObject({ code: "source-other-graph" });
    await server.stop();
    await expect(list({})).rejects.toThrow(/Cannot reach|was lost/);
  });
});
