/**
 * Stands between LangChain's `BaseChatModel` and the two methods that a provider implements. All around them still
 * runs for a reused reply: callbacks, the model's own cache, output parsers. No model of the user's is changed.
 */
import { AsyncLocalStorage } from "node:async_hooks";
import type { BaseCallbackHandler } from "@langchain/core/callbacks/base";
import type { CallbackManagerForLLMRun, Callbacks } from "@langchain/core/callbacks/manager";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { BaseMessage } from "@langchain/core/messages";
import type { ChatGenerationChunk, ChatResult } from "@langchain/core/outputs";

export interface ProviderCall {
  run: CallbackManagerForLLMRun;
  model: BaseChatModel;
  /** The prototype of the `BaseChatModel` that the model extends. */
  base: BaseChatModel;
  messages: BaseMessage[];
  options: BaseChatModel["ParsedCallOptions"];
}

/** It answers with nothing where the provider is to be called. */
export interface Interceptor {
  handler: BaseCallbackHandler;
  /** One for a call that inherits nothing from the task in which it is being made. */
  handlerForThisTask(): BaseCallbackHandler;
  result(call: ProviderCall): Promise<ChatResult | undefined>;
  chunk(call: ProviderCall): Promise<ChatGenerationChunk | undefined>;
  /** Takes off an id that LangChain has made up only because `handler` listens. */
  restoreId(message: BaseMessage): void;
}

/** Without the debugger the call would have no listener, and so no run. */
export function hasOneListener(run: CallbackManagerForLLMRun): boolean {
  return run.handlers.length === 1;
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

function hook(base: BaseChatModel): void {
  const { _generateUncached: generate, _streamIterator: stream } = base;
  base._generateUncached = function (messages, options, config, ...rest) {
    const interceptor = current.getStore();
    if (!interceptor) return generate.call(this, messages, options, config, ...rest);
    return generate.call(viewOf(this, base, interceptor), messages, options, heardBy(interceptor, config), ...rest);
  };
  base._streamIterator = function (input, config) {
    const interceptor = current.getStore();
    if (!interceptor) return stream.call(this, input, config);
    const chunks = stream.call(viewOf(this, base, interceptor), input, config && heardBy(interceptor, config));
    return withPlainIds(chunks, interceptor);
  };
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
function heardBy<Config extends { callbacks?: Callbacks }>(interceptor: Interceptor, config: Config): Config {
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
function viewOf(model: BaseChatModel, base: BaseChatModel, interceptor: Interceptor): BaseChatModel {
  const providers: Pick<BaseChatModel, "_generate" | "_streamResponseChunks"> = {
    async _generate(messages, options, run) {
      const result = run && (await interceptor.result({ run, model, base, messages, options }));
      return result ?? model._generate(messages, options, run);
    },
    async *_streamResponseChunks(messages, options, run) {
      const chunk = run && (await interceptor.chunk({ run, model, base, messages, options }));
      if (!chunk) return yield* await model._streamResponseChunks(messages, options, run);
      yield chunk;
      await run.handleLLMNewToken(chunk.text, undefined, undefined, undefined, undefined, { chunk });
    },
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
