/** Stands in for every long-term store of a run that is replayed. */
import type { BaseStore, Operation, OperationResults } from "@langchain/langgraph";
import type { StoreRead } from "../../../../protocol/runner/recorded-store";
import type { HostLink } from "../../link/host-link";
import type { Libraries } from "../../loading/libraries";
import { Decoder } from "../../values/decode";
import { askerOf } from "../internals/store-operations";
import { asJson } from "../long-term-store";

export function recordedStore(libraries: Libraries, link: HostLink): BaseStore {
  async function carryOut(operation: Operation): Promise<unknown> {
    if ("value" in operation) return undefined;
    const read = { ...readOf(operation), taskId: askerOf(operation).taskId };
    const { result, blobs } = await link.readStore(read);
    if (result !== undefined) return new Decoder(libraries, blobs, "copy").load(result);
    return read.operation === "get" ? null : [];
  }

  return new (class RecordedStore extends libraries.langgraph.BaseStore {
    batch<Operations extends Operation[]>(operations: Operations): Promise<OperationResults<Operations>> {
      return Promise.all(operations.map(carryOut)) as Promise<OperationResults<Operations>>;
    }
  })();
}

function readOf(operation: Operation): StoreRead {
  if ("key" in operation)
    return { operation: "get", namespace: operation.namespace.map(String), key: String(operation.key) };
  if (!("namespacePrefix" in operation)) return { operation: "listNamespaces", namespace: [] };
  const { namespacePrefix, query, filter, limit, offset } = operation;
  const asked = { query: query ?? undefined, filter: filter ? asJson(filter) : undefined, limit, offset };
  return { operation: "search", namespace: namespacePrefix.map(String), ...asked };
}
