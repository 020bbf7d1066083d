/** OpenAI's Chat Completions API. */
import {
  AFTER_FIRST_WORD,
  type Answer,
  type ChatBody,
  pairingProblem,
  piecesOf,
  type Provider,
  wordsOf,
} from "./provider";

export function openAiError(status: number, message: string): object {
  return {
    error: { message, type: status === 429 ? "rate_limit_error" : "invalid_request_error", param: null, code: null },
  };
}

const envelopeOf = ({ serial, model }: Answer) => ({
  id: `chatcmpl-${serial}`,
  created: Math.floor(Date.now() / 1000),
  model,
});

const usageOf = ({ usage: { input, output } }: Answer) => ({
  prompt_tokens: input,
  completion_tokens: output,
  total_tokens: input + output,
});

function finishOf({ isCutOff, calls }: Answer): string {
  if (isCutOff) return "length";
  return calls.length > 0 ? "tool_calls" : "stop";
}

export const chatCompletions: Provider<ChatBody> = {
  name: "chat-completions",
  path: /^\/v1\/chat\/completions$/,
  view: (body) => body,
  error: openAiError,

  problem({ messages }) {
    for (const [index, { role, content, tool_calls }] of messages.entries()) {
      if (tool_calls?.length === 0) return `messages[${index}].tool_calls is an empty list.`;
      if (role === "assistant" && content == null && !tool_calls) return `messages[${index}] has no content.`;
    }
    return pairingProblem(messages);
  },

  whole(answer) {
    const calls = answer.calls.map(({ id, name, arguments: json }) => ({
      id,
      type: "function",
      function: { name, arguments: json },
    }));
    const message = { role: "assistant", content: answer.text ?? null, tool_calls: calls[0] && calls };
    const choices = [{ index: 0, message, finish_reason: finishOf(answer) }];
    return { ...envelopeOf(answer), object: "chat.completion", choices, usage: usageOf(answer) };
  },

  *stream(answer, view) {
    const chunk = (fields: object) => ({ data: { ...envelopeOf(answer), object: "chat.completion.chunk", ...fields } });
    const delta = (delta: object, finish: string | null = null) =>
      chunk({ choices: [{ index: 0, delta, finish_reason: finish }] });
    const [first = "", ...words] = wordsOf(answer.text);
    yield delta({ role: "assistant", content: first });
    yield AFTER_FIRST_WORD;
    for (const content of words) yield delta({ content });
    for (const [index, { id, name, arguments: json }] of answer.calls.entries()) {
      yield delta({ tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] });
      for (const piece of piecesOf(json)) yield delta({ tool_calls: [{ index, function: { arguments: piece } }] });
    }
    yield delta({}, finishOf(answer));
    if (view.stream_options?.include_usage) yield chunk({ choices: [], usage: usageOf(answer) });
    yield { data: "[DONE]" };
  },
};
