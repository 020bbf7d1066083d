/** Older versions of LangGraph.js, side by side in a workspace that real pnpm installs. */
import { execFile } from "node:child_process";
import { cpSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, describe, expect, it } from "vitest";
import { startClient } from "../support/dap";
import { graphOf, IMPORT, refusalOf } from "./command";
import { bareFolder, REPOSITORY, write } from "./scratch";

const GRAPHS = `
import { AIMessage } from "@langchain/core/messages";
import { FakeListChatModel } from "@langchain/core/utils/testing";
import { Annotation, interrupt, MessagesAnnotation, Send, START, StateGraph } from "@langchain/langgraph";

const State = Annotation.Root({ ...MessagesAnnotation.spec, n: Annotation<number> });
const model = new FakeListChatModel({ responses: ["hello"] });
const inner = new StateGraph(State)
  .addNode("double", ({ n }) => ({ n: n * 2 }))
  .addNode("ask", ({ n }) => ({ n: n + interrupt("Add?") }))
  .addEdge(START, "double")
  .addEdge("double", "ask")
  .compile();

export const graph = new StateGraph(State)
  .addNode("chat", async ({ messages }) => ({ messages: [await model.invoke(messages)] }))
  .addNode("inner", inner)
  .addNode("say", ({ n }) => {
    if (n < 0) throw new Error("negative");
    return { messages: [new AIMessage(String(n))] };
  })
  .addEdge(START, "chat")
  .addEdge("chat", "inner")
  .addConditionalEdges("inner", ({ n }) => [new Send("say", { n }), new Send("say", { n: n + 1 })], ["say"])
  .compile();

const Log = Annotation.Root({ log: Annotation({ reducer: (a, b) => a.concat(b), default: () => [] }), n: Annotation });
export const awkward = new StateGraph(Log)
  .addNode("work", ({ n }) => ({ log: [n] }))
  .addNode("ask", () => ({ log: [interrupt("One?"), interrupt("Two?")] }))
  .addNode("after", () => ({ log: ["after"] }))
  .addNode("deferred", () => ({ log: ["deferred"] }), { defer: true })
  .addConditionalEdges(START, () => [1, 2].map((n) => new Send("work", { n })), ["work"])
  .addEdge("work", "deferred")
  .addEdge("work", "ask")
  .addEdge("ask", "after")
  .compile();

export const mistaken = new StateGraph(Log)
  .addNode("work", async () => {
    try {
      interrupt("May I?");
    } catch {}
    return { lgo: [] };
  })
  .addNode("left", () => ({ n: 1 }))
  .addNode("right", () => ({ n: 2 }))
  .addEdge(START, "work")
  .addConditionalEdges("work", () => ["left", "right", "rihgt"])
  .compile();
`;

/** Its calls are in a list of functions, where the text does not show them. */
const SCRIPT = `${GRAPHS}
const trials = [() => model.invoke("trial"), () => graph.invoke({ n: 3 })];
console.log(await trials[0]());
console.log(await trials[1]());
`;

/** What only repeats on an older version what other tests check on the newest is left to `npm run test:oldest`. */
const SWEEPS = process.env.TEST_STACK === "oldest";

const root = bareFolder();

beforeAll(async () => {
  cpSync(join(REPOSITORY, "test/projects/pnpm-workspace"), root, { recursive: true });
  cpSync(join(REPOSITORY, "test/fixtures/runner/own_data.ts"), join(root, "v0.4/own-data.ts"));
  write(root, {
    "v0.3/graph.ts": `${IMPORT}\nexport const graph = ${graphOf("1")};`,
    "v0.4/graph.ts": GRAPHS,
    "v0.4/script.mts": SCRIPT,
    "v1.0/graph.cts": GRAPHS,
    "app/graph.ts": `import "@langchain/langgraph";\nexport { graph } from "on-0.4";`,
  });
  const pnpm = join(REPOSITORY, "node_modules/pnpm/bin/pnpm.cjs");
  const store = join(homedir(), ".cache/langgraph-debugger/pnpm-store");
  const options = ["--frozen-lockfile", "--ignore-scripts", "--config.update-notifier=false", `--store-dir=${store}`];
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: process.env.REGISTRY_CA_CERTS };
  await promisify(execFile)(process.execPath, [pnpm, "install", ...options], { cwd: root, env });
});

const SWEPT = [
  ["0.4", "v0.4/graph.ts:graph"],
  ["1.0, as CommonJS", "v1.0/graph.cts:graph"],
];

