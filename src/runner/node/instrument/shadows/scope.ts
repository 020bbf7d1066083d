/** Keeps what a debugged graph writes out of the user's checkpointers, and a lone node's out of their stores. */
import { AsyncLocalStorage } from "node:async_hooks";
import type { BaseCheckpointSaver, BaseStore } from "@langchain/langgraph";
import type { Libraries } from "../../loading/libraries";
import { shadowSaver } from "./saver";
import { shadowStore } from "./store";

/** Where writes go. What it lacks is read from `outer`, and in the end from the user's own object. */
export interface Scope {
  libraries: Libraries;
  shadows: WeakMap<object, object>;
  /** Only a lone call has one: the scope of the runs. Those write to the user's store, as plain ones do. */
  outer?: Scope;
  suppliedStore?: object;
  /** Of a replay. It stands in for each graph's own. */
  recordedStore?: BaseStore;
  /** The thread that runs. A plain run would have it in the graph's own checkpointer, where a node may look for it. */
  thread?: { id: string; owner: unknown; saver: BaseCheckpointSaver };
}

const SAVER_METHODS = ["getTuple", "list", "put", "putWrites", "deleteThread"];
const STORE_METHODS = ["batch", "get", "search", "put", "delete", "listNamespaces"];

const scopes = new AsyncLocalStorage<Scope | undefined>();
const seen = new WeakSet<object>();

export function currentScope(): Scope | undefined {
  return scopes.getStore();
}

export function within<Result>(scope: Scope | undefined, work: () => Result): Result {
  return scopes.run(scope, work);
}

/** For a saver of the debugger's own. */
export function unshadowed<Saver extends object>(saver: Saver): Saver {
  seen.add(saver);
  return saver;
}

/** The objects' own methods are diverted, since a node may reach them by any way. */
export function shadowDataOf({ checkpointer, store }: { checkpointer?: unknown; store?: unknown }): void {
  divert(checkpointer, SAVER_METHODS, (scope) =>
    shadowSaver(scope.libraries, checkpointer as BaseCheckpointSaver, (config, read) => {
      const thread = currentScope()?.thread;
      const isDebugged =
        thread && thread.owner === checkpointer && thread.id === String(config.configurable?.thread_id);
      return within(scope.outer, () => read(isDebugged ? thread.saver : (checkpointer as BaseCheckpointSaver)));
    }),
  );
  divert(
    store,
    STORE_METHODS,
    (scope) =>
      scope.recordedStore ??
      (scope.outer && shadowStore(scope.libraries, store as BaseStore, (read) => within(undefined, read))),
  );
}

function divert(real: unknown, methods: string[], create: (scope: Scope) => object | undefined): void {
  if (typeof real !== "object" || real === null || seen.has(real)) return;
  seen.add(real);
  for (const name of methods) {
    const original: unknown = Reflect.get(real, name);
    if (typeof original !== "function") continue;
    const value = (...args: unknown[]): unknown => {
      const scope = currentScope();
      const shadow = scope && (scope.shadows.get(real) ?? create(scope));
      if (!shadow) return Reflect.apply(original, real, args);
      if (shadow !== scope.recordedStore) scope.shadows.set(real, shadow);
      return Reflect.apply(Reflect.get(shadow, name) as typeof original, shadow, args);
    };
    Reflect.defineProperty(real, name, { value, writable: true, configurable: true });
  }
}
