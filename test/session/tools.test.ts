/** The coding agents' tools, and `continue` behind them, on a runner in this process. */
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { FakeListChatModel } from "@langchain/core/utils/testing";
import { Annotation, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { expect, onTestFinished, test } from "vitest";
import { ToolServer } from "../../src/mcp/server";
import type { ServerOptions } from "../../src/mcp/workspace";
import { launchAttributes } from "../../src/protocol/client/launch";
import { DEFAULT_STORAGE, STORE_FILE } from "../../src/protocol/names";
import { scratchFolder } from "../support/dap";
import { IN_PROCESS, inProcessLink, type Importer } from "../support/in-process";
import { debug, FIXTURES } from "../support/language";

function serverOn(importer: Importer = (file) => import(/* @vite-ignore */ file), rest: Partial<ServerOptions> = {}) {
  const { link, runners, counts } = inProcessLink(importer);
  const storage = rest.storage ?? scratchFolder();
  const launchOf = (graph: string, cwd: string) => launchAttributes.parse({ graph, cwd, storage });
  const server = new ToolServer({
    cwd: FIXTURES,
    storage,
    isWorkspace: false,
    waitMs: 60_000,
    link,
    launchOf,
    reword: String,
    ...rest,
  });
  onTestFinished(() => server.close());
  const caller =
    (isRefusal: boolean) =>
    async (name: string, args: object = {}) => {
      const { text, isError } = await server.call(name, args, { signal: new AbortController().signal, progress() {} });
      expect(isError, text).toBe(isRefusal);
      expect(text.length).toBeLessThan(20_000);
      return text;
    };
  const call = caller(false);
  const run = (name: string, input: object = {}, more = {}) =>
    call("run_graph", { graph: `flows.ts:${name}`, threadId: name, input, ...more });
  return { server, call, refusal: caller(true), run, runners, counts, storage };
}

/** In a folder of its own, as `graph.ts:graph`. */
function serverOf(graph: object, rest: Partial<ServerOptions> = {}) {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, "graph.ts"), "");
  const server = serverOn(() => ({ graph }), { cwd, ...rest });
  const run = (input: object) => server.call("run_graph", { graph: "graph.ts:graph", threadId: "t", input });
  return { ...server, run, cwd };
}

test("an answer reaches a waiting, a past and a failed question, and several by their ids", async () => {
  const { call, refusal, run } = serverOn();
  const goOn = (threadId: string, more: object) => call("continue_thread", { threadId, ...more });
  await run("asksTwice");
  expect(await goOn("asksTwice", { answer: "first" })).toContain('ask asks: "q2"');
  expect(await goOn("asksTwice", { answer: false })).toContain("Status: end");
  expect(await goOn("asksTwice", { fromStep: 1, answer: "anew" })).toContain('ask asks: "q2"');
  expect(await goOn("asksTwice", { answer: 2 })).toMatch(/log: .*anew/);

  await run("picky");
  expect(await goOn("picky", { answer: "no object" })).toContain("Status: error");
  expect(await goOn("picky", { answer: { user: { name: "Mina" } } })).toMatch(/log: .*Mina[^]*Status: end/);
  // The question is inside that step's subgraph.
  expect(await goOn("picky", { fromStep: 1, answer: { user: { name: "Ravi" } } })).toMatch(/log: \["other", "Ravi"\]/);

  const ids = [...(await run("asksInParallel")).matchAll(/\(interrupt (\w+)\)/g)].map(([, id]) => id!);
  expect(await refusal("continue_thread", { threadId: "asksInParallel", answer: "x" })).toContain(ids[1]);
  expect(await goOn("asksInParallel", { answer: { [ids[0]!]: "x", [ids[1]!]: "y" } })).toContain("Status: end");
  expect(await run("approval")).toContain("waits for approval");
  expect(await goOn("approval", {})).toContain("Status: end");
});