describe.each([["0.4, from a package that also has 1.0", "app/graph.ts"], ...(SWEEPS ? SWEPT : [])])(
  "LangGraph.js %s",
  (_, graph) => {
    it("steps, resumes, rewinds, edits and fails as the newest does", async () => {
      const client = startClient();
      const input = { n: 1, messages: [{ role: "user", content: "Hi" }] };
      expect((await client.launch({ cwd: root, graph, input })).reason).toBe("entry");
      expect((await client.frames())[0]).toMatchObject({ name: "chat", line: 16 });
      expect(await client.where("next")).toBe("step inner");
      expect((await client.request("langgraph/calls", {})).calls).toMatchObject([{ kind: "model", node: "chat" }]);
      expect(await client.where("stepIn")).toBe("step double < inner");
      expect(await client.go("continue")).toBe("interrupt");
      expect((await client.state()).interrupts).toMatchObject([{ value: "Add?" }]);
      expect(await client.go("langgraph/resume", { value: 10 })).toBe("end");
      expect(await client.contents()).toEqual(["Hi", "hello", "12", "13"]);
      const firstEnd = (await client.state()).checkpointId;

      await client.rewindTo("inner");
      await client.go("langgraph/edit", { values: { n: 5 } });
      await client.go("langgraph/removeMessages", { ids: [(await client.messages())[0].id] });
      expect(await client.go("continue")).toBe("interrupt");
      expect(await client.go("langgraph/resume", { value: 0 })).toBe("end");
      expect(await client.contents()).toEqual(["hello", "10", "11"]);
      expect(await client.contents(firstEnd)).toEqual(["Hi", "hello", "12", "13"]);

      await client.rewindTo("ask");
      expect(await client.go("continue")).toBe("interrupt");
      expect(await client.go("langgraph/resume", { value: -9 })).toBe("exception");
      expect((await client.state()).error).toMatchObject({
        message: expect.stringMatching(/negative|Multiple errors/),
      });
      const { findings } = await client.request("langgraph/findings");
      expect(findings.filter(({ kind }) => kind !== "no-checkpointer")).toEqual([]);
    });
  },
);

if (SWEEPS) {
  it.each(["v0.4/graph.ts", "v1.0/graph.cts"])(
    "LangGraph.js in %s edits a Send, asks twice and defers a node",
    async (file) => {
      const client = startClient();
      await client.launch({ cwd: root, graph: `${file}:awkward`, input: {} });
      await client.go("langgraph/edit", { values: { n: 9 }, taskId: (await client.state()).tasks[1].id });
      expect(await client.go("continue")).toBe("interrupt");
      expect(await client.go("langgraph/resume", { value: "a" })).toBe("interrupt");
      expect(await client.go("langgraph/resume", { value: "b" })).toBe("end");
      expect((await client.values()).log).toEqual([1, 9, "a", "b", "after", "deferred"]);
    },
  );

  it("LangGraph.js 0.4 has the findings of the newest", async () => {
    const client = startClient();
    await client.launch({ cwd: root, graph: "v0.4/graph.ts:mistaken", input: {}, stopOnEntry: false });
    const { findings } = await client.request("langgraph/findings");
    expect(findings.map(({ kind, node }) => `${kind} ${node}`)).toEqual([
      "unknown-key work",
      "unknown-node work",
      "caught-interrupt work",
      "conflicting-writes left",
      "conflicting-writes right",
    ]);
  });

  it("a script on LangGraph.js 0.4 loads without its calls", async () => {
    const client = startClient();
    await client.launch({ cwd: root, graph: "v0.4/script.mts:graph" });
    const { sampleInput } = await client.request("langgraph/inputForm");
    expect([sampleInput, client.printed()]).toEqual([{ n: 3 }, []]);
    expect(client.output("console")).toMatch(/trials\[0\].*\(calls a graph.*\n.*trials\[1\].*\(calls a graph/);
    expect(await client.go("langgraph/send", { input: sampleInput!, stopOnEntry: false })).toBe("interrupt");
  });
}

it("refuses LangGraph.js 0.3 by name", async () => {
  expect(await refusalOf(root, "v0.3/graph.ts")).toMatch(
    /@langchain\/langgraph 0\.3\.12 .* too old.* 0\.4\.0 to .* "pnpm add @langchain\/langgraph@0\.4 @langchain\/core@0\.3"/,
  );
});

describe("a graph that a node calls with a `configurable` of its own, which to LangGraph.js 0.4 is a separate run", () => {
  it("is stepped into, and remembers its calls without writing its checkpointer", async () => {
    const client = startClient();
    await client.launch({ cwd: root, graph: "v0.4/own-data.ts:graph", input: {} });
    const first = "earlier asked first";
    expect((await client.request("langgraph/runNode", { node: "outer" })).update).toEqual({ log: [first] });
    expect(await client.where("stepIn")).toBe("step first < outer");
    expect(await client.values()).toEqual({ log: ["earlier", "asked"] });
    expect(await client.where("next")).toBe("step second < outer");
    expect(await client.where("stepIn")).toBe("step deep < second < outer");
    expect(await client.go("continue")).toBe("end");
    expect(await client.go("langgraph/send", { input: {} })).toBe("end");
    expect(await client.values()).toEqual({ log: [first, `${first} asked first`] });
    expect(client.printed()).toEqual([]);
  });

  it("goes on after the run, if its node has not waited for it", async () => {
    const client = startClient();
    const { reason } = await client.launch({
      cwd: root,
      graph: "v0.4/own-data.ts:forgetful",
      input: {},
      stopOnEntry: false,
    });
    expect(reason).toBe("end");
    await expect.poll(() => client.printed(), { timeout: 5000 }).toEqual(["ended"]);
  });
});
