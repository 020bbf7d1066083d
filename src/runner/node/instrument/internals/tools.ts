/** Stands around `StructuredTool.call`, which every tool goes through. Callbacks still run for an answer from the host. */
import { randomUUID } from "node:crypto";
import type { ToolCall, ToolMessage } from "@langchain/core/messages/tool";
import type { RunnableConfig } from "@langchain/core/runnables";
import type { ModelLibraries } from "../../loading/libraries";
import type { GatedCall } from "../gated-call";
import { asToolUse } from "../tool-uses";
import { currentInterceptor, heardBy, overlaid, type Interceptor } from "./chat-models";

interface Tool {
  name: string;
  schema?: object;
  call(given: unknown, config?: unknown, ...rest: unknown[]): Promise<unknown>;
}

type Config = RunnableConfig & { toolCall?: ToolCall };
type Make = (tool: Tool, args: unknown, config: Config) => Promise<unknown>;

const hooked = new WeakSet<object>();
/** One may pass through the tools around the one that refused. */
const reported = new WeakSet<Error>();

export function hookTools({ StructuredTool, ToolInputParsingException }: ModelLibraries["tools"]): void {
  const prototype = StructuredTool.prototype as unknown as Tool;
  if (hooked.has(prototype)) return;
  hooked.add(prototype);
  const { call } = prototype;
  prototype.call = function (given, callbacksOrConfig, ...rest) {
    const interceptor = currentInterceptor();
    if (!interceptor) return call.call(this, given, callbacksOrConfig, ...rest);
    const config = heardBy(interceptor, configOf(callbacksOrConfig));
    const whole = (given as Partial<ToolCall> | undefined)?.type === "tool_call" ? (given as ToolCall) : undefined;
    const gated = interceptor.toolCall({
      schema: this.schema,
      name: config.runName ?? this.name,
      args: whole ? whole.args : given,
      toolCallId: whole?.id ?? config.toolCall?.id,
      metadata: config.metadata,
    });
    if (!gated) return call.call(this, given, callbacksOrConfig, ...rest);
    const make: Make = (tool, args, own) =>
      call.call(tool, whole ? { ...whole, args } : args, own, ...rest).catch((error: unknown) => {
        // LangChain.js throws this before it tells any callback.
        if (error instanceof ToolInputParsingException && !reported.has(error)) {
          reported.add(error);
          interceptor.refused(gated, error);
        }
        throw error;
      });
    return asToolUse(() => attempts(interceptor, gated, this, config, make));
  };
}

async function attempts(
  interceptor: Interceptor,
  gated: GatedCall<unknown>,
  tool: Tool,
  config: Config,
  make: Make,
): Promise<unknown> {
  let isAsked = gated.isAskedBefore;
  if (isAsked) await gated.before();
  for (let { runId } = config; ; runId = undefined, isAsked = true) {
    const { input, standIn, marks } = gated;
    const own = isAsked ? { ...config, runId: (runId ??= randomUUID()) } : config;
    if (marks.originalInput && own.toolCall) own.toolCall = { ...own.toolCall, args: input as ToolCall["args"] };
    if (isAsked) interceptor.mark(runId!, marks);
    let result: unknown;
    try {
      const answer = standIn && ((): unknown => interceptor.toolResult(standIn()));
      result = await make(answer ? answering(tool, answer, gated.checksArguments) : tool, input, own);
    } catch (error) {
      if (gated.isAskedAfter(error, config.signal) && (await gated.isTakenUpAgain(error))) continue;
      throw error;
    }
    const failure = standIn ? undefined : failureIn(result);
    if (!failure || !gated.isAskedAfter(failure, config.signal) || !(await gated.isTakenUpAgain(failure)))
      return result;
  }
}

/** A tool may give its failure as its result, as those of an MCP server do. */
function failureIn(result: unknown): Error | undefined {
  const { status, tool_call_id, text } = Object(result) as Partial<ToolMessage>;
  if (status !== "error" || tool_call_id === undefined) return undefined;
  return Object.assign(new Error(text), { name: "ToolError", stack: undefined });
}

/** The tool as the base class's method is to see it: its function is `answer`. */
function answering(tool: Tool, answer: () => unknown, checksArguments: boolean): Tool {
  return overlaid(tool, { _call: answer, responseFormat: "content", ...(!checksArguments && { schema: {} }) });
}

/** As LangChain reads the second argument. */
function configOf(given: unknown): Config {
  if (!given) return {};
  return Array.isArray(given) || "name" in (given as object) ? ({ callbacks: given } as Config) : given;
}
