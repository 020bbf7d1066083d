/** A callback handler that reports model and tool calls, and a model's reply as it is written. */
import type { BaseCallbackHandler } from "@langchain/core/callbacks/base";
import type { AIMessage } from "@langchain/core/messages";
import type { ChatGeneration } from "@langchain/core/outputs";
import type { CallEvent, Usage } from "../../protocol/runner-events";
import type { HostLink } from "./host-link";
import type { Libraries } from "./libraries";
import { describeError } from "./loading/locations";

type Metadata = Record<string, unknown> | undefined;
type Start = Pick<CallEvent, "callKind" | "name" | "input" | "parameters">;

const CREDENTIAL = /(api|access|secret|private)_?key|^key$|secret|password|credential|authorization|headers|token$/i;

export function createCallHandler(libraries: Libraries, link: HostLink, streamTokens: boolean): BaseCallbackHandler {
  const open = new Map<string, Start & { taskId: string; startedAt: number }>();

  function start(callId: string, metadata: Metadata, call: Start): void {
    const namespace = metadata?.langgraph_checkpoint_ns;
    if (typeof namespace !== "string") return;
    open.set(callId, {
      ...call,
      taskId: namespace.slice(namespace.lastIndexOf(":") + 1),
      startedAt: performance.now(),
    });
  }

  function end(callId: string, outcome: Pick<CallEvent, "output" | "usage" | "error">): void {
    const started = open.get(callId);
    if (!started) return;
    open.delete(callId);
    const { startedAt, ...call } = started;
    link.report({ kind: "call", ...call, ...outcome, durationMs: Math.round(performance.now() - startedAt) });
  }

  function modelCall(input: unknown, className: string | undefined, extra: Metadata, metadata: Metadata): Start {
    const parameters = (extra?.invocation_params ?? {}) as Record<string, unknown>;
    return {
      callKind: "model",
      name: String(metadata?.ls_model_name ?? parameters.model ?? className ?? "model"),
      input: link.hash(input),
      parameters: link.hash(withoutCredentials(parameters)),
    };
  }

  const handler = libraries.callbacks.BaseCallbackHandler.fromMethods({
    handleChatModelStart: (model, messages, callId, _parent, extra, _tags, metadata) =>
      start(callId, metadata, modelCall(messages[0], model.id.at(-1), extra, metadata)),
    handleLLMStart: (model, prompts, callId, _parent, extra, _tags, metadata) =>
      start(callId, metadata, modelCall(prompts[0], model.id.at(-1), extra, metadata)),
    handleLLMNewToken(text, _index, callId) {
      const taskId = open.get(callId)?.taskId;
      if (text && taskId && streamTokens) link.report({ kind: "token", taskId, callId, text });
    },
    handleLLMEnd({ generations }, callId) {
      const generation = generations[0]?.[0] as Partial<ChatGeneration> | undefined;
      end(callId, { output: link.hash(generation?.message ?? generation?.text), usage: usageOf(generation?.message) });
    },
    handleLLMError: (error: unknown, callId) => end(callId, { error: describeError(error) }),
    handleToolStart(tool, input, callId, _parent, _tags, metadata, runName) {
      const name = runName ?? tool.id.at(-1) ?? "tool";
      start(callId, metadata, { callKind: "tool", name, input: link.hash(argumentsOf(input)) });
    },
    handleToolEnd: (output: unknown, callId) => end(callId, { output: link.hash(output) }),
    handleToolError: (error: unknown, callId) =>
      end(callId, libraries.langgraph.isGraphBubbleUp(error as Error) ? {} : { error: describeError(error) }),
  });
  return Object.assign(handler, { awaitHandlers: true, ignoreChain: true, lc_prefer_streaming: streamTokens });
}

function withoutCredentials(parameters: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(parameters).filter(([key, value]) => value !== undefined && !CREDENTIAL.test(key)),
  );
}

function usageOf(message: unknown): Usage | undefined {
  const reported = (message as { usage_metadata?: Partial<Usage> } | AIMessage | undefined)?.usage_metadata;
  if (!reported) return undefined;
  const input_tokens = Number(reported.input_tokens) || 0;
  const output_tokens = Number(reported.output_tokens) || 0;
  return { input_tokens, output_tokens, total_tokens: Number(reported.total_tokens) || input_tokens + output_tokens };
}

/** LangChain hands a tool's arguments over as JSON text, and a text argument as it is. */
function argumentsOf(input: string): unknown {
  try {
    return input.startsWith("{") ? JSON.parse(input) : input;
  } catch {
    return input;
  }
}
