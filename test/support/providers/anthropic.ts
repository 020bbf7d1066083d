/** Anthropic's Messages API. */
import { hash } from "node:crypto";
import {
  AFTER_FIRST_WORD,
  type Answer,
  type ChatMessage,
  pairingProblem,
  piecesOf,
  type Provider,
  type StreamEvent,
  textOf,
  toolsNamed,
  turnsOf,
  wordsOf,
} from "./provider";

interface Block {
  type: string;
  text?: string;
  thinking?: string;
  signature?: string;
  id?: string;
  name?: string;
  input?: unknown;
  tool_use_id?: string;
  content?: unknown;
}

interface Body {
  model: string;
  system?: string | Block[];
  messages: { role: string; content: string | Block[] }[];
  stream?: boolean;
  tools?: { name?: string }[];
}

const ERROR_TYPES: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

const signatureOf = (thinking: string): string => hash("sha256", thinking, "base64");

function blocksOf(content: string | Block[]): Block[] {
  if (typeof content !== "string") return content;
  return content ? [{ type: "text", text: content }] : [];
}

function messagesOf({ system, messages }: Body): ChatMessage[] {
  const result: ChatMessage[] = system ? [{ role: "system", content: textOf(system) }] : [];
  for (const { role, content } of messages) {
    let open: ChatMessage | undefined;
    for (const block of blocksOf(content)) {
      if (block.type === "tool_result") {
        result.push({ role: "tool", content: textOf(block.content), tool_call_id: block.tool_use_id });
        open = undefined;
        continue;
      }
      if (!open) result.push((open = { role, content: "" }));
      open.content += block.text ?? "";
      if (block.type !== "tool_use") continue;
      const call = { id: block.id!, function: { name: block.name!, arguments: JSON.stringify(block.input) } };
      (open.tool_calls ??= []).push(call);
    }
  }
  return result;
}

function blockProblem({ type, text, thinking, signature, input }: Block): string | undefined {
  if (type === "text" && !text?.trim()) return "a text block must have text other than white space.";
  if (type === "thinking" && signature !== signatureOf(thinking ?? ""))
    return "a thinking block's signature is invalid.";
  const isObject = typeof input === "object" && input !== null && !Array.isArray(input);
  return type === "tool_use" && !isObject ? "a tool's input must be an object." : undefined;
}

function problem(body: Body): string | undefined {
  const messages = body.messages.map(({ role, content }) => ({ role, parts: blocksOf(content) }));
  if (messages.length === 0) return "messages: at least one is required.";
  for (const [index, { role, parts }] of messages.entries()) {
    const isPrefill = role === "assistant" && index === messages.length - 1;
    if (parts.length === 0 && !isPrefill) return `messages.${index}: the content must not be empty.`;
    if (parts.at(-1)?.type === "thinking") return `messages.${index}: the final block cannot be thinking.`;
    const found = parts.map(blockProblem).find(Boolean);
    if (found) return `messages.${index}: ${found}`;
  }
  const ids = messages.flatMap(({ parts }) => parts.filter(({ type }) => type === "tool_use").map(({ id }) => id));
  if (new Set(ids).size < ids.length) return "tool_use ids must be unique.";
  const turns = turnsOf(messages).map(({ role, parts }) => ({ role, content: parts }));
  return pairingProblem(messagesOf({ ...body, messages: turns }));
}

function contentOf({ reasoning, text, calls }: Answer): Block[] {
  return [
    ...(reasoning === undefined ? [] : [{ type: "thinking", thinking: reasoning, signature: signatureOf(reasoning) }]),
    ...(text ? [{ type: "text", text }] : []),
    ...calls.map(({ id, name, arguments: json, isCutOff }) => ({
      type: "tool_use",
      id,
      name,
      input: isCutOff ? {} : JSON.parse(json),
    })),
  ];
}

function stopOf({ isCutOff, calls }: Answer): object {
  const reason = calls.length > 0 ? "tool_use" : "end_turn";
  return { stop_reason: isCutOff ? "max_tokens" : reason, stop_sequence: null };
}

const whole = (answer: Answer): object => ({
  id: `msg_${answer.serial}`,
  type: "message",
  role: "assistant",
  model: answer.model,
  content: contentOf(answer),
  ...stopOf(answer),
  usage: { input_tokens: answer.usage.input, output_tokens: answer.usage.output },
});

function* stream(answer: Answer): Iterable<StreamEvent> {
  const event = (name: string, fields: object = {}) => ({ name, data: { type: name, ...fields } });
  const usage = { input_tokens: answer.usage.input, output_tokens: 0 };
  yield event("message_start", { message: { ...whole(answer), content: [], stop_reason: null, usage } });
  for (const [index, block] of contentOf(answer).entries()) {
    const start = (empty: object) => event("content_block_start", { index, content_block: { ...block, ...empty } });
    const delta = (type: string, fields: object) => event("content_block_delta", { index, delta: { type, ...fields } });
    if (block.type === "thinking") {
      yield start({ thinking: "", signature: "" });
      yield delta("thinking_delta", { thinking: block.thinking });
      yield delta("signature_delta", { signature: block.signature });
    } else if (block.type === "text") {
      yield start({ text: "" });
      for (const text of wordsOf(block.text)) {
        yield delta("text_delta", { text });
        yield AFTER_FIRST_WORD;
      }
    } else {
      yield start({ input: {} });
      yield AFTER_FIRST_WORD;
      const json = answer.calls.find(({ id }) => id === block.id)!.arguments;
      for (const partial_json of ["", ...piecesOf(json)]) yield delta("input_json_delta", { partial_json });
    }
    yield event("content_block_stop", { index });
  }
  yield AFTER_FIRST_WORD;
  yield event("message_delta", { delta: stopOf(answer), usage: { ...usage, output_tokens: answer.usage.output } });
  yield event("message_stop");
}

export const anthropic: Provider<Body> = {
  name: "anthropic",
  path: /^\/v1\/messages$/,
  view: (body) => ({
    model: body.model,
    messages: messagesOf(body),
    stream: body.stream,
    tools: toolsNamed(body.tools),
  }),
  problem,
  error: (status, message) => ({ type: "error", error: { type: ERROR_TYPES[status] ?? "api_error", message } }),
  whole,
  stream,
};