test("a refusal changes nothing, and says what there is", async () => {
  const { call, refusal, run, counts, runners } = serverOn();
  await run("settings", {}, { context: { plan: "pro" }, configurable: { user: "Mina", api_key: "k-12345678" } });
  const thread = { threadId: "settings" };
  const before = await call("show_thread", { threadId: null, graph: "" });
  expect(await refusal("continue_thread", { ...thread, values: { n: 1 }, answer: 1 })).toContain("No interrupt waits");
  expect(await refusal("continue_thread", { ...thread, context: {}, values: { m: 1 } })).toMatch(/keys are: .*log/);
  const { started } = counts;
  expect(await refusal("continue_thread", { ...thread, fromStep: 9 })).toContain("steps 0 to 1");
  expect(await refusal("continue_thread", { threadId: "x" })).toContain("settings of flows.ts:settings");
  expect(await refusal("continue_thread", { thread: "x" })).toMatch(
    /"threadId" is missing.*"thread".*threadId \(required\), graph/,
  );
  expect(await refusal("who_wrote", { path: "log[7]" })).toContain("log has 2 items");
  expect(await refusal("list_threads", { graph: "nothing.ts" })).toContain("The project's graphs:");
  expect(await refusal("check_run", { runId: "r9" })).toContain("r1, r2, r3");
  expect(await call("show_thread")).toBe(before);
  expect([counts.started, runners.size]).toEqual([started, 0]);

  expect(await call("continue_thread", { ...thread, fromStep: 1, context: { plan: "free" } })).toContain(
    'log: ["free", "Mina"]',
  );
});

test("an edit before the first step is not lost to the input, and the router sees it", async () => {
  const graph = new StateGraph(Annotation.Root({ n: Annotation<number>, size: Annotation<string> }))
    .addNode("small", () => ({ size: "small" }))
    .addNode("large", () => ({ size: "large" }))
    .addConditionalEdges(START, ({ n }) => (n > 5 ? "large" : "small"))
    .compile();
  const { call, run } = serverOf(graph);
  await run({ n: 1 });
  expect(await call("continue_thread", { threadId: "t", fromStep: 0, values: { n: 9 } })).toMatch(
    /n: 9\n +size: large/,
  );
});

test("a replay names the first difference, and a wrong thread lists the right ones", async () => {
  let factor = 2;
  const graph = new StateGraph(Annotation.Root({ n: Annotation<number> }))
    .addNode("scale", ({ n }) => ({ n: n * factor }))
    .addEdge(START, "scale")
    .compile();
  const { call, refusal, run } = serverOf(graph);
  const named = { graph: "graph.ts:graph" };
  await run({ n: 4 });
  expect(await call("replay_threads", named)).toContain("1 same, 0 different");
  factor = 3;
  expect(await call("replay_threads", { ...named, threads: ["t"] })).toMatch(
    /Turn 1, step 1 \[state\][^]*-.*8\n.*\+.*12/,
  );
  expect(await call("replay_threads", { ...named, ignore: ["n"] })).toContain("1 same");
  expect(await refusal("replay_threads", { ...named, threads: ["u"] })).toContain("t of graph.ts:graph");
});

test("a graph is listed with what its newest thread and its folder tell of its input", async () => {
  const State = Annotation.Root({ order: Annotation<number>, api_key: Annotation<string>, note: Annotation<string> });
  const graph = new StateGraph(State)
    .addNode("find", () => ({ note: "late" }))
    .addEdge(START, "find")
    .compile();
  const { run, cwd, storage } = serverOf(graph);
  writeFileSync(join(cwd, "graph.ts"), "export const graph = new StateGraph(State).compile();");
  const { call, runners } = serverOn(undefined, { cwd, storage });
  expect(await call("list_graphs")).toContain("graph.ts:graph (graph.ts:1)\n</graph-data>");
  await run({ order: 6 });
  await run({ order: 7, api_key: "Tq81mVx0pLk3" });
  writeFileSync(join(cwd, "graph.input.json"), "{}");
  expect((await call("list_graphs")).match(/^ {2}.*/gm)).toEqual([
    "  state keys when it last ran: order, api_key, note",
    '  last input: {"order": 7, "api_key": "[hidden]"}',
    "  a sample input is in graph.input.json",
  ]);
  expect(runners).toHaveLength(0);
});

