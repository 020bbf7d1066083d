/** Puts a recorded reply into the form that a model's own methods give. */
import type { AIMessage, AIMessageChunk } from "@langchain/core/messages";
import type { ChatGenerationChunk, ChatResult } from "@langchain/core/outputs";
import type { Libraries, ModelLibraries } from "../../loading/libraries";
import type { ProviderCall } from "../internals/chat-models";

export type Reply = AIMessage | AIMessageChunk;

/** The model's place in that pipeline, without `includeRaw` and with it. */
const BEFORE_PARSER = ["seq:step:1", "map:key:raw"];

export function fieldsOf(reply: Reply): ConstructorParameters<typeof AIMessage>[0] & object {
  const { id, name, content, additional_kwargs, response_metadata, usage_metadata } = reply;
  const { tool_calls, invalid_tool_calls } = reply;
  return { id, name, content, additional_kwargs, response_metadata, usage_metadata, tool_calls, invalid_tool_calls };
}

export function asPlainReply({ messages }: Libraries, reply: Reply): AIMessage {
  return "concat" in reply ? new messages.AIMessage(fieldsOf(reply)) : reply;
}

/** The parser of the base class's structured output takes only chunks. These tags are all that shows a call to feed it. */
export function mayNeedChunk({ model, base, run }: ProviderCall): boolean {
  const tags = (Reflect.get(run ?? {}, "tags") ?? []) as string[];
  return model.withStructuredOutput === base.withStructuredOutput && tags.some((tag) => BEFORE_PARSER.includes(tag));
}

/** A recorded reply keeps its class where the model may have given a chunk. One by hand has had none to keep. */
export function asResult(
  libraries: Libraries,
  models: ModelLibraries,
  call: ProviderCall,
  reply: Reply,
  isByHand: boolean,
): ChatResult {
  const keepsClass = call.model.withStructuredOutput === call.base.withStructuredOutput;
  const given = keepsClass ? reply : asPlainReply(libraries, reply);
  const message = isByHand && mayNeedChunk(call) ? asChunk(libraries, models, reply).message : given;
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
