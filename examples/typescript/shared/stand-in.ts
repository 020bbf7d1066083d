/** A chat model that answers by rule, so that the examples run with no key and no network. */
import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import type { CallbackManagerForLLMRun } from "@langchain/core/callbacks/manager";
import { BaseChatModel, type BaseChatModelCallOptions } from "@langchain/core/language_models/chat_models";
import { AIMessage, AIMessageChunk, type BaseMessage } from "@langchain/core/messages";
import { ChatGenerationChunk, type ChatResult } from "@langchain/core/outputs";
import type { StructuredToolInterface } from "@langchain/core/tools";
import { convertToOpenAITool } from "@langchain/core/utils/function_calling";
import { replyTo } from "./rules.js";

interface CallOptions extends BaseChatModelCallOptions {
  tools?: ReturnType<typeof convertToOpenAITool>[];
}

const MODEL_NAME = "stand-in";
/** Slow enough to watch a reply being written. */
const MS_PER_WORD = 25;

/** Each word counts as one token. */
const wordsOf = (text: string) => text.match(/\S+\s*/g) ?? [];

export class StandInModel extends BaseChatModel<CallOptions> {
  _llmType() {
    return MODEL_NAME;
  }

  override invocationParams(options?: CallOptions) {
    return { model: MODEL_NAME, tools: options?.tools };
  }

  override bindTools(tools: StructuredToolInterface[]) {
    return this.withConfig({ tools: tools.map((tool) => convertToOpenAITool(tool)) });
  }

  async _generate(messages: BaseMessage[], options: CallOptions): Promise<ChatResult> {
    const fields = answer(messages, options);
    return { generations: [{ text: fields.content, message: new AIMessage(fields) }] };
  }

  override async *_streamResponseChunks(messages: BaseMessage[], options: CallOptions, run?: CallbackManagerForLLMRun) {
    const { content, tool_calls, ...metadata } = answer(messages, options);
    for (const word of wordsOf(content)) {
      await setTimeout(MS_PER_WORD);
      const chunk = new ChatGenerationChunk({ text: word, message: new AIMessageChunk(word) });
      yield chunk;
      await run?.handleLLMNewToken(word, undefined, undefined, undefined, undefined, { chunk });
    }
    const tool_call_chunks = tool_calls.map(({ id, name, args }, index) => ({
      type: "tool_call_chunk" as const,
      id,
      name,
      args: JSON.stringify(args),
      index,
    }));
    const last = new AIMessageChunk({ content: "", tool_call_chunks, ...metadata });
    yield new ChatGenerationChunk({ text: "", message: last });
  }
}

function answer(messages: BaseMessage[], { tools = [] }: CallOptions) {
  const { text = "", calls = [] } = replyTo(
    messages,
    tools.map((tool) => tool.function.name),
  );
  const input_tokens = messages.flatMap((message) => wordsOf(message.text)).length;
  const output_tokens = wordsOf(text).length + calls.flatMap((call) => wordsOf(JSON.stringify(call, null, 1))).length;
  return {
    content: text,
    tool_calls: calls.map((call) => ({ ...call, id: `call_${randomUUID().slice(0, 8)}`, type: "tool_call" as const })),
    usage_metadata: { input_tokens, output_tokens, total_tokens: input_tokens + output_tokens },
    response_metadata: { model_name: MODEL_NAME, finish_reason: calls.length > 0 ? "tool_calls" : "stop" },
  };
}
