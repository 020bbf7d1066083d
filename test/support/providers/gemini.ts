/** Google's Gemini API. */
import { hash } from "node:crypto";
import {
  AFTER_FIRST_WORD,
  type Answer,
  type ChatBody,
  type ChatMessage,
  type Provider,
  type StreamEvent,
  textOf,
  toolsNamed,
  turnsOf,
  wordsOf,
} from "./provider";

interface Part {
  text?: string;
  thought?: boolean;
  thoughtSignature?: string;
  functionCall?: { id?: string; name: string; args?: unknown };
  functionResponse?: { id?: string; name: string; response: Record<string, unknown> };
}

interface Body {
  contents: { role: string; parts: Part[] }[];
  systemInstruction?: { parts: Part[] };
  tools?: { functionDeclarations?: { name: string }[] }[];
}

const PATH = /^\/v1(?:beta|alpha)?\/models\/(.+):(generateContent|streamGenerateContent)$/;
const STATUSES: Record<number, string> = { 400: "INVALID_ARGUMENT", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED" };

/** From Gemini 3 on, models sign their calls and want the signatures back. */
const signsCalls = (model: string): boolean => /^gemini-[3-9]/.test(model);

/** Each client wraps a tool's text in a key of its own. */
function resultText(response: Record<string, unknown>): string {
  const error = response.error as { details?: unknown } | undefined;
  const result = response.result ?? response.output ?? error?.details ?? response;
  if (typeof result === "string") return result;
  return (Array.isArray(result) && textOf(result)) || JSON.stringify(result);
}

/** Most clients send no call ids, so a call is numbered by its place and a response pairs with it by name. */
function messagesOf({ systemInstruction, contents }: Body): ChatMessage[] {
  const messages: ChatMessage[] = systemInstruction
    ? [{ role: "system", content: textOf(systemInstruction.parts) }]
    : [];
  let waiting: NonNullable<ChatMessage["tool_calls"]> = [];
  for (const [turn, { role, parts }] of contents.entries()) {
    for (const { functionResponse: result } of parts) {
      if (!result) continue;
      const call =
        waiting.find(({ id }) => id === result.id) ?? waiting.find((one) => one.function.name === result.name);
      waiting = waiting.filter((one) => one !== call);
      messages.push({ role: "tool", content: resultText(result.response), tool_call_id: call?.id });
    }
    if (parts.every((part) => part.functionResponse)) continue;
    const calls = parts
      .flatMap((part) => part.functionCall ?? [])
      .map(({ id, name, args = {} }, index) => ({
        id: id ?? `call_at_${turn}_${index}`,
        function: { name, arguments: JSON.stringify(args) },
      }));
    const content = textOf(parts.filter((part) => !part.thought));
    messages.push({ role: role === "model" ? "assistant" : "user", content, ...(calls[0] && { tool_calls: calls }) });
    waiting = calls;
  }
  return messages;
}

function view(body: Body, path: string): ChatBody {
  const [, model, method] = PATH.exec(path)!;
  const tools = toolsNamed(body.tools?.flatMap((tool) => tool.functionDeclarations ?? []));
  return { model: model!, messages: messagesOf(body), stream: method !== "generateContent", tools };
}

function problem({ contents }: Body, { model }: ChatBody): string | undefined {
  if (contents.length === 0) return "contents is not specified.";
  if (contents.some(({ parts }) => parts.length === 0)) return "contents.parts must not be empty.";
  const turns = turnsOf(
    contents.map(({ role, parts }) => ({
      role: parts.some((part) => part.functionResponse) ? "results" : role,
      parts,
    })),
  );
  if (turns.length === 1 && turns[0]!.role === "model") return "A request of a single turn must have the user's role.";
  const turnStart = turns.findLastIndex(({ role }) => role === "user");
  for (const [index, { role, parts }] of turns.entries()) {
    if (role === "results" && !turns[index - 1]?.parts.some((part) => part.functionCall)) {
      return "A function response turn must come immediately after a function call turn.";
    }
    const calls = parts.filter((part) => part.functionCall);
    if (calls.length === 0) continue;
    if (index === 0) return "A function call turn must come immediately after a user turn or a function response turn.";
    if (turns[index + 1]?.parts.filter((part) => part.functionResponse).length !== calls.length) {
      return "The number of function response parts must equal the number of function call parts.";
    }
    if (signsCalls(model) && index > turnStart && !calls[0]!.thoughtSignature) {
      return `The function call ${calls[0]!.functionCall!.name} is missing a thought_signature.`;
    }
  }
  return undefined;
}

const thoughtsOf = ({ reasoning }: Answer): Part[] => (reasoning ? [{ text: reasoning, thought: true }] : []);

/** A call arrives whole or not at all. Of parallel calls, only the first is signed. */
function callsOf({ calls, model, tag }: Answer): Part[] {
  return calls
    .filter(({ isCutOff }) => !isCutOff)
    .map(({ id, name, arguments: json }, index) => ({
      functionCall: { id, name, args: JSON.parse(json) },
      ...(index === 0 && signsCalls(model) && { thoughtSignature: hash("sha256", tag, "base64") }),
    }));
}

function response(answer: Answer, parts: Part[], isLast: boolean): object {
  const { input, output } = answer.usage;
  const finishReason = answer.isCutOff ? "MAX_TOKENS" : "STOP";
  const content = { role: "model", parts: parts.length > 0 ? parts : [{ text: "" }] };
  return {
    candidates: [{ content, index: 0, ...(isLast && { finishReason }) }],
    usageMetadata: isLast
      ? { promptTokenCount: input, candidatesTokenCount: output, totalTokenCount: input + output }
      : { promptTokenCount: input, totalTokenCount: input },
    modelVersion: answer.model,
    responseId: `response-${answer.serial}`,
  };
}

function whole(answer: Answer): object {
  return response(
    answer,
    [...thoughtsOf(answer), ...(answer.text ? [{ text: answer.text }] : []), ...callsOf(answer)],
    true,
  );
}

function* stream(answer: Answer): Iterable<StreamEvent> {
  for (const thought of thoughtsOf(answer)) yield { data: response(answer, [thought], false) };
  for (const text of wordsOf(answer.text)) {
    yield { data: response(answer, [{ text }], false) };
    yield AFTER_FIRST_WORD;
  }
  yield AFTER_FIRST_WORD;
  yield { data: response(answer, callsOf(answer), true) };
}

export const gemini: Provider<Body> = {
  name: "gemini",
  path: PATH,
  view,
  problem,
  error: (code, message) => ({ error: { code, message, status: STATUSES[code] ?? "INTERNAL" } }),
  whole,
  stream,
};
