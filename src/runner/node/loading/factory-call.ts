/** Calls a function that makes the graph, as LangGraph's server does. */
import type { RunnerParams } from "../../../protocol/runner/methods";
import type { JsonObject } from "../../../protocol/values";

export type FactorySettings = Pick<RunnerParams<"load">, "configurable" | "context" | "ids" | "server">;

export class FactoryCall {
  /** The next run's, for a graph that keeps the factory's config and reads it later. */
  threadId: unknown;
  hasReadThreadId = false;
  readonly given: object[];

  constructor(factory: (...given: never[]) => unknown, { configurable, context, ids, server }: FactorySettings) {
    this.threadId = ids?.thread_id;
    const watched = Object.defineProperty({ ...ids, ...configurable }, "thread_id", {
      get: () => ((this.hasReadThreadId = true), this.threadId),
      set: (id: unknown) => (this.threadId = id),
      enumerable: true,
      configurable: true,
    });
    const config = { configurable: watched, context };
    // `build(model = new ChatOpenAI())` takes no config, and an empty one is no reason to replace a default.
    const hasDefault = /^[^(=]*\(\s*[\w$]+\s*=/.test(String(factory));
    if (hasDefault && !configurable && !context) this.given = [];
    else this.given = factory.length > 1 || (server && factory.length > 0) ? [config, runtimeFor(context)] : [config];
  }
}

export function runtimeFor(context: FactorySettings["context"] = {}): JsonObject {
  return { accessContext: "threads.create_run", executionRuntime: { context } };
}
