/** Scripts in the styles of public tutorials. Each has a graph that answers a question through the model. */

const IMPORTS = {
  "@langchain/langgraph": "Annotation, MemorySaver, MessagesAnnotation, START, StateGraph",
  "@langchain/core/messages": "HumanMessage, SystemMessage",
  "@langchain/core/tools": "tool",
  "@langchain/openai": "ChatOpenAI, OpenAIEmbeddings",
  "node:fs": "appendFileSync, createWriteStream, readFileSync, writeFileSync",
  "node:readline/promises": "createInterface",
};
const headOf = (line: (names: string, from: string) => string): string =>
  Object.entries(IMPORTS)
    .map(([from, names]) => line(names, from))
    .join(" ");

/** Each is one line, so that a script's lines count from 2. */
export const ESM = `${headOf((names, from) => `import { ${names} } from "${from}";`)} const model = new ChatOpenAI({ model: "m" });`;
export const CJS = `${headOf((names, from) => `const { ${names} } = require("${from}");`)} const model = new ChatOpenAI({ model: "m" });`;

export const builder = (node = "chat"): string =>
  `new StateGraph(MessagesAnnotation).addNode("chat", ${node}).addEdge(START, "chat")`;
/** A node that adds a system message. */
export const saying = (text: string): string =>
  `async (state) => ({ messages: [await model.invoke([new SystemMessage(${text}), ...state.messages])] })`;

const CHAT = `async function chat(state) { console.log("node ran"); return { messages: [await model.invoke(state.messages)] }; }`;
export const GRAPH = `${CHAT} const graph = ${builder()}.compile();`;
export const HI = `{ messages: [{ role: "user", content: "Hi" }] }`;
const RL = `const rl = createInterface({ input: process.stdin, output: process.stdout });`;
const POST = `{ method: "POST", body: JSON.stringify({ model: "m", messages: [{ role: "user", content: "trial" }] }) }`;

export interface Script {
  /** The first is the graph's, and gets the imports that its extension asks for. */
  files: Record<string, string>;
  name?: string;
  /** Default: `HI`. */
  sample?: object | null;
  settings?: { configurable?: object; context?: object };
  /** What the model gets as its system message. */
  system?: string;
  /** Part of the console's report. */
  reports?: RegExp;
}

