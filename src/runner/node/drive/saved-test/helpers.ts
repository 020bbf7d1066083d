/** The functions at the foot of a saved test. Each has only the lines that the test needs. Types are in «these». */
import type { RunnerParams } from "../../../../protocol/runner/methods";
import { quoted } from "./code";
import type { Imports } from "./imports";

const LANGGRAPH = "@langchain/langgraph";

const lines = (...parts: (string | false)[]): string => parts.filter((part) => part !== false).join("\n");

/** A Jest file has no types, as the project may be unable to compile them. */
export function withTypesFor({ runner }: Imports, helper: string): string {
  return helper.replace(/«(.*?)»/g, runner === "jest" ? "" : "$1");
}

export function runHelper(imports: Imports, answers: boolean): string {
  const names = ["Annotation", "START", "Send", "StateGraph", "isCommand", "isParentCommand"];
  for (const name of answers ? [...names, "Command", "MemorySaver"] : names) imports.use(LANGGRAPH, name);
  return lines(
    "/** Calls the node in a graph of its own, with no reducer or router after it. */",
    `async function run(node«: any», state«: any», { input = state${answers ? ", answers = []" : ""} }«: any» = {}) {`,
    "  let result«: unknown»;",
    answers && "  // Values are kept as they are, as JSON cannot hold them all.",
    answers &&
      '  const serde«: any» = { dumpsTyped: (value«: any») => ["json", value], loadsTyped: (_«: any», value«: any») => value };',
    "  const alone = new StateGraph(Annotation.Root(Object.fromEntries(stateKeys.map((key) => [key, Annotation]))))",
    '    .addNode("under test", async (_state, nodeConfig) => {',
    "      result = await node.bound.invoke(input, nodeConfig).catch((error«: unknown») => {",
    "        if (isParentCommand(error)) return error.command;",
    "        throw error;",
    "      });",
    "    })",
    '    .addConditionalEdges(START, () => (input === state ? "under test" : new Send("under test", input)))',
    `    .compile({ store${answers ? ", checkpointer: new MemorySaver(serde)" : ""} });`,
    "  await inEnvironment(() => alone.invoke(state, config));",
    answers &&
      "  for (const resume of answers) await inEnvironment(() => alone.invoke(new Command({ resume }), config));",
    "",
    "  const update«: Record<string, unknown>» = {};",
    "  for (const part of [result].flat()) {",
    "    const values«: any» = (isCommand(part) ? part.update : part) ?? {};",
    "    for (const [key, value] of Array.isArray(values) ? values : Object.entries(values)) {",
    "      if (stateKeys.includes(key)) update[key] = key in update ? [update[key], value].flat() : value;",
    "    }",
    "  }",
    "  const targets = [result].flat().flatMap((part) => (isCommand(part) && part.goto) || []);",
    "  const goto = new Set(targets.map((target«: any») => target.node ?? target));",
    '  return { update: comparable(update), goto: [...goto].filter((name) => name !== "__end__").sort() };',
    "}",
  );
}

/** `tags` are those of the expected values. */
export function comparableHelper(tags: Set<string>): string {
  return lines(
    "/** Leaves out what differs from run to run: the ids and metadata of messages. */",
    "function comparable(value«: any»)«: unknown» {",
    "  if (Array.isArray(value)) return value.map(comparable);",
    tags.has("message") &&
      lines(
        '  if (typeof value?.getType === "function") {',
        '    if (value.getType() === "remove") return { type: "remove", id: value.id };',
        "    const calls = value.tool_calls?.map(({ name, args }«: any») => ({ name, args }));",
        "    return {",
        "      type: value.getType(),",
        "      content: value.content,",
        "      name: value.name ?? undefined,",
        "      tool_calls: calls?.length ? calls : undefined,",
        "      tool_call_id: value.tool_call_id,",
        '      status: value.status === "error" ? "error" : undefined,',
        "      artifact: comparable(value.artifact ?? undefined),",
        "    };",
        "  }",
      ),
    tags.has("overwrite") &&
      "  if (value?.__overwrite__ !== undefined) return { __overwrite__: comparable(value.__overwrite__) };",
    "  if (!value || Object.getPrototypeOf(value) !== Object.prototype) return value;",
    "  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, comparable(member)]));",
    "}",
  );
}

