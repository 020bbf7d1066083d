/** An application's own checkpoints, as a runner reads and writes them. */
import * as z from "zod";
import { wireCheckpoint } from "./events";
import { hash, jsonObject } from "../values";

/** A serialiser's type and its bytes, in base64. */
const serialised = z.tuple([z.string(), z.string()]);

/** A checkpoint as the official SQLite savers keep it. The host reads and writes the file, and a runner the bytes. */
export const savedRow = z.object({
  namespace: z.string(),
  id: z.string(),
  parentId: z.string().optional(),
  checkpoint: serialised,
  metadata: jsonObject,
  /** Task id, channel and value. */
  writes: z.array(z.tuple([z.string(), z.string(), serialised])),
});
export type SavedRow = z.infer<typeof savedRow>;

export const sourceTuple = z.object({
  namespace: z.string(),
  parentId: z.string().optional(),
  checkpoint: wireCheckpoint,
  metadata: jsonObject,
  /** Task id, channel and value. */
  pendingWrites: z.array(z.tuple([z.string(), z.string(), hash])),
});
export type SourceTuple = z.infer<typeof sourceTuple>;