export const SCRIPTS: Record<string, Script> = {
  "top-level await, and a look at the result": {
    files: {
      "a.mts": `${GRAPH}
        const result: { messages: unknown[] } = await graph.invoke(${HI});
        const { messages: [first, { content }] } = result as any;
        console.log(result.messages.at(-1), first, content);`,
    },
    reports: /line 3: const result.*\(calls a graph, a model or a tool\)\n.*line 4 to 5/,
  },
  "a stream, with the input and the config in variables": {
    files: {
      "a.mjs": `${GRAPH}
        const inputs = { messages: [["user", "Hi"]] }
        const config = { configurable: { thread_id: crypto.randomUUID(), user: "Mina" }, context: { tier: 2 } }
        for await (const chunk of await graph.stream(inputs, { ...config, streamMode: "values" })) console.log(chunk)`,
    },
    settings: { configurable: { user: "Mina" }, context: { tier: 2 } },
  },
  "then and catch, in CommonJS": {
    files: {
      "a.cjs": `${GRAPH}\ngraph.invoke({ messages: [new HumanMessage("Hi")] }).then(console.log).catch(console.error);`,
    },
  },
  "main, a helper and a loop over questions": {
    files: {
      "a.cts": `${GRAPH}
        const history: unknown[] = [];
        async function ask(text: string, { thread = "1" } = {}) {
          history.push(new HumanMessage({ content: \`\${text.trim()}\` }));
          for await (const event of graph.streamEvents({ messages: history }, { version: "v2", configurable: { thread_id: thread } })) console.log(event);
        }
        async function main() { for (const question of [" Hi ", "More"]) await ask(question); }
        main().catch((error) => { console.error(error); process.exit(1); });`,
    },
  },
  "a main guard beside the export": {
    files: {
      "a.cjs": `${GRAPH}
        module.exports = { graph };
        if (require.main === module) { const question = process.argv[2] ?? "Hi"; graph.invoke({ messages: [["human", question]] }); }`,
    },
    reports: /^$/,
  },
  "a chat loop that catches everything": {
    files: {
      "a.mjs": `${GRAPH}
        ${RL}
        while (true) {
          try { console.log(await graph.invoke({ messages: [await rl.question("You: ")] })); } catch (error) { console.error(error); }
        }`,
    },
    sample: null,
  },
  "questions by recursion, and by the line": {
    files: {
      "a.cjs": `const rl = require("node:readline").createInterface({ input: process.stdin });
        ${GRAPH}
        const ask = () => rl.question("> ", async (text) => { await graph.invoke({ messages: [text] }); ask(); });
        ask();
        rl.on("line", (text) => graph.invoke({ messages: [text] })).on("close", () => process.exit(0));`,
    },
    sample: null,
  },
  "trials of a model, a tool, a node, an earlier graph and the provider": {
    files: {
      "a.mjs": `import OpenAI from "openai";
        const reply = await model.invoke("trial");
        console.log(reply.content);
        const shout = tool(() => console.log("tool ran"), { name: "shout" });
        await shout.invoke("trial");
        const earlier = ${builder()}.compile();
        await earlier.invoke({ messages: ["trial"] });
        console.log(await chat({ messages: ["trial"] }));
        const raw = await new OpenAI().chat.completions.create({ model: "m", messages: [{ role: "user", content: "trial" }] });
        const answer = await fetch(process.env.OPENAI_BASE_URL + "/chat/completions", ${POST}).catch(console.error);
        console.log(await answer.json(), raw.choices);
        await fetch(process.env.OPENAI_BASE_URL + "/weather").catch(console.error);
        await new OpenAIEmbeddings().embedQuery("trial");
        ${GRAPH}
        await graph.invoke(${HI});`,
    },
    name: "graph",
    reports: /line 13: await fetch.*\(uses the network\)/,
  },
  "calls that only another file shows": {
    files: {
      "a.mts": `import { chatWith, demo, probe, version } from "./helpers.mjs";
        const word = await probe(model);
        console.log(word.length);
        console.log(version());
        ${GRAPH}
        demo(graph, "Hi").catch(console.error);
        await chatWith(graph);`,
      "helpers.mjs": `import { createInterface } from "node:readline/promises";
        export const version = () => "";
        export async function probe(model) { for (;;) try { return await model.invoke("trial"); } catch (error) { console.error(error); } }
        export const demo = async (graph, content) => graph.invoke({ messages: [{ role: "user", content }] });
        export async function chatWith(graph) { ${RL} for (;;) await graph.invoke({ messages: [await rl.question(">")] }); }`,
    },
  },
  "a chat loop in another file": {
    files: {
      "a.mjs": `import { chatWith } from "./helpers.mjs";\n${GRAPH}\nawait chatWith(graph);`,
      "helpers.mjs": `import { createInterface } from "node:readline/promises";
        export async function chatWith(graph) {
          ${RL}
          for (;;) try { await graph.invoke({ messages: [await rl.question(">")] }); } catch (error) { console.error(error); }
        }`,
    },
    sample: null,
  },
  "pictures, a server and an exit": {
    files: {
      "a.mjs": `import { createServer } from "node:http";
        const out = createWriteStream("kept.txt");
        ${GRAPH}
        const picture = await (await graph.getGraphAsync()).drawMermaidPng();
        writeFileSync("kept.txt", new Uint8Array(await picture.arrayBuffer()));
        out.end();
        createServer(() => graph.invoke(${HI})).listen(0, "127.0.0.1", () => console.log("listening"));
        process.exit(0);`,
    },
    sample: null,
    reports: /line 5: const picture.*\(only shows something\)/,
  },
  "a factory that draws and tries its graph": {
    files: {
      "a.mts": `${CHAT}
        export async function makeGraph() {
          const graph = ${builder()}.compile();
          const picture = await graph.getGraph().drawMermaidPng();
          writeFileSync("kept.txt", new Uint8Array(await picture.arrayBuffer()));
          console.log(await graph.invoke(${HI}));
          return graph;
        }`,
    },
  },
  "one name bound twice, and a node's helpers defined after the first call": {
    files: {
      "a.mjs": `${CHAT}
        let graph = ${builder()}.compile();
        await graph.invoke({ messages: ["trial"] });
        graph = ${builder(saying("tone()"))}.compile({ checkpointer: new MemorySaver() });
        graph.invoke(${HI}, { configurable: { thread_id: "1" } });
        const TONES = ["kind", "brief"].map((each) => each.toUpperCase());
        function tone() { return TONES.join(); }
        console.log("unneeded");`,
    },
    system: "KIND,BRIEF",
  },
  createAgent: {
    files: {
      "a.mts": `import { createAgent } from "langchain";
        const agent = createAgent({ model, tools: [], systemPrompt: "agent" });
        console.log(await agent.invoke(${HI}));`,
    },
    system: "agent",
  },
  "an imported module that is a script itself": {
    files: {
      "a.cts": `import { prompt, demo } from "./prompts";
        console.log(demo.content);
        export const graph = ${builder(saying("prompt"))}.compile();`,
      "prompts.js": `const { ChatOpenAI } = require("@langchain/openai");
        exports.demo = new ChatOpenAI({ model: "m" }).invoke("trial");
        exports.prompt = ["from", "afar"].join(" ");`,
    },
    sample: null,
    system: "from afar",
    reports: /prompts\.js:2: exports\.demo/,
  },
  "a graph inside main, whose client stays open": {
    files: {
      "a.cts": `async function main() {
          const client = { state: "open", close() { this.state = "closed"; } };
          try {
            await new Promise((resolve) => setTimeout(resolve, 5));
            console.log(await model.invoke("trial"));
            const app = ${builder(saying("client.state + LATE"))}.compile();
            const result = await app.invoke(${HI});
            return result;
          } finally { client.close(); }
        }
        main().then(() => process.exit(0), console.error);
        const LATE = "!".repeat(2);`,
    },
    system: "open!!",
  },
  "a graph at the top, whose nodes use what main sets up": {
    files: {
      "a.cjs": `let notes;
        const workflow = ${builder(saying("notes.join()"))};
        const graph = workflow.compile();
        const prepare = async () => { notes = await Promise.resolve(["set"]); };
        (async () => {
          await prepare();
          notes.push("up");
          const question = "Hi";
          await graph.invoke({ messages: [new HumanMessage(question)] });
        })();
        workflow.addNode("later", () => ({}));`,
    },
    system: "set,up",
    reports: /line 12: workflow\.addNode/,
  },
  "a graph inside an awaited function, by its name": {
    files: {
      "a.mjs": `${CHAT}
        const workflow = ${builder()};
        await (async () => {
          const app = workflow.compile();
          ${RL}
          for await (const line of rl) await app.invoke({ messages: [line] });
        })();
        console.log("done");`,
    },
    name: "app",
    sample: null,
  },
  "a graph under a main guard": {
    files: {
      "a.mts": `import { fileURLToPath } from "node:url";
        const build = (text: string) => ${builder(saying("text"))}.compile();
        const run = async () => { const graph = build("guarded"); await graph.invoke(${HI}); };
        const isMain = process.argv[1] === fileURLToPath(import.meta.url);
        if (isMain) void run();`,
    },
    system: "guarded",
  },
  "message objects for a reducer that only joins lists": {
    files: {
      "a.mjs": `const State = Annotation.Root({ messages: Annotation({ reducer: (a, b) => a.concat(b), default: () => [] }) });
        const graph = new StateGraph(State).addNode("chat", ${saying("state.messages[0].getType()")}).addEdge(START, "chat").compile();
        const inputOf = (text) => ({ messages: [new HumanMessage(text)] });
        await Promise.all(["Hi", "More"].map((text) => graph.invoke(inputOf(text))));`,
    },
    system: "human",
  },
  "set-up at the head of a chain of promises": {
    files: {
      "a.cjs": `const db = { async connect() { await new Promise((resolve) => setTimeout(resolve, 50)); db.state = "open"; } };
        const graph = ${builder(saying("db.state"))}.compile();
        db.connect().then(() => graph.invoke(${HI})).then(console.log).finally(() => (db.state = "closed"));`,
    },
    system: "open",
    reports: /line 4: then\(/,
  },
  "set-up that exits if it fails, or closes what it has opened": {
    files: {
      "a.mjs": `const notes = { text: "", load(text) { this.text += text; } };
        const graph = ${builder(saying("notes.text"))}.compile();
        try { notes.load("a"); } catch { process.exit(1); }
        function ingest() { const source = { close() {} }; notes.load("b"); source.close(); }
        ingest();
        if (!process.env.NO_SUCH_KEY) setTimeout(() => process.exit(1));
        await graph.invoke(${HI});`,
    },
    system: "ab",
  },
  "set-up before a server listens, and a graph from another file": {
    files: {
      "a.mts": `import { createServer } from "node:http";
        import { build } from "./build.mjs";
        const notes = { text: "", load(text: string) { this.text = text; } };
        const graph = build(${saying("notes.text")});
        async function start() {
          notes.load("served");
          createServer(() => graph.invoke(${HI})).listen(0, "127.0.0.1", () => console.log("listening"));
        }
        start();`,
      "build.mjs": `${ESM} export const build = (chat) => ${builder()}.compile();`,
    },
    sample: null,
    system: "served",
  },
  "set-up under a main guard, for a graph that is not exported": {
    files: {
      "a.cjs": `let tone;
        const graph = ${builder(saying("tone"))}.compile();
        async function main() { tone = "dry"; await graph.invoke(${HI}); }
        if (require.main === module) main();`,
    },
    system: "dry",
  },
  "a file that a node reads, and one for the results": {
    files: {
      "a.mjs": `writeFileSync("kept.txt", "");
        const graph = ${builder(saying("readFileSync('notes.txt', 'utf8')"))}.compile();
        writeFileSync("notes.txt", "written");
        appendFileSync("kept.txt", JSON.stringify(await graph.invoke(${HI})));`,
    },
    system: "written",
  },
  "helpers in another file that open a file before they draw or call": {
    files: {
      "a.mjs": `import { draw, report } from "./helpers.mjs";\n${GRAPH}\nawait draw(graph);\nawait report(graph);`,
      "helpers.mjs": `import fs from "node:fs";
        export async function draw(graph) { const out = fs.createWriteStream("kept.txt"); out.end(await graph.getGraph().drawMermaidPng()); }
        export const report = async (graph) => { fs.writeFileSync("kept.txt", ""); await graph.invoke(${HI}); };`,
    },
    sample: null,
  },
  "a trial in another file that is awaited later": {
    files: {
      "a.mjs": `import { probe } from "./helpers.mjs";
        const pending = probe(model);
        console.log(await pending);
        ${GRAPH}
        await graph.invoke(${HI});`,
      "helpers.mjs": `export const probe = (model) => model.invoke("trial");`,
    },
    reports: /line 4: console.*\(depends on what was left out\)/,
  },
  "a demo in another file that comes to its call while the graph runs": {
    files: {
      "a.mjs": `import { demo, wake } from "./helpers.mjs";
        const graph = ${builder(saying("await wake()"))}.compile();
        demo(graph);`,
      "helpers.mjs": `let resume;
        export const wake = () => (resume(), new Promise((resolve) => setTimeout(resolve, 100, "awake")));
        export async function demo(graph) { await new Promise((resolve) => (resume = resolve)); await graph.invoke(${HI}); }`,
    },
    sample: null,
    system: "awake",
    reports: /^$/,
  },
  "a graph that an object holds": {
    files: {
      "a.mts": `export class Helper {
          #model = model;
          private flow;
          constructor(private tone: string) { this.flow = ${builder(saying("this.tone"))}.compile(); }
          check() { return this.#model.invoke("trial"); }
          ask(content: string) { return this.flow.invoke({ messages: [{ role: "user", content }] }); }
        }
        (async () => {
          const helper = new Helper("held");
          await helper.check();
          for (const question of ["Hi", "More"]) console.log(await helper.ask(question));
        })();`,
    },
    system: "held",
  },
  "a graph inside main that other files make and call": {
    files: {
      "a.mjs": `import { build, demo } from "./helpers.mjs";
        async function main() { const app = build(${saying("'apart'")}); await demo(app); return "done"; }
        const outcome = await main();
        console.log(outcome.length);`,
      "helpers.mjs": `${ESM} export const build = (chat) => ${builder()}.compile();
        export const demo = (graph) => graph.invoke(${HI});`,
    },
    system: "apart",
  },
};
