/** Puts a recorded reply into the form that a model's own methods give. */
import type { AIMessage, AIMessageChunk } from "@langchain/core/messages";
import type { ChatGenerationChunk, ChatResult } from "@langchain/core/outputs";
import type { Libraries, ModelLibraries } from "../../loading/libraries";
import type { ProviderCall } from "../internals/chat-models";

export type Reply = AIMessage | AIMessageChunk;

export function fieldsOf(reply: Reply): ConstructorParameters<typeof AIMessage>[0] & object {
  const { id, name, content, additional_kwargs, response_metadata, usage_metadata } = reply;
  const { tool_calls, invalid_tool_calls } = reply;
  return { id, name, content, additional_kwargs, response_metadata, usage_metadata, tool_calls, invalid_tool_calls };
}

export function asPlainReply({ messages }: Libraries, reply: Reply): AIMessage {
  return "concat" in reply ? new messages.AIMessage(fieldsOf(reply)) : reply;
}

export function asResult(libraries: Libraries, { model, base }: ProviderCall, reply: Reply): ChatResult {
  // The base class's structured output takes only chunks, so a model that relies on it never gives anything else.
  const mayNeedChunk = model.withStructuredOutput === base.withStructuredOutput;
  const message = mayNeedChunk ? reply : asPlainReply(libraries, reply);
  return { generations: [{ text: message.text, message }], llmOutput: {} };
}

export function asChunk({ messages }: Libraries, { outputs }: ModelLibraries, reply: Reply): ChatGenerationChunk {
  if ("concat" in reply) return new outputs.ChatGenerationChunk({ text: reply.text, message: reply });
  const { tool_calls = [], invalid_tool_calls = [] } = reply;
  const calls = [...tool_calls.map((call) => ({ ...call, args: JSON.stringify(call.args) })), ...invalid_tool_calls];
  const tool_call_chunks = calls.map(({ id, name, args }, index) => ({
    id,
    name,
    args,
    index,
    type: "tool_call_chunk" as const,
  }));
  const message = new messages.AIMessageChunk({ ...fieldsOf(reply), tool_call_chunks });
  return new outputs.ChatGenerationChunk({ text: reply.text, message });
}
