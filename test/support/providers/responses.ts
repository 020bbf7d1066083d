/** OpenAI's Responses API. */
import { openAiError } from "./chat-completions";
import {
  AFTER_FIRST_WORD,
  type Answer,
  type ChatMessage,
  piecesOf,
  type Provider,
  type StreamEvent,
  textOf,
  toolsNamed,
  wordsOf,
} from "./provider";

interface Item {
  type?: string;
  id?: string;
  role?: string;
  content?: unknown;
  call_id?: string;
  name?: string;
  arguments?: string;
  output?: unknown;
  status?: string;
  summary?: { type: string; text: string }[];
}

interface Body {
  model: string;
  input: string | Item[];
  instructions?: string;
  stream?: boolean;
  tools?: { name?: string }[];
}

const itemsOf = ({ input }: Body): Item[] => (typeof input === "string" ? [{ role: "user", content: input }] : input);

function messagesOf(body: Body): ChatMessage[] {
  const messages: ChatMessage[] = body.instructions ? [{ role: "system", content: body.instructions }] : [];
  for (const item of itemsOf(body)) {
    if (item.role) messages.push({ role: item.role.replace("developer", "system"), content: textOf(item.content) });
    else if (item.type === "function_call_output") {
      messages.push({ role: "tool", content: textOf(item.output), tool_call_id: item.call_id });
    } else if (item.type === "function_call") {
      if (messages.at(-1)?.role !== "assistant") messages.push({ role: "assistant", content: "" });
      const call = { id: item.call_id!, function: { name: item.name!, arguments: item.arguments! } };
      (messages.at(-1)!.tool_calls ??= []).push(call);
    }
  }
  return messages;
}

/** This API pairs by id alone, so a message may stand between a call and its output. */
function pairingProblem(items: Item[]): string | undefined {
  const waiting = new Set<string | undefined>();
  for (const { type, call_id } of items) {
    if (type === "function_call") waiting.add(call_id);
    if (type === "function_call_output" && !waiting.delete(call_id))
      return `The output ${call_id} has no function call.`;
  }
  return waiting.size > 0 ? `The function calls ${[...waiting].join(", ")} have no output.` : undefined;
}

/** The real API remembers which item followed a reasoning item. Here the follower's id says so. */
const followerId = (reasoningId: string): string => `_after_${reasoningId}`;

function reasoningProblem(items: Item[]): string | undefined {
  for (const [index, { type, id, summary }] of items.entries()) {
    const needed = id?.match(/_after_(.*)/)?.[1];
    if (needed && items[index - 1]?.id !== needed) return `The item ${id} lacks its reasoning item ${needed}.`;
    if (type !== "reasoning") continue;
    if (!summary) return `The reasoning item ${id} has no summary.`;
    const next = items[index + 1];
    const isOfModel = next?.type === "function_call" || next?.role === "assistant";
    const isOfAnother = id && next?.id && !next.id.endsWith(followerId(id));
    if (!isOfModel || isOfAnother) return `The reasoning item ${id} lacks its required following item.`;
  }
  return undefined;
}

const textPart = (text: string) => ({ type: "output_text", text, annotations: [], logprobs: [] });

function outputOf({ tag, text, reasoning, calls }: Answer): Item[] {
  const items: Item[] = calls.map(({ id, name, arguments: json, isCutOff }, index) => ({
    type: "function_call",
    id: `fc_${tag}_${index}`,
    call_id: id,
    name,
    arguments: json,
    status: isCutOff ? "incomplete" : "completed",
  }));
  if (text !== undefined || calls.length === 0) {
    const content = [textPart(text ?? "")];
    items.unshift({ type: "message", id: `msg_${tag}`, role: "assistant", status: "completed", content });
  }
  if (reasoning === undefined) return items;
  const id = `rs_${tag}`;
  items[0]!.id += followerId(id);
  return [{ type: "reasoning", id, summary: reasoning ? [{ type: "summary_text", text: reasoning }] : [] }, ...items];
}

function whole(answer: Answer): object {
  const { input, output } = answer.usage;
  return {
    id: `resp_${answer.serial}`,
    object: "response",
    created_at: Math.floor(Date.now() / 1000),
    model: answer.model,
    status: answer.isCutOff ? "incomplete" : "completed",
    error: null,
    incomplete_details: answer.isCutOff ? { reason: "max_output_tokens" } : null,
    output: outputOf(answer),
    parallel_tool_calls: true,
    tool_choice: "auto",
    tools: [],
    text: { format: { type: "text" } },
    usage: {
      input_tokens: input,
      input_tokens_details: { cached_tokens: 0 },
      output_tokens: output,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: input + output,
    },
  };
}

function* stream(answer: Answer): Iterable<StreamEvent> {
  let sequence = 0;
  const event = (kind: string, fields: object) => {
    const name = `response.${kind}`;
    return { name, data: { type: name, sequence_number: sequence++, ...fields } };
  };
  const response = whole(answer);
  const begun = { ...response, status: "in_progress", incomplete_details: null, output: [], usage: null };
  yield event("created", { response: begun });
  for (const [output_index, item] of outputOf(answer).entries()) {
    const added = (empty: Item) => event("output_item.added", { output_index, item: { ...item, ...empty } });
    const within = (kind: string, fields: object) => event(kind, { item_id: item.id, output_index, ...fields });
    if (item.type === "reasoning") {
      yield added({ summary: [] });
      for (const [summary_index, part] of item.summary!.entries()) {
        yield within("reasoning_summary_part.added", { summary_index, part: { ...part, text: "" } });
        yield within("reasoning_summary_text.delta", { summary_index, delta: part.text });
        yield within("reasoning_summary_text.done", { summary_index, text: part.text });
        yield within("reasoning_summary_part.done", { summary_index, part });
      }
    } else if (item.type === "message") {
      const text = answer.text ?? "";
      yield added({ content: [], status: "in_progress" });
      yield within("content_part.added", { content_index: 0, part: textPart("") });
      for (const delta of wordsOf(text)) {
        yield within("output_text.delta", { content_index: 0, delta, logprobs: [] });
        yield AFTER_FIRST_WORD;
      }
      yield within("output_text.done", { content_index: 0, text, logprobs: [] });
      yield within("content_part.done", { content_index: 0, part: textPart(text) });
    } else {
      yield added({ arguments: "", status: "in_progress" });
      yield AFTER_FIRST_WORD;
      for (const delta of piecesOf(item.arguments!)) yield within("function_call_arguments.delta", { delta });
      yield within("function_call_arguments.done", { name: item.name, arguments: item.arguments });
    }
    yield event("output_item.done", { output_index, item });
  }
  yield AFTER_FIRST_WORD;
  yield event(answer.isCutOff ? "incomplete" : "completed", { response });
}

export const responses: Provider<Body> = {
  name: "responses",
  path: /^\/v1\/responses$/,
  view: (body) => ({
    model: body.model,
    messages: messagesOf(body),
    stream: body.stream,
    tools: toolsNamed(body.tools),
  }),
  problem: (body) => pairingProblem(itemsOf(body)) ?? reasoningProblem(itemsOf(body)),
  error: openAiError,
  whole,
  stream,
};
