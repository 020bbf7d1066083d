/** The functions at the foot of a saved test. They work under any test runner, and need no compiler. */
import type { RunnerParams } from "../../../../protocol/runner/methods";
import { quoted } from "./code";
import type { Imports } from "./imports";

type Step = RunnerParams<"writeTest">;

export function helpersFor({ cases, varying }: Step, imports: Imports): string[] {
  const hasAnswers = cases.some(({ answers }) => answers.length > 0);
  return [
    runHelper(imports, hasAnswers),
    comparableHelper(varying),
    ...(cases.some(({ replies }) => replies.length > 0) ? [repliesHelper(imports)] : []),
    ENVIRONMENT_HELPER,
    ...(imports.isRequired && imports.runner === "vitest" ? [REQUIRE_HELPER] : []),
    ...(imports.runner === "node:test" ? [expectHelper(imports)] : []),
  ];
}

function runHelper(imports: Imports, hasAnswers: boolean): string {
  const names = ["Annotation", "START", "Send", "StateGraph", "isCommand", "isParentCommand"];
  if (hasAnswers) names.push("Command", "MemorySaver");
  for (const name of names) imports.use("@langchain/langgraph", name);
  const serde = `
  // Values are kept as they are, as JSON cannot hold them all.
  const serde = { dumpsTyped: (value) => ["json", value], loadsTyped: (_, value) => value };`;
  const resume = `
  for (const resume of answers) await inEnvironment(() => alone.invoke(new Command({ resume }), config));`;
  return `/** Calls the node in a graph of its own, with no reducer or router after it. */
async function run(node, state, { input = state${hasAnswers ? ", answers = []" : ""} } = {}) {
  let result;${hasAnswers ? serde : ""}
  const alone = new StateGraph(Annotation.Root(Object.fromEntries(stateKeys.map((key) => [key, Annotation]))))
    .addNode("under test", async (_state, nodeConfig) => {
      result = await node.bound.invoke(input, nodeConfig).catch((error) => {
        if (isParentCommand(error)) return error.command;
        throw error;
      });
    })
    .addConditionalEdges(START, () => (input === state ? "under test" : new Send("under test", input)))
    .compile({ store${hasAnswers ? ", checkpointer: new MemorySaver(serde)" : ""} });
  await inEnvironment(() => alone.invoke(state, config));${hasAnswers ? resume : ""}

  const update = {};
  for (const part of [result].flat()) {
    const values = (isCommand(part) ? part.update : part) ?? {};
    for (const [key, value] of Array.isArray(values) ? values : Object.entries(values)) {
      if (stateKeys.includes(key)) update[key] = key in update ? [update[key], value].flat() : value;
    }
  }
  const targets = [result].flat().flatMap((part) => (isCommand(part) && part.goto) || []);
  const goto = new Set(targets.map((target) => target.node ?? target));
  return { update, goto: [...goto].filter((name) => name !== "__end__").sort() };
}`;
}

function comparableHelper({ mark, pattern }: Step["varying"]): string {
  return `/** Leaves out the ids and metadata of messages, and what is ${mark} in the record: a date, an id or a stack trace. */
function comparable(value, recorded) {
  if (recorded === ${quoted(mark)} && value != null) return recorded;
  if (typeof value === "string" && typeof recorded === "string") {
    const varying = new RegExp(${quoted(pattern)});
    const parts = recorded.split(varying);
    return value.split(varying).map((part, at) => (parts[at] === ${quoted(mark)} ? parts[at] : part)).join("");
  }
  if (!value || typeof value !== "object") return value;
  if (Array.isArray(value)) return Array.from(value, (item, at) => comparable(item, recorded?.[at]));
  if (value instanceof Map || value instanceof Set) {
    return new value.constructor(comparable([...value], Array.from(recorded ?? [])));
  }
  if (value.getType?.() === "remove") value = { type: "remove", id: value.id };
  else if (typeof value.getType === "function") {
    value = {
      type: value.getType(),
      content: value.content,
      name: value.name ?? undefined,
      tool_calls: value.tool_calls?.length ? value.tool_calls.map(({ name, args }) => ({ name, args })) : undefined,
      tool_call_id: value.tool_call_id,
      status: value.status === "error" ? "error" : undefined,
      artifact: value.artifact ?? undefined,
    };
  }
  // Of an instance, the fields that were recorded count.
  const isPlain = (each) => !!each && !Object.getPrototypeOf(Object.getPrototypeOf(each) ?? Object.prototype);
  const keysFrom = [value, recorded].find(isPlain);
  if (!keysFrom) return value;
  const keys = Object.keys(keysFrom).filter((key) => value[key] !== undefined);
  return Object.fromEntries(keys.map((key) => [key, comparable(value[key], recorded?.[key])]));
}`;
}

function repliesHelper(imports: Imports): string {
  imports.use("@langchain/core/language_models/chat_models", "BaseChatModel");
  imports.useOfRunner("afterEach");
  return String.raw`const atTheEnd = [];
afterEach(() => atTheEnd.splice(0).forEach((work) => work()));

/** Every chat model answers with these. A prompt that is not among them fails the test. */
function replyWith(replies) {
  const unused = new Set(replies);
  const answer = (messages) => {
    const textOf = (block) => (typeof block === "string" ? block : (block.text ?? ""));
    const lines = messages.map((each) => each.getType() + ": " + [each.content].flat().map(textOf).join(""));
    const sent = ({ prompt }) => comparable(lines.join("\n"), prompt.join("\n"));
    const fits = (each) => sent(each) === each.prompt.join("\n");
    const found = [...unused].find(fits) ?? replies.find(fits) ?? [...unused][0] ?? replies.at(-1);
    // Not now, as the node might catch the error.
    atTheEnd.push(() => expect({ prompt: sent(found) }).toEqual({ prompt: found.prompt.join("\n") }));
    if (!unused.delete(found) && !fits(found)) throw new Error("The recorded step made no such model call.");
    return [{ text: found.reply.text, message: found.reply }];
  };
  const model = BaseChatModel.prototype;
  const { generate, _streamIterator } = model;
  atTheEnd.push(() => Object.assign(model, { generate, _streamIterator }));
  model.generate = async (prompts) => ({ generations: prompts.map(answer) });
  model._streamIterator = async function* (...call) {
    yield await this.invoke(...call);
  };
}`;
}

function expectHelper(imports: Imports): string {
  return `function expect(actual) {
  return { toEqual: (expected) => ${imports.use("node:assert", "deepStrictEqual")}(actual, expected) };
}`;
}

const ENVIRONMENT_HELPER = `/** Other tests in this process see neither these variables nor those that the graph's code sets. */
async function inEnvironment(work) {
  const exchange = (next) => {
    const before = { ...process.env };
    for (const name in before) if (!(name in next)) delete process.env[name];
    Object.assign(process.env, next);
    return before;
  };
  const outer = exchange(env);
  try {
    return await work();
  } finally {
    env = exchange(outer);
  }
}`;

const REQUIRE_HELPER = `/** The project's modules are loaded anew, and other tests keep their own copies. */
function requireAnew(path) {
  const takeOut = () => {
    const own = Object.entries(require.cache).filter(([file]) => !file.includes("node_modules"));
    for (const [file] of own) delete require.cache[file];
    return Object.fromEntries(own);
  };
  const others = takeOut();
  try {
    return require(path);
  } finally {
    takeOut();
    Object.assign(require.cache, others);
  }
}`;
