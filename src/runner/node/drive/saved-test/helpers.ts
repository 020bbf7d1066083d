/** The functions at the foot of a saved test. Each has only the lines that the test needs. */
import type { Imports } from "./imports";

const LANGGRAPH = "@langchain/langgraph";

const lines = (...parts: (string | false)[]): string => parts.filter((part) => part !== false).join("\n");

export function runHelper(imports: Imports, answers: boolean): string {
  const names = ["Annotation", "START", "Send", "StateGraph", "isCommand", "isParentCommand"];
  for (const name of answers ? [...names, "Command", "MemorySaver"] : names) imports.use(LANGGRAPH, name);
  return lines(
    "/** Calls the node in a graph of its own, with no reducer or router after it. */",
    `async function run(node: any, state: any, { input = state${answers ? ", answers = []" : ""} }: any = {}) {`,
    "  let result: unknown;",
    answers && "  // Values are kept as they are, as JSON cannot hold them all.",
    answers &&
      '  const serde: any = { dumpsTyped: (value: any) => ["json", value], loadsTyped: (_: any, value: any) => value };',
    "  const alone = new StateGraph(Annotation.Root(Object.fromEntries(stateKeys.map((key) => [key, Annotation]))))",
    '    .addNode("under test", async (_state, nodeConfig) => {',
    "      result = await node.bound.invoke(input, nodeConfig).catch((error: unknown) => {",
    "        if (isParentCommand(error)) return error.command;",
    "        throw error;",
    "      });",
    "    })",
    '    .addConditionalEdges(START, () => (input === state ? "under test" : new Send("under test", input)))',
    `    .compile({ store${answers ? ", checkpointer: new MemorySaver(serde)" : ""} });`,
    "  await alone.invoke(state, config);",
    answers && "  for (const resume of answers) await alone.invoke(new Command({ resume }), config);",
    "",
    "  const update: Record<string, unknown> = {};",
    "  for (const part of [result].flat()) {",
    "    const values: any = (isCommand(part) ? part.update : part) ?? {};",
    "    for (const [key, value] of Array.isArray(values) ? values : Object.entries(values)) {",
    "      if (stateKeys.includes(key)) update[key] = key in update ? [update[key], value].flat() : value;",
    "    }",
    "  }",
    "  const targets = [result].flat().flatMap((part) => (isCommand(part) && part.goto) || []);",
    "  const goto = new Set(targets.map((target: any) => target.node ?? target));",
    '  return { update: comparable(update), goto: [...goto].filter((name) => name !== "__end__").sort() };',
    "}",
  );
}

/** `tags` are those of the expected values. */
export function comparableHelper(tags: Set<string>): string {
  return lines(
    "/** Leaves out what differs from run to run: the ids and metadata of messages. */",
    "function comparable(value: any): unknown {",
    "  if (Array.isArray(value)) return value.map(comparable);",
    tags.has("message") &&
      lines(
        '  if (typeof value?.getType === "function") {',
        '    if (value.getType() === "remove") return { type: "remove", id: value.id };',
        "    const calls = value.tool_calls?.map(({ name, args }: any) => ({ name, args }));",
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

export function repliesHelper(imports: Imports): string {
  imports.use("@langchain/core/language_models/chat_models", "BaseChatModel");
  imports.use("vitest", "vi");
  return lines(
    "/** Every chat model answers with these: by the end of its last message, or else in order. */",
    "function replyWith(replies: { prompt: string; reply: any }[]) {",
    "  const unused = new Set(replies);",
    "  const answer = (messages: any[]) => {",
    "    const fits = ({ prompt }: { prompt: string }) => messages.at(-1).text.endsWith(prompt);",
    "    const found = [...unused].find(fits) ?? replies.find(fits) ?? [...unused][0];",
    '    if (!found) throw new Error("The node made a model call that the recorded step did not make.");',
    "    unused.delete(found);",
    "    return [{ text: found.reply.text, message: found.reply }];",
    "  };",
    "  const model: any = BaseChatModel.prototype;",
    '  vi.spyOn(model, "generate").mockImplementation(async (prompts: any) => ({ generations: prompts.map(answer) }));',
    '  vi.spyOn(model, "_streamIterator").mockImplementation(async function* (this: any, ...call: unknown[]) {',
    "    yield await this.invoke(...call);",
    "  });",
    "}",
  );
}
