/** The long-term store, and what tasks did beside their calls and writes. */
import * as z from "zod";
import type { EventOf, StoreItem } from "../runner/events";
import { jsonObject, type Json } from "../values";
import type { NodePath } from "./views";

const at = { checkpointId: z.string().optional() };
const address = { ...at, stopId: z.number().optional(), namespace: z.array(z.string().min(1)).min(1), key: z.string() };

export const activityArguments = {
  "langgraph/activity": z.object({ ...at, pending: z.boolean().optional(), taskId: z.string().optional() }),
  "langgraph/store": z.object(at),
  "langgraph/putStoreItem": z.object({ ...address, value: jsonObject }),
  "langgraph/deleteStoreItem": z.object(address),
} as const;

export type ItemAddress = Pick<StoreItem, "namespace" | "key">;

export function itemName({ namespace, key }: { namespace: string[]; key?: string }): string {
  return [...namespace, key ?? []].flat().join("/");
}

export interface StoreView {
  /** The graph has no store, and this is the debugger's. */
  supplied: boolean;
  /** As they were at the checkpoint. */
  items: StoreItem[];
  /** The last run does not stand at the checkpoint. */
  isPast?: boolean;
  /** What a run from there would find otherwise than `items` has it. A `null` value is an item that is gone. */
  changedSince?: StoreItem[];
  /** Of a graph's own store: items that were written later, and whose earlier value the thread never saw. */
  unknown?: ItemAddress[];
  /** The graph's own store ends with its process. */
  isInMemory?: boolean;
  /** The application is out of reach, so `items` has only what the thread read and wrote. */
  isFromRecord?: boolean;
}

/** `index` counts from 0. Of very many, the first and the last are kept. `isRestart`: the task began again before it. */
interface Counted {
  index: number;
  isRestart?: boolean;
}

export interface StoreOperationView
  extends Counted, Pick<EventOf<"storeOperation">, "operation" | "namespace" | "key"> {
  /** Of a search or a listing, such as `query` and `limit`. */
  options?: Json;
  /** What was put or got, or the items or namespaces that were found. A `get` that found nothing has none. */
  value?: Json;
  /** What a write replaced, if that is known. */
  before?: Json;
  error?: string;
}

export interface CustomEventView extends Counted {
  /** Of a dispatched event, or the tool whose progress it is. */
  name?: string;
  data: Json;
}

export interface TaskActivity {
  taskId: string;
  path: NodePath;
  storeOperations: StoreOperationView[];
  events: CustomEventView[];
}

/** A task's newest custom event, as one line, and how many it has sent. */
export interface Progress {
  taskId: string;
  path: NodePath;
  text: string;
  count: number;
}

export interface ActivityBodies {
  "langgraph/activity": { tasks: TaskActivity[] };
  "langgraph/store": StoreView;
  "langgraph/putStoreItem": Record<string, never>;
  "langgraph/deleteStoreItem": Record<string, never>;
}
