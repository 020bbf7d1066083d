/** In a replay the long-term store takes no write, and the host answers its reads from the record. */
import * as z from "zod";
import { blobs, hash, json } from "../values";

export const storeRead = z.object({
  taskId: z.string().optional(),
  operation: z.enum(["get", "search", "listNamespaces"]),
  /** Of a search, the prefix. */
  namespace: z.array(z.string()),
  key: z.string().optional(),
  query: z.string().optional(),
  filter: json.optional(),
  limit: z.number().optional(),
  offset: z.number().optional(),
});
export type StoreRead = z.infer<typeof storeRead>;

/** `result` is as in the operation's event. */
export const storeAnswer = z.object({ result: hash.optional(), blobs });
export type StoreAnswer = z.infer<typeof storeAnswer>;