test("a replay has no credential of the record or of today's run, also in a server that has read neither", async () => {
  let token = "Wq81mVx0pLk3";
  const graph = new StateGraph(Annotation.Root({ api_key: Annotation<string>, client: Annotation<object> }))
    .addNode("connect", () => ({ client: { access_token: token } }))
    .addEdge(START, "connect")
    .compile();
  const { run, storage } = serverOf(graph);
  await run({ api_key: "Tq81mVx0pLk3" });
  const replay = () => serverOf(graph, { storage }).call("replay_threads", { graph: "graph.ts:graph" });
  expect(await replay()).toContain("The same: t ([hidden])");
  token = "Nq72zAb4cDe5";
  const different = await replay();
  expect(different).toContain('client.access_token is "[hidden]", and was "[hidden]"');
  expect(different).not.toMatch(/q81mV|Nq72z/);
});

test("a thread that a debug session has open can be read and probed, and changed once that has ended", async () => {
  const { call, refusal, storage } = serverOn();
  const editor = await debug(IN_PROCESS, "flows:line", {}, { storage, threadId: "open" });
  await editor.go("next");
  expect(await call("show_thread")).toContain("Status: paused. Paused before b");
  expect(await call("run_node", { node: "b" })).toContain('"b"');
  expect(await refusal("continue_thread", { threadId: "open" })).toMatch(/in use[^]*ask the user to stop/);
  await editor.go("next");
  await editor.close();
  expect(await call("continue_thread", { threadId: "open" })).toContain('log: ["a", "b", "c"]');
});

test("a session that only looks at a thread follows what an agent does to it", async () => {
  const { call, run, storage } = serverOn();
  await run("approval");
  const editor = await debug(IN_PROCESS, "flows:approval", undefined, { storage, threadId: "approval" });
  await call("continue_thread", { threadId: "approval" });
  await editor.go("langgraph/followStore");
  expect(await editor.request("langgraph/status")).toMatchObject({ reason: "end", cause: "elsewhere" });
  expect(await editor.values()).toMatchObject({ log: ["a", "b", "c"] });
});

test("long results come in pages, with no credential whole or cut, and messages can be removed", async () => {
  const [fromEnv, named] = ["Zq81mVx0pLk3sTw9Rb27", "pw-77-unlisted"];
  const long = Array.from({ length: 4000 }, (_, at) => `line ${at}`).join("\n");
  const State = Annotation.Root({
    ...MessagesAnnotation.spec,
    text: Annotation<string>,
    cuts: Annotation<object>,
    password: Annotation<string>,
  });
  const say = (content: string) => ({ role: "ai", content });
  const graph = new StateGraph(State)
    .addNode("write", () => ({
      text: long,
      password: named,
      messages: [say(`${"x ".repeat(74)}${fromEnv}`), say("Bye")],
    }))
    .addEdge(START, "write")
    .compile();
  const { call, refusal, run, cwd } = serverOf(graph);
  writeFileSync(join(cwd, ".env"), `SHOP_TOKEN=${fromEnv}\n`);
  const texts = [
    await run({}),
    await call("show_thread", { step: 1 }),
    await call("search_thread", { text: "x x" }),
    await call("read_value"),
  ];
  expect(texts[0]).toContain("x [hidden]…");
  for (const text of texts) expect(text).not.toMatch(/Zq81mV|pw-77/);

  const pages = await Promise.all([1, 2, 3].map((page) => call("read_value", { path: "text", page })));
  expect(pages[0]).toContain("call read_value again with page: 2");
  expect(pages.map((text) => /<graph-data>\n([^]*)\n<\/graph-data>/.exec(text)![1]).join("\n")).toBe(long);
  expect(await refusal("read_value", { path: "text", page: 4 })).toContain("1 to 3");

  const [, id] = /id (\S+), ai: Bye/.exec(await refusal("remove_messages", { threadId: "t", ids: ["?"] }))!;
  expect(await call("remove_messages", { threadId: "t", ids: [id] })).toContain("Removed 1 message");
  expect(await call("search_thread", { text: "BYE" })).toMatch(/Step 1: write[^]*Lost from the state\n +an edit/);
});

