/** What the host does with a read of the terminal. The graph's file is a function's body, so that its lines are real. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compileFunction } from "node:vm";
import { Annotation, START, StateGraph } from "@langchain/langgraph";
import { describe, expect, test } from "vitest";
import { readSite } from "../../src/runner/node/link/terminal";
import { asksForSecret } from "../../src/session/credentials/rules";
import { questionOf } from "../../src/session/terminal/wording";
import { scratchFolder } from "../support/dap";
import { startInProcess } from "../support/in-process";
import { Asked, everythingKept } from "../support/prompts";

const State = Annotation.Root({ log: Annotation<unknown[]>({ reducer: (a, b) => [...a, ...b], default: () => [] }) });
type Nodes = Record<string, (log: unknown[]) => unknown>;

/** A real runner's own frames are in its bundle, and count for nothing. */
const inputFor = (filename: string) => (text: string) => {
  const { prepareStackTrace } = Error;
  Error.prepareStackTrace = (_error, sites) =>
    ["", ...sites.filter((site) => site.getFileName() === filename)].join("\n    at ");
  const site = readSite();
  Error.prepareStackTrace = prepareStackTrace;
  return site.read(text);
};

/** The code returns its nodes, each of which logs its result. They run in a row, or side by side if it says so. */
function project(code: string, cwd = scratchFolder()) {
  const save = (text: string) =>
    writeFileSync(join(cwd, "graph.js"), `return (async () => { await null;\n${text}\n})()`);
  save(code);
  const seen: unknown[] = [];
  const client = startInProcess(async (filename) => {
    const body = compileFunction(readFileSync(filename, "utf8"), ["input", "seen"], { filename });
    const { parallel, router, ...nodes }: Nodes = await body(inputFor(filename), seen);
    const graph = new StateGraph(State) as unknown as StateGraph<typeof State.spec, never, never, string>;
    let last: string = START;
    for (const [name, node] of Object.entries(nodes)) {
      graph.addNode(name, async ({ log }: typeof State.State) => ({ log: [await node(log)] })).addEdge(last, name);
      if (!parallel) last = name;
    }
    if (router) graph.addConditionalEdges(last, ({ log }: typeof State.State) => router(log) as string);
    return { graph: graph.compile() };
  });
  const asked = new Asked(client);
  const attributes = { graph: "graph.js:graph", cwd, storage: join(cwd, "store"), threadId: "t" };
  return {
    client,
    asked,
    attributes,
    save,
    seen,
    launch: (...answers: (string | null)[]) => asked.answering(asked.launch(attributes), ...answers),
    send: (...answers: (string | null)[]) => asked.answering(client.go("langgraph/send", { input: {} }), ...answers),
    reload: (...answers: string[]) => asked.answering(client.go("langgraph/reload", {}), ...answers),
    error: async () => (await client.state()).error?.message,
  };
}

describe("an answer is kept", () => {
  test("if it is secret or was needed at load, over reloads, restarts, crashes and threads", async () => {
    const code = `const key = await input("Your API key: ");
      const name = await input("Name: ");
      return { a: async () => seen.push([key, name, await input("Password: "), await input("Colour: ")]) };`;
    const { client, asked, seen, save, launch, send, reload } = project(code);
    expect(await launch("key-one", "Ann")).toEqual([
      { id: 1, text: "Your API key: ", secret: true },
      { id: 2, text: "Name: ", secret: false },
    ]);
    await send("pass-two", "red");
    save(`\n\n${code}`);
    await reload();
    client.crash();
    await client.newThread();
    await send("green");
    await client.go("restart", {});
    await asked.answering(client.go("continue"), "blue");
    expect(seen).toEqual(["red", "green", "blue"].map((colour) => ["key-one", "Ann", "pass-two", colour]));
    expect(asked.count).toBe(6);
  });

  test("under its own line, whatever moves, and a loop's in their order", async () => {
    const [first, second] = ["mail", "bank"].map((name) => `seen.push("${name} " + await input("Password: "));\n`);
    const loop = `while (await input("Token: ") !== "good") seen.push("wrong");\nreturn { a() {} };`;
    const { seen, save, launch, reload } = project(first! + second + loop);
    await launch("m", "b", "bad", "good");
    save(`seen.length = 0;\nseen.push("shop " + await input("Password: "));\n${second}${first}${loop}`);
    await reload("s");
    expect(seen).toEqual(["shop s", "bank b", "mail m", "wrong"]);
  });

  test("when its line is edited, unless the question does not say what it is for", async () => {
    const code = (name: string) => `const ${name} = [await input("Your OpenAI key: "), await input("Password: ")];
      seen.push(${name});\nreturn { a() {} };`;
    const { seen, save, launch, reload } = project(code("mail"));
    await launch("k", "m");
    save(code("bank"));
    await reload("b");
    expect(seen.at(-1)).toEqual(["k", "b"]);
  });
});

