/**
 * Stands between LangChain's `BaseChatModel` and the methods that a provider implements. All around them still
 * runs for a reply from the host: callbacks, the model's own cache, output parsers. No model of the user's is changed.
 */
import { AsyncLocalStorage } from "node:async_hooks";
import type { BaseCallbackHandler } from "@langchain/core/callbacks/base";
import type { CallbackManagerForLLMRun, Callbacks } from "@langchain/core/callbacks/manager";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { BaseMessage } from "@langchain/core/messages";
import type { ChatGenerationChunk, ChatResult } from "@langchain/core/outputs";
import type { GatedCall, Marks } from "../gated-call";

export interface ProviderCall {
  callId: string;
  /** LangChain passes none where it asks for a reply as events. */
  run?: CallbackManagerForLLMRun;
  model: BaseChatModel;
  /** The prototype of the `BaseChatModel` that the model extends. */
  base: BaseChatModel;
  messages: BaseMessage[];
  options: BaseChatModel["ParsedCallOptions"];
}

/** How a reply's pieces come from the provider, and from one chunk that stands in for it. */
export interface Streaming<Piece> {
  provided(messages: BaseMessage[]): AsyncIterable<Piece> | Promise<AsyncIterable<Piece>>;
  of(chunk: ChatGenerationChunk): AsyncIterable<Piece>;
}

export interface Interceptor {
  handler: BaseCallbackHandler;
  /** The run is a replay, or the user has changed or answered a model's call in it. */
  sparesCache: boolean;
  /** One for a call that inherits nothing from the task in which it is being made. */
  handlerForThisTask(): BaseCallbackHandler;
  /** Of the call whose start was told with this form of its model. */
  callIdOf(serialised: object): string | undefined;
  result(call: ProviderCall): Promise<ChatResult>;
  pieces<Piece>(call: ProviderCall, streaming: Streaming<Piece>): AsyncGenerator<Piece>;
  /** Takes off an id that LangChain has made up only because `handler` listens. */
  restoreId(message: BaseMessage): void;
  /** Nothing for one that is in no task. */
  toolCall(use: ToolUse): GatedCall<unknown> | undefined;
  /** For the event of the tool's call that is to start under this id. */
  mark(callId: string, marks: Marks): void;
  toolResult(decoded: unknown): unknown;
  /** The arguments have failed the tool's schema. */
  refused(call: GatedCall<unknown>, error: Error): void;
}

export interface ToolUse {
  name: string;
  schema?: object;
  args: unknown;
  toolCallId?: string;
  metadata?: Record<string, unknown>;
}

/** Without the debugger the call would have no listener, and so no run. */
export function hasOneListener(run: CallbackManagerForLLMRun | undefined): boolean {
  return run?.handlers.length === 1;
}

const current = new AsyncLocalStorage<Interceptor>();
const hooked = new WeakSet<object>();

export function intercepting<Result>(bases: BaseChatModel[], interceptor: Interceptor, work: () => Result): Result {
  for (const base of bases) {
    if (!hooked.has(base)) hook(base);
    hooked.add(base);
  }
  return current.run(interceptor, work);
}

export function currentInterceptor(): Interceptor | undefined {
  return current.getStore();
}

function hook(base: BaseChatModel): void {
  const { _generateUncached: generate, _streamIterator: stream, generate: generateWithCache } = base;
  base.generate = function (...given) {
    const interceptor = current.getStore();
    return generateWithCache.apply(interceptor && this.cache ? sparingCache(this, interceptor) : this, given);
  };
  base._generateUncached = function (messages, options, config, ...rest) {
    const interceptor = current.getStore();
    if (!interceptor) return generate.call(this, messages, options, config, ...rest);
    const view = viewOf(this, base, interceptor, rest[0]?.[0]?.runId);
    return generate.call(view, messages, options, heardBy(interceptor, config), ...rest);
  };
  base._streamIterator = function (input, config) {
    const interceptor = current.getStore();
    if (!interceptor) return stream.call(this, input, config);
    const chunks = stream.call(viewOf(this, base, interceptor), input, config && heardBy(interceptor, config));
    return withPlainIds(chunks, interceptor);
  };
}