test("a long run is asked about later, and a workspace's graph runs in its own project", async () => {
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  const graph = new StateGraph(Annotation.Root({ n: Annotation<number> }))
    .addNode("wait", () => released.then(() => ({ n: 2 })))
    .addEdge(START, "wait")
    .compile();
  const { call, cwd } = serverOf(graph, { waitMs: 20, isWorkspace: true, storage: DEFAULT_STORAGE });
  mkdirSync(join(cwd, "shop"));
  for (const name of ["package.json", "graph.ts"]) writeFileSync(join(cwd, "shop", name), "{}");
  expect(await call("run_graph", { graph: "shop/graph.ts:graph", input: { n: 1 } })).toMatch(
    /still running[^]*runId "r1"/,
  );
  await expect.poll(() => call("list_threads")).toMatch(/of shop\/graph.ts:graph: running/);
  release();
  await expect.poll(() => call("check_run")).toMatch(/has finished[^]*of graph.ts:graph[^]*n: 2/);
  mkdirSync(join(cwd, "old", DEFAULT_STORAGE), { recursive: true });
  writeFileSync(join(cwd, "old", DEFAULT_STORAGE, STORE_FILE), "no database ".repeat(100));
  expect(await call("list_threads")).toMatch(/is damaged[^]*of shop\/graph.ts:graph: end/);
  expect(await call("read_value", { graph: "shop/graph.ts", path: "n" })).toContain("\n2\n");
});

test("no credential is in a run's output, an indented value or a list of threads, and a cancelled thread is free", async () => {
  const [typed, lines] = ["Tq81mVx0pLk3", ["MIIEvQIBADANBgkq1", "hkiG9w0BAQEFAASC2"]];
  let onWait!: () => void;
  const waiting = new Promise<void>((resolve) => (onWait = resolve));
  const State = Annotation.Root({ api_key: Annotation<string>, pem: Annotation<string>, n: Annotation<number> });
  const graph = new StateGraph(State)
    .addNode("sign", () => ({ pem: lines.join("\n") }))
    .addNode("wait", ({ n }) => (n ? {} : new Promise<never>(() => onWait())))
    .addEdge(START, "sign")
    .addEdge("sign", "wait")
    .compile();
  const { link } = inProcessLink(() => ({ graph }));
  const printing: typeof link = (project, output) => (output("stdout", `got ${typed}\n`), link(project, output));
  const { server, call, cwd, storage } = serverOf(graph, { link: printing });
  writeFileSync(join(cwd, ".env"), `SIGNING_KEY="${lines.join("\n")}"\n`);

  const cancel = new AbortController();
  const args = { graph: "graph.ts:graph", threadId: "t", input: { api_key: typed } };
  const cancelled = server.call("run_graph", args, { signal: cancel.signal, progress() {} });
  await waiting;
  cancel.abort();
  const [{ text }, finished] = await Promise.all([
    cancelled,
    call("continue_thread", { threadId: "t", values: { n: 1 } }),
  ]);
  expect([text, finished]).toEqual([expect.stringContaining("got [hidden]"), expect.stringContaining("has finished")]);
  const again = await call("continue_thread", { threadId: "t" });
  expect(again).toContain("No step is left to run there. To run one again, give fromStep.");
  const listed = await serverOf(graph, { storage }).refusal("show_thread", { threadId: "u" });
  expect(finished + listed + (await call("search_thread", { text: "hkiG" }))).not.toMatch(/Tq81mV|MIIEvQ|AQEFAA/);
});

test("a call says where its prompt is not what the state has", async () => {
  const model = new FakeListChatModel({ responses: ["Which order?"] });
  const masked = async ({ messages }: typeof MessagesAnnotation.State) => ({
    messages: await model.invoke(messages.map(({ text }) => text.replace(/\d+/, "[number]"))),
  });
  const graph = new StateGraph(MessagesAnnotation).addNode("ask", masked).addEdge(START, "ask").compile();
  const { run, call } = serverOf(graph);
  await run({ messages: ["Hello", "Track 42"] });
  expect(await call("show_call")).toMatch(
    /this\n {2}not sent: human: Track 42\n {2}only sent: human: Track \[number\]\n\n/,
  );
});