test("a reload after a save asks nothing new, even if the code catches that, and the next run asks", async () => {
  const { client, asked, seen, save, launch, send } = project("return { a() {} };");
  await launch();
  save(`const key = await input("NEW_API_KEY").catch(() => "none");\nreturn { a: () => seen.push(key) };`);
  await expect(client.request("langgraph/reload", { ifChanged: true })).rejects.toThrow(/"NEW_API_KEY".*next run/);
  expect(asked.count).toBe(0);
  await send("k");
  expect([seen, (await client.request("langgraph/status")).code]).toEqual([["k"], "ready"]);
});

test.each(["sk-typed/9+7\\31", "swordfish", "4711", "type"])(
  "the secret %s is nowhere but in the running code, also after a rewind",
  async (secret) => {
    const { client, asked, attributes, seen, launch, send, reload, error } = project(`return {
      a: async () => ({ kept: "Bearer " + await input("Password: "), json: JSON.stringify(await input("Password: ")) }),
      b(log) { seen.push(log[0]); console.log(log[0].kept); throw new Error("Refused " + log[0].kept); },
    };`);
    await launch();
    await send(secret, secret);
    await reload();
    await client.rewindTo("b");
    await client.go("continue");
    expect(seen).toEqual(Array(2).fill({ kept: `Bearer ${secret}`, json: JSON.stringify(secret) }));
    expect([await error(), client.printed()[0]]).toEqual(["Refused Bearer [hidden]", "Bearer [hidden]"]);
    const views = [
      await client.values(),
      await client.request("evaluate", { expression: "state.log" }),
      await client.request("langgraph/runNode", { node: "a" }),
    ];
    for (const view of views) expect(JSON.stringify(view)).toMatch(/Bearer \[hidden:\w+\]/);
    expect(everythingKept(client, attributes.storage)).not.toContain(`Bearer ${secret.slice(0, 8)}`);
    expect(asked.count).toBe(2);
  },
);

test("a secret that a router answers is neither in its task nor in the finding", async () => {
  const { client, attributes, launch, send } = project(
    `return { a: () => input("Password: "), router: (log) => log[0] };`,
  );
  await launch();
  await send("swordfish");
  expect((await client.request("langgraph/findings")).findings[0]!.message).toMatch(/answered "\[hidden:\w+\]"/);
  expect(everythingKept(client, attributes.storage)).not.toContain("swordfish");
});

test("a secret that is a node's name by chance leaves the route to it alone", async () => {
  const { client, launch, send } = project(
    `return { a: () => input("Password: "), admin() {}, router: (log) => (log.length < 3 ? "admin" : "__end__") };`,
  );
  await launch();
  await send("admin");
  expect((await client.request("langgraph/findings")).findings).toEqual([]);
  expect((await client.history()).flatMap(({ nodes }) => nodes)).toEqual(["a", "admin", "admin"]);
});

test("a later session says that the state lacks a secret", async () => {
  const code = `return { a: () => input("Password: "), b() { throw new Error("no"); } };`;
  const first = project(code);
  await first.launch();
  await first.send("swordfish");
  await first.client.close();
  const { client, launch } = project(code, first.attributes.cwd);
  await launch();
  await client.go("continue");
  expect(client.output("console")).toMatch(/\[hidden:\w+\] in the state stands for a secret/);
});

