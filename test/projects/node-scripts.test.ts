/** Scripts in TypeScript and JavaScript load without their calls. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import type { LaunchAttributes } from "../../src/protocol/client/launch";
import type { Json } from "../../src/protocol/values";
import { LinkedClient } from "../support/dap";
import { startModelServer } from "../support/model-server";
import { Asked } from "../support/prompts";
import { textOf } from "../support/providers/provider";
import { builder, CJS, ESM, GRAPH, HI as INPUT, saying, SCRIPTS, type Script } from "./node-scripts";
import { project } from "./scratch";
import { sharedRunnerLink } from "./shared-runner";

const link = sharedRunnerLink();
const HI = { messages: [{ role: "user", content: "Hi" }] };

async function prepare({ files, name }: Script) {
  const [file, source] = Object.entries(files)[0]!;
  const cwd = project({ ...files, [file]: `${file.endsWith(".cjs") ? CJS : ESM}\n${source}`, "kept.txt": "kept" });
  const server = await startModelServer();
  const client = new LinkedClient(link);
  onTestFinished(async () => void (await Promise.all([client.close(), server.close()])));
  const graph = join(cwd, file) + (name ? `:${name}` : "");
  const asked = new Asked(client);
  const launch = (more?: Partial<LaunchAttributes>) => asked.launch({ graph, cwd, env: server.env, ...more });
  return { cwd, server, client, asked, launch };
}

test.each(Object.entries(SCRIPTS))("loads a script with %s", async (_, script) => {
  const { cwd, server, client, launch } = await prepare(script);
  await launch();
  const { sampleInput = null, configurable, context } = await client.request("langgraph/inputForm");
  expect(sampleInput).toEqual(script.sample === undefined ? HI : script.sample);
  expect({ configurable, context }).toEqual(script.settings ?? {});
  expect(client.output("console")).toMatch(script.reports ?? /left out/);
  expect(server.requests).toEqual([]);

  expect(await client.go("langgraph/send", { input: HI as Json, stopOnEntry: false })).toBe("end");
  const system = script.system ? [script.system] : [];
  expect(server.requests.map(({ messages }) => messages.map(({ content }) => textOf(content)))).toEqual([
    [...system, "Hi"],
  ]);
  await expect.poll(() => client.printed()).toEqual(script.system ? [] : ["node ran"]);
  expect(client.output("stderr")).toBe("");
  expect(readFileSync(join(cwd, "kept.txt"), "utf8")).toBe("kept");
});

test("a graph that needs a call's result loads only when that call is allowed, and no other is made", async () => {
  const files = {
    "a.mts": `import { persona } from "./persona.mts";
      export const graph = ${builder(saying("persona"))}.compile();
      await graph.invoke(${INPUT});`,
    "persona.mts": `${ESM}
      export const trial = await model.invoke("trial");
      const reply = await model.invoke("needed").catch(console.error);
      export const persona = reply.content;`,
  };
  const refused = await prepare({ files });
  await expect(refused.launch()).rejects.toThrow(/needs "reply", .* at .*persona\.mts:3\..*\n.*allowCallsAtLoad/);
  expect([refused.server.requests, refused.client.output("stderr")]).toEqual([
    [],
    expect.not.stringMatching(/^\s+at /m),
  ]);

  const { launch, server, client } = await prepare({ files });
  await launch({ allowCallsAtLoad: true });
  expect(server.requests.map(({ messages }) => messages[0]!.content)).toEqual(["needed"]);
  expect(client.output("console")).toContain("made the calls that the graph needs: persona.mts:3.");
});

test("a script runs with the recursion limit of its own call", async () => {
  const source = `const graph = new StateGraph(MessagesAnnotation).addNode("a", () => ({})).addEdge("__start__", "a").addEdge("a", "a").compile();
await graph.invoke({ messages: [] }, { recursionLimit: 3 });`;
  const { client, launch } = await prepare({ files: { "a.mts": source } });
  await launch();
  await client.go("langgraph/send", { input: HI as Json, stopOnEntry: false });
  expect((await client.state()).error?.message).toContain("Recursion limit of 3 reached");
});

test("embeddings count as a call in a script, and as set-up in a module", async () => {
  const source = `const index = { vectors: [], async addTexts(text) { this.vectors.push(await embed(text)); } };
    const embed = (input) => fetch(process.env.OPENAI_BASE_URL + "/embeddings", { method: "POST", body: input });
    await index.addTexts("text");
    console.log((await fetch(process.env.OPENAI_BASE_URL + "/health")).status);
    export const graph = ${builder(saying("String(index.vectors.length)"))}.compile();`;
  const script = await prepare({ files: { "a.mjs": `${source}\nawait graph.invoke(${INPUT});` } });
  await expect(script.launch()).rejects.toThrow(/needs "index", .*a\.mjs:4\./);

  const { launch, client, server } = await prepare({ files: { "a.mjs": source } });
  await launch();
  await client.go("langgraph/send", { input: HI, stopOnEntry: false });
  expect(server.requests[0]!.messages[0]!.content).toBe("1");
  expect([client.printed(), client.output("console")]).toEqual([["404"], ""]);
});

test.each([
  ["a.mts", `const unused: number = JSON.parse("1").a.b;\n${GRAPH}\nawait graph.invoke(${INPUT});`],
  [
    "a.cjs",
    `async function main() { await null; JSON.parse("1").a.b; ${GRAPH} await graph.invoke(${INPUT}); }
    main().catch((error) => { console.error(error); process.exit(1); });`,
  ],
])("an error before the graph fails the load of %s with its line", async (file, source) => {
  const { launch } = await prepare({ files: { [file]: source } });
  await expect(launch()).rejects.toThrow(new RegExp(`failed at .*${file}:2: TypeError`));
});

test.each(["a.mts", "a.mjs"])(
  "a node on a guarded line of %s keeps its place, and is not saved as a test",
  async (file) => {
    const line = `export const graph = ${builder(saying("'x'"))}.compile();`;
    const { launch, client } = await prepare({ files: { [file]: `${line}\nawait graph.invoke(${INPUT});` } });
    await launch();
    await client.go("langgraph/send", { input: HI, stopOnEntry: true });
    expect(await client.frames()).toMatchObject([{ line: 2, column: line.indexOf("async") + 1 }]);
    await client.go("continue");
    await expect(client.request("langgraph/saveAsTest", {})).rejects.toThrow(
      /a\.m.s:3 would then really run.*main guard/,
    );
  },
);

test("a read that the graph needs is asked for, a chat loop's is not, and no answer ends the load", async () => {
  const files = {
    "a.mjs": `const rl = createInterface({ input: process.stdin });
      await rl.question("Ready?");
      let tone;
      while (!tone) try { tone = await rl.question("Tone: "); } catch (error) { console.error(error); }
      const graph = ${builder(saying("tone"))}.compile();
      for (;;) await graph.invoke({ messages: [await rl.question("You: ")] });`,
  };
  const cancelled = await prepare({ files });
  await expect(cancelled.asked.answering(cancelled.launch(), null)).rejects.toThrow(/Tone/);

  const { asked, launch, client, server } = await prepare({ files });
  await asked.answering(launch(), "dry");
  await client.go("langgraph/send", { input: HI, stopOnEntry: false });
  expect([asked.count, server.requests[0]!.messages[0]!.content]).toEqual([1, "dry"]);
});

test.each([
  [
    "a listener",
    `let take; rl.on("line", (line) => take?.(line)); const read = () => new Promise((to) => (take = to));`,
  ],
  ["an iterator", `const lines = rl[Symbol.asyncIterator](); const read = async () => (await lines.next()).value;`],
])("%s from the load gets a question when a node waits for it, and at no other time", async (_, reading) => {
  const source = `const rl = createInterface({ input: process.stdin });
    ${reading}
    const inner = ${builder(saying("await read()"))}.compile();
    export const graph = new StateGraph(MessagesAnnotation)
      .addNode("slow", () => new Promise((resolve) => setTimeout(resolve, 400, {}))).addNode("inner", inner)
      .addEdge(START, "slow").addEdge("slow", "inner").compile();`;
  const { asked, launch, client, server } = await prepare({ files: { "a.mjs": source } });
  await launch();
  await client.breakAt("inner/chat");
  await client.go("langgraph/send", { input: HI, stopOnEntry: false });
  await setTimeout(400);
  expect(asked.count).toBe(0);
  await client.breakAt();
  await asked.answering(client.go("continue"), null);
  expect((await client.state()).error?.message).toMatch(/cancelled/);
  await asked.answering(client.go("continue"), "typed");
  expect([asked.count, server.requests[0]!.messages[0]!.content]).toEqual([2, "typed"]);
});
