/** With `streamTokens`: has a model stream a reply that was asked for whole, where that is known to do no harm. */
import type { AIMessageChunk } from "@langchain/core/messages";
import type { ChatGenerationChunk, ChatResult } from "@langchain/core/outputs";
import { isJson } from "../../../../protocol/objects";
import type { Libraries } from "../../loading/libraries";
import type { ProviderCall } from "../internals/chat-models";
import { fieldsOf, mayNeedChunk } from "./replay";

/** The parsers of structured output rely on the form of a whole reply. */
const STRUCTURED_OUTPUT = ["ls_structured_output_format", "response_format", "responseSchema", "outputConfig"];
const REFUSALS = [400, 422, 501];

export function mayStream(call: ProviderCall): boolean {
  const { model, base, options } = call;
  // OpenAI's client keeps what is bound to it among its own fields.
  const given: Record<string, unknown> = { ...model, ...Reflect.get(model, "defaultOptions"), ...options };
  if (given.streaming || Number(given.n) > 1 || model.disableStreaming || model.cache) return false;
  if (STRUCTURED_OUTPUT.some((name) => given[name]) || mayNeedChunk(call)) return false;
  // A subclass that has only changed `_generate` would be passed over.
  for (let at: object = model; at !== base; at = Object.getPrototypeOf(at) as object) {
    if (Object.hasOwn(at, "_streamResponseChunks")) return true;
    if (Object.hasOwn(at, "_generate")) break;
  }
  return false;
}

/** Nothing if the provider refuses to stream. */
export async function streamedResult(
  libraries: Libraries,
  { run, model, messages, options }: ProviderCall,
): Promise<ChatResult | undefined> {
  let whole: ChatGenerationChunk | undefined;
  try {
    for await (const chunk of await model._streamResponseChunks(messages, options, run)) {
      whole = whole?.concat(chunk) ?? chunk;
    }
  } catch (error) {
    if (whole || !REFUSALS.includes((error as { status: number } | undefined)?.status ?? 0)) throw error;
  }
  options.signal?.throwIfAborted();
  if (!whole) return undefined;
  const chunk = whole.message as AIMessageChunk;
  const message = new libraries.messages.AIMessage({ ...fieldsOf(chunk), ...wholeCallsOf(chunk) });
  return { generations: [{ text: whole.text, message, generationInfo: whole.generationInfo }], llmOutput: {} };
}

/** LangChain completes arguments that were cut off, so that `{"n":12` would run although the model meant 1200. */
function wholeCallsOf(reply: AIMessageChunk): Pick<AIMessageChunk, "tool_calls" | "invalid_tool_calls"> {
  const { tool_calls = [], invalid_tool_calls = [], tool_call_chunks = [] } = reply;
  const cut = tool_call_chunks.filter(({ id, args }) => !isJson(args || "{}") && tool_calls.some((to) => to.id === id));
  const error = "The arguments are not whole JSON.";
  return {
    tool_calls: tool_calls.filter((call) => !cut.some(({ id }) => id === call.id)),
    invalid_tool_calls: [
      ...invalid_tool_calls,
      ...cut.map(({ id, name, args }) => ({ id, name, args, error, type: "invalid_tool_call" as const })),
    ],
  };
}
