/** Tells which task reads and writes a loop's long-term store: through its config, or through the store's own object. */
import type { EventOf } from "../../../../protocol/runner/events";
import { describeError } from "../../loading/locations";
import type { Activity } from "../activity";
import { useIdsHere } from "../tool-uses";
import { runningTasks } from "./separate-loop";
import type { Loop } from "./types";

/** Any of LangGraph's operations. */
interface Operation {
  namespace?: string[];
  namespacePrefix?: string[];
  key?: string;
  value?: unknown;
  [option: string]: unknown;
}

type Found = Operation & { score?: number };
type Method = (this: object, ...args: unknown[]) => unknown;
type Asker = Pick<EventOf<"storePut">, "taskId" | "useIds">;
type Outcome = { result: unknown } | { error: unknown };

/** A store may carry out any of these by itself, without `batch`. */
const OPERATIONS_OF: Record<string, (...args: never[]) => Operation[]> = {
  batch: (operations: Operation[]) => operations,
  get: (namespace: string[], key: string) => [{ namespace, key }],
  put: (namespace: string[], key: string, value: unknown) => [{ namespace, key, value }],
  delete: (namespace: string[], key: string) => [{ namespace, key, value: null }],
  search: (namespacePrefix: string[], options?: object) => [{ ...options, namespacePrefix }],
  listNamespaces: (options?: object) => [{ ...options }],
};

const hooked = new WeakSet<object>();
/** LangGraph's queue hands an operation to the store later, in the context of whoever began the loop. */
const askers = new WeakMap<object, Asker>();

export function askerOf(operation: object): Asker {
  return askers.get(operation) ?? { taskId: runningTasks.getStore()?.id, useIds: useIdsHere() };
}

export function isInMemory(store: object | undefined): boolean {
  return /^(In)?MemoryStore$/.test(store?.constructor.name ?? "");
}

export function watchStore({ store: queue }: Loop): void {
  if (!queue) return;
  hookOnce(Object.getPrototypeOf(queue) as object, ["enqueueOperation"], (original) => {
    return function (operation) {
      const activity = runningTasks.getStore()?.activity;
      askers.set(operation as Operation, { taskId: activity?.taskId, useIds: useIdsHere() });
      const enqueue = (): unknown => original.call(this, operation);
      const { store } = this as typeof queue;
      return activity ? watched(activity, store, [operation as Operation], false, enqueue) : enqueue();
    };
  });
  hookOnce(queue.store, Object.keys(OPERATIONS_OF), (original, name) => {
    return function (...args) {
      const task = runningTasks.getStore();
      const activity = task?.activity;
      if (!activity) return original.apply(this, args);
      const operations = OPERATIONS_OF[name]!(...(args as never[]));
      // What the store asks of itself is no further operation.
      const carryOut = (): unknown =>
        runningTasks.run({ ...task, activity: undefined }, () => original.apply(this, args));
      if (!Array.isArray(operations) || askers.has(operations[0]!)) return carryOut();
      return watched(activity, this, operations, name === "batch", carryOut);
    };
  });
}

function hookOnce(owner: object, names: string[], hook: (original: Method, name: string) => Method): void {
  if (hooked.has(owner)) return;
  hooked.add(owner);
  for (const name of names) {
    const original: unknown = Reflect.get(owner, name);
    if (typeof original !== "function") continue;
    Reflect.defineProperty(owner, name, { value: hook(original as Method, name), writable: true, configurable: true });
  }
}

function watched(
  activity: Activity,
  store: object,
  operations: Operation[],
  isBatch: boolean,
  carryOut: () => unknown,
): unknown {
  const replaced = operations.map((operation) => replacedBy(operation, store));
  const isInTool = useIdsHere().length > 0 || undefined;
  const note = (outcomeAt: (at: number) => Outcome): void =>
    operations.forEach((operation, at) =>
      activity.noteOperation((place) => ({
        ...place,
        isInTool,
        ...described(operation, outcomeAt(at), replaced[at], (value) => activity.link.hash(value)),
      })),
    );
  const answer = carryOut();
  if (!(answer instanceof Promise)) return answer;
  return answer.then(
    (result: unknown) => {
      note((at) => ({ result: isBatch ? (result as unknown[] | undefined)?.[at] : result }));
      return result;
    },
    (error: unknown) => {
      note(() => ({ error }));
      throw error;
    },
  );
}

/** Nothing where only another request to the user's store could tell. */
function replacedBy(operation: Operation, store: object): unknown {
  try {
    if (!("value" in operation) || !isInMemory(store)) return undefined;
    return (store as { getOperation(get: Operation): Found | null }).getOperation(operation)?.value ?? null;
  } catch {
    return undefined;
  }
}

function described(
  operation: Operation,
  outcome: Outcome,
  replaced: unknown,
  hash: (value: unknown) => string,
): Omit<EventOf<"storeOperation">, "taskId" | "index"> {
  const { namespace, namespacePrefix, key, value, ...options } = operation;
  const result = "result" in outcome ? outcome.result : undefined;
  const hashOfAny = (given: unknown): string | undefined => (given == null ? undefined : hash(given));
  const common = {
    kind: "storeOperation" as const,
    namespace: Array.from(namespace ?? namespacePrefix ?? [], String),
    result: "value" in operation ? undefined : hashOfAny(result),
    error: "error" in outcome ? describeError(outcome.error) : undefined,
  };
  if ("value" in operation) {
    const before = replaced === null ? null : hashOfAny(replaced);
    const name = value === null ? "delete" : "put";
    return { ...common, operation: name, key: String(key), value: hashOfAny(value), before };
  }
  if ("key" in operation)
    return { ...common, operation: "get", key: String(key), value: hashOfAny((result as Found | null)?.value) };
  if (!namespacePrefix)
    return { ...common, operation: "listNamespaces", options: hash(options), value: hashOfAny(result) };
  const items = (result as Found[] | undefined)?.map(({ namespace, key, value, score }) => {
    return { namespace, key, value, score };
  });
  return { ...common, operation: "search", options: hash(options), value: hashOfAny(items) };
}