export const ENVIRONMENT_HELPER = lines(
  "/** Other tests in this process see neither these variables nor those that the graph's code sets. */",
  "async function inEnvironment«<Result>»(work«: () => Result»)«: Promise<Awaited<Result>>» {",
  "  const exchange = (next«: typeof env») => {",
  "    const before = { ...process.env };",
  "    for (const name in before) if (!(name in next)) delete process.env[name];",
  "    Object.assign(process.env, next);",
  "    return before;",
  "  };",
  "  const outer = exchange(env);",
  "  try {",
  "    return await work();",
  "  } finally {",
  "    env = exchange(outer);",
  "  }",
  "}",
);

export const REQUIRE_HELPER = lines(
  "/** The project's modules are loaded anew, and other tests keep their own copies. */",
  "function requireAnew(path: string) {",
  "  const takeOut = () => {",
  '    const own = Object.entries(require.cache).filter(([file]) => !file.includes("node_modules"));',
  "    for (const [file] of own) delete require.cache[file];",
  "    return Object.fromEntries(own);",
  "  };",
  "  const others = takeOut();",
  "  try {",
  "    return require(path);",
  "  } finally {",
  "    takeOut();",
  "    Object.assign(require.cache, others);",
  "  }",
  "}",
);

export function repliesHelper(imports: Imports, { mark, pattern }: RunnerParams<"writeTest">["varying"]): string {
  imports.use("@langchain/core/language_models/chat_models", "BaseChatModel");
  const isJest = imports.runner === "jest";
  for (const name of isJest ? ["afterEach", "jest"] : ["onTestFinished"]) imports.useOfRunner(name);
  const spyOn = isJest ? "jest.spyOn" : "vi.spyOn";
  return lines(
    isJest &&
      lines(
        "const atTheEnd = [];",
        "const onTestFinished = (work) => atTheEnd.unshift(work);",
        "afterEach(() => atTheEnd.splice(0).forEach((work) => work()));",
        "",
      ),
    "/** Every chat model answers with these. A prompt that is not among them fails the test. */",
    "function replyWith(replies«: { prompt: string[]; reply: any }[]») {",
    "  const unused = new Set(replies);",
    "  const answer = (messages«: any[]») => {",
    '    const textOf = (block«: any») => (typeof block === "string" ? block : (block.text ?? ""));',
    '    const lines = messages.map((each) => `${each.getType()}: ${[each.content].flat().map(textOf).join("")}`);',
    '    const sent = ({ prompt }«: { prompt: string[] }») => marked(lines.join("\\n"), prompt.join("\\n"));',
    '    const fits = (each«: { prompt: string[] }») => sent(each) === each.prompt.join("\\n");',
    "    const found = [...unused].find(fits) ?? replies.find(fits) ?? [...unused][0] ?? replies.at(-1)«!»;",
    "    // It does not throw, as the node might catch that.",
    isJest
      ? '    atTheEnd.push(() => expect({ prompt: sent(found) }).toEqual({ prompt: found.prompt.join("\\n") }));'
      : '    expect.soft(sent(found), "The prompt has changed").toBe(found.prompt.join("\\n"));',
    '    if (!unused.delete(found) && !fits(found)) throw new Error("The recorded step made no such model call.");',
    "    return [{ text: found.reply.text, message: found.reply }];",
    "  };",
    "  const model«: any» = BaseChatModel.prototype;",
    "  const spies = [",
    `    ${spyOn}(model, "generate").mockImplementation(async (prompts«: any») => ({ generations: prompts.map(answer) })),`,
    `    ${spyOn}(model, "_streamIterator").mockImplementation(async function* («this: any, »...call«: unknown[]») {`,
    "      yield await this.invoke(...call);",
    "    }),",
    "  ];",
    "  onTestFinished(() => spies.forEach((spy) => spy.mockRestore()));",
    "}",
    "",
    `/** In a recorded prompt, ${mark} stands for any date, time, UUID or stack trace. */`,
    "function marked(sent«: string», recorded«: string») {",
    `  const varying = new RegExp(${quoted(pattern)});`,
    "  const parts = recorded.split(varying);",
    `  return sent.split(varying).map((part, at) => (parts[at] === ${quoted(mark)} ? parts[at] : part)).join("");`,
    "}",
  );
}