/** The model's cache may outlast the session, and must not get a reply that the provider did not give to that prompt. */
function sparingCache(model: BaseChatModel, interceptor: Interceptor): BaseChatModel {
  const own = model.cache!;
  const cache: Pick<typeof own, "lookup" | "update"> = {
    lookup: (...key) => own.lookup(...key),
    update: async (...entry) => (interceptor.sparesCache ? undefined : own.update(...entry)),
  };
  return overlaid(model, { cache });
}

/** The target with some members replaced. Its own methods get the real one, for its `#fields`. */
export function overlaid<Target extends object>(target: Target, members: object): Target {
  return new Proxy(target, {
    get(_, name) {
      const member: unknown = Reflect.get(Object.hasOwn(members, name) ? members : target, name);
      return typeof member === "function" ? member.bind(target) : member;
    },
  });
}

async function* withPlainIds<Chunk extends BaseMessage>(
  chunks: AsyncIterable<Chunk>,
  interceptor: Interceptor,
): AsyncGenerator<Chunk> {
  for await (const chunk of chunks) {
    interceptor.restoreId(chunk);
    yield chunk;
  }
}

/** A call's own `callbacks` take the place of those that it would inherit from the graph. */
export function heardBy<Config extends { callbacks?: Callbacks }>(interceptor: Interceptor, config: Config): Config {
  const { callbacks } = config;
  if (!callbacks) return config;
  const present: { name?: string }[] = Array.isArray(callbacks)
    ? (callbacks as BaseCallbackHandler[])
    : callbacks.handlers;
  if (present.some(({ name }) => name === interceptor.handler.name)) return config;
  const handler = interceptor.handlerForThisTask();
  return { ...config, callbacks: Array.isArray(callbacks) ? [...callbacks, handler] : callbacks.copy([handler]) };
}

/** The model as the base class's method is to see it. The model's own methods get the real one, for its `#fields`. */
function viewOf(
  model: BaseChatModel,
  base: BaseChatModel,
  interceptor: Interceptor,
  startedId?: string,
): BaseChatModel {
  let serialised: ReturnType<BaseChatModel["toJSON"]> | undefined;
  function callOf(messages: BaseMessage[], options: ProviderCall["options"], run?: ProviderCall["run"]): ProviderCall {
    const callId = run?.runId ?? startedId ?? (serialised && interceptor.callIdOf(serialised)) ?? "";
    return { callId, run, model, base, messages, options };
  }
  const providers: Pick<BaseChatModel, "toJSON" | "_generate" | "_streamResponseChunks" | "_streamChatModelEvents"> = {
    toJSON: () => (serialised = model.toJSON()),
    _generate: (messages, options, run) => interceptor.result(callOf(messages, options, run)),
    _streamResponseChunks: (messages, options, run) =>
      interceptor.pieces(callOf(messages, options, run), {
        provided: (sent) => model._streamResponseChunks(sent, options, run),
        async *of(chunk) {
          yield chunk;
          await run?.handleLLMNewToken(chunk.text, undefined, undefined, undefined, undefined, { chunk });
        },
      }),
    _streamChatModelEvents: (messages, options, run) =>
      interceptor.pieces(callOf(messages, options, run), {
        provided: (sent) => model._streamChatModelEvents(sent, options, run),
        of: (chunk) => base._streamChatModelEvents.call({ _streamResponseChunks: () => [chunk] }, messages, options),
      }),
  };
  return new Proxy(model, {
    get(_, name) {
      const member: unknown = Reflect.get(model, name);
      // The base class compares these with its own, to learn whether the model can stream.
      if (String(name).startsWith("_stream") && member === Reflect.get(base, name)) return member;
      if (Object.hasOwn(providers, name)) return Reflect.get(providers, name);
      return typeof member === "function" ? member.bind(model) : member;
    },
  });
}
