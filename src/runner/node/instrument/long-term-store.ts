/** The graph's long-term store: supplies one that the host keeps, and lists and edits the graph's own. */
import { isDeepStrictEqual } from "node:util";
import type { BaseStore, Item, Operation, OperationResults } from "@langchain/langgraph";
import type { StoreItem } from "../../../protocol/runner/events";
import type { Json } from "../../../protocol/values";
import { isObject, mapValues, shown } from "../../../values/forms";
import { encodeInline } from "../values/encode";
import type { HostLink } from "../link/host-link";
import type { Libraries } from "../loading/libraries";
import { askerOf } from "./internals/store-operations";
import { currentScope } from "./shadows/scope";
import { MAX_LISTED_ITEMS } from "../../../protocol/limits";

export async function storeWith({ langgraph }: Libraries, items: StoreItem[]): Promise<BaseStore> {
  const store = new langgraph.InMemoryStore();
  await store.batch(items.map(asPut));
  return store;
}

/** For a tool that does not run. */
export async function writeAgain(items: StoreItem[]): Promise<void> {
  await (currentScope()?.suppliedStore as BaseStore | undefined)?.batch(items.map(asPut));
}

function asPut({ namespace, key, value }: StoreItem): Operation {
  return { namespace, key, value: value as Item["value"] | null };
}

export async function supplyStore(libraries: Libraries, link: HostLink, items: StoreItem[]): Promise<BaseStore> {
  const store = await storeWith(libraries, items);
  const batch = store.batch.bind(store);
  let isUsed = false;
  store.batch = async <Operations extends Operation[]>(
    operations: Operations,
  ): Promise<OperationResults<Operations>> => {
    if (!isUsed) link.report({ kind: "difference", what: "suppliedStore" });
    isUsed = true;
    const results = await batch(operations);
    for (const operation of operations) {
      if (!("value" in operation)) continue;
      const { namespace, key, value } = operation;
      link.report({ kind: "storePut", item: { namespace, key, value: asJson(value) }, ...askerOf(operation) });
    }
    return results;
  };
  return store;
}

export async function listStore(store: BaseStore): Promise<StoreItem[]> {
  const items = await store.search([], { limit: MAX_LISTED_ITEMS });
  return items.map(({ namespace, key, value, updatedAt }) => ({
    namespace,
    key,
    value: asJson(value),
    updatedAt: new Date(updatedAt).toJSON() ?? undefined,
  }));
}

export async function putStore(store: BaseStore, { namespace, key, value }: StoreItem): Promise<null> {
  if (value === null) await store.delete(namespace, key);
  else await store.put(namespace, key, edited((await store.get(namespace, key))?.value, value) as Item["value"]);
  return null;
}

/** What the edit has not touched stays the object that it is. */
function edited(old: unknown, given: Json): unknown {
  if (old === undefined) return given;
  if (isDeepStrictEqual(asJson(old), given)) return old;
  if (Array.isArray(given)) return Array.isArray(old) ? given.map((item, at) => edited(old[at], item)) : given;
  if (!isObject(given) || !isObject(old)) return given;
  return mapValues(given, (member, name) => edited(Object.hasOwn(old, name) ? old[name] : undefined, member));
}

export function asJson(value: unknown): Json {
  return shown(encodeInline(value), () => null);
}
