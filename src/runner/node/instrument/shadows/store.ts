/** Stands in for a long-term store of the user's while a node runs alone: it reads that one, and writes to memory. */
import type { BaseStore, Item, Operation, OperationResults } from "@langchain/langgraph";
import type { Libraries } from "../../loading/libraries";

const DEFAULT_PAGE = 10;

const keyOf = ({ namespace, key }: Pick<Item, "namespace" | "key">): string => JSON.stringify([namespace, key]);

/** Within `below`, the methods of `real` are its own. */
export function shadowStore(
  { langgraph }: Libraries,
  real: BaseStore,
  below: <Result>(read: () => Promise<Result>) => Promise<Result>,
): BaseStore {
  const written = new langgraph.InMemoryStore();
  const changed = new Set<string>();
  const askOwn = async (operation: Operation): Promise<unknown> => (await written.batch([operation]))[0];
  // An in-memory store hands out its own objects, which a node may change in place.
  const askReal = async (operation: Operation): Promise<unknown> =>
    copyOf((await below(() => real.batch([operation])))[0]);

  async function carryOut(operation: Operation): Promise<unknown> {
    if ("value" in operation) changed.add(keyOf(operation));
    if ("key" in operation) return changed.has(keyOf(operation)) ? askOwn(operation) : askReal(operation);
    const { offset = 0, limit = DEFAULT_PAGE } = operation;
    const whole = { ...operation, offset: 0, limit: offset + limit + changed.size };
    const [theirs, own] = [await askReal(whole), await askOwn(whole)] as [unknown[], unknown[]];
    const found =
      "namespacePrefix" in operation
        ? [...theirs.filter((item) => !changed.has(keyOf(item as Item))), ...own]
        : [...new Map([...theirs, ...own].map((namespace) => [JSON.stringify(namespace), namespace])).values()].sort();
    return found.slice(offset, offset + limit);
  }

  return new (class ShadowStore extends langgraph.BaseStore {
    async batch<Operations extends Operation[]>(operations: Operations): Promise<OperationResults<Operations>> {
      const results: unknown[] = [];
      for (const operation of operations) results.push(await carryOut(operation));
      return results as OperationResults<Operations>;
    }
  })();
}

/** Of lists and plain objects, at any depth. `structuredClone` would strip other objects of their classes. */
function copyOf(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(copyOf);
  if (typeof value !== "object" || value === null || Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, copyOf(member)]));
}