test("parallel nodes ask one at a time, a secret once, and one Escape does for all", async () => {
  const { client, asked, launch, send, error } =
    project(`const ask = async () => [await input("MY_API_KEY"), await input("?")];
    return { parallel: true, a: ask, b: ask, c: ask };`);
  await launch();
  const run = client.go("langgraph/send", { input: {} });
  await asked.answering(Promise.resolve(), "k");
  const { id } = await asked.next();
  await expect(client.request("langgraph/reply", { id: id + 1, text: "" })).rejects.toThrow(`Reply to ${id}.`);
  await client.request("langgraph/reply", { id });
  expect([await run, await error(), asked.count]).toEqual(["exception", expect.stringContaining("cancelled"), 2]);
  await asked.answering(client.go("continue"), "1", "2", "3");
  await send("4", "5", "6");
  expect((await client.values()).log).toEqual([..."123456"].map((answer) => ["k", answer]));
});

test("a question is withdrawn by a restart, a crash and Stop, also at load", async () => {
  const { client, asked, launch } = project(`return { a: () => input("Name: ") };`);
  await launch();
  await client.request("langgraph/send", { input: {} });
  await asked.next();
  await client.go("restart", {});
  await client.request("continue", {});
  await asked.next();
  client.crash();
  await client.stopped();
  await expect(client.request("langgraph/reply", { id: 2, text: "late" })).rejects.toThrow(/not open/);
  await client.request("continue", {});
  await asked.next();
  await client.close();
  expect(asked.withdrawn).toEqual([1, 2, 3]);

  const loading = project(`await input("Name: ");`);
  const refused = expect(loading.launch()).rejects.toThrow();
  await loading.asked.next();
  await Promise.all([loading.client.close(), refused]);
  expect(loading.asked.withdrawn).toEqual([1]);
});

test("code that asks again after every refusal is put to the user once, and then ended", async () => {
  const { asked, launch, send, error } = project(
    `return { async a() { for (;;) await input("Age: ").catch(() => {}); } };`,
  );
  await launch();
  await send(null);
  expect([await error(), asked.count]).toEqual([expect.stringMatching(/"Age:".*cancelled[^]*kept asking/), 1]);
});

test("a client that cannot ask is told what to do instead", async () => {
  const atLoad = project(`await input("Name: ");`);
  await expect(atLoad.client.launch(atLoad.attributes)).rejects.toThrow(/"Name:".*env file .*\.env/);
  const { client, attributes, send, error } = project(`return { a: () => input("Name: ") };`);
  await client.launch(attributes);
  await send();
  expect(await error()).toMatch(/"Name:".*interrupt\(\)/);
});

test("a prompt asks for a secret if it names one as what it wants", () => {
  const secret = [
    "OPENAI_API_KEY: ",
    "TAVILY_API_KEY is not set. Enter it: ",
    "Enter your API key",
    "apiKey? ",
    "Token",
    "Paste your GitHub token (ghp_…): ",
    "Password for ann@example.com: ",
    "Client secret > ",
    "Enter your API key (or press Enter to skip): ",
  ];
  const plain = [
    "",
    "User: ",
    "Press any key to continue",
    "Max tokens: ",
    "Sort key: ",
    "Keyword: ",
    "Guess the secret number: ",
    "Reset the password for Ann? (y/n) ",
    "The key to good writing is practice.",
    "Draft: the key is in the token.\nYour feedback: ",
  ];
  expect([...secret, ...plain].filter(asksForSecret)).toEqual(secret);
});

test.each([
  [" ", "Hello\n\x1b[1mAge\x1b[0m:", { text: "Age: ", secret: false, printed: true }],
  ["", "Hello\nPaste your token\n\n", { text: "Paste your token", secret: true, printed: true }],
  ["> ", "Paste your token\n", { text: "> ", secret: true }],
  ["Name: ", "Paste your token\n", { text: "Name: ", secret: false }],
  ["", "? Word [input is masked]\nhint\x1b[1A", { text: "? Word [input is masked]", secret: true, printed: true }],
])("the prompt %j after the output %j", (text, printed, question) => {
  expect(questionOf({ text, printed, masked: false, callers: [] })).toEqual(question);
});
