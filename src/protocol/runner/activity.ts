/**
 * What a task does beside its calls and writes. Each kind is counted from 0 in each attempt. A runner reports the first and
 * the last `KEPT_ACTIVITY` of an attempt, and between them the newest one every `ACTIVITY_INTERVAL_MS`.
 */
import * as z from "zod";
import { graphError } from "../graph";
import { hash } from "../values";

const counted = { taskId: z.string(), index: z.int() };

export const storeOperationName = z.enum(["get", "search", "put", "delete", "listNamespaces"]);

/** An operation on the graph's long-term store has ended. */
export const storeOperationEvent = z.object({
  kind: z.literal("storeOperation"),
  ...counted,
  operation: storeOperationName,
  /** Of a search or a listing, the prefix. */
  namespace: z.array(z.string()),
  key: z.string().optional(),
  /** Of a search or a listing: an object with what else was asked, such as `query` and `limit`. */
  options: hash.optional(),
  /** What was put, or the value of the item that was got. A search has its `{ namespace, key, value, score? }`s. */
  value: hash.optional(),
  /** Of a write to a store in memory, where looking costs nothing: the value that it replaced, or `null` for none. */
  before: z.union([hash, z.null()]).optional(),
  /** What a read gave, with the items' classes and times, for a replay. */
  result: hash.optional(),
  isInTool: z.boolean().optional(),
  error: graphError.optional(),
});

/** A chunk for the stream writer, a tool's progress, or an event that was dispatched under a `name`. */
export const customEvent = z.object({ kind: z.literal("custom"), ...counted, name: z.string().optional(), data: hash });
