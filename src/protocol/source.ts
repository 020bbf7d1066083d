/** An application's own threads: how they are listed, read through a runner, and appended to. */
import * as z from "zod";
import { wireCheckpoint } from "./runner-events";
import { hash, jsonObject } from "./values";
import type { KeyChange } from "./views";

export interface SourceThread {
  id: string;
  updatedAt: string;
  checkpoints: number;
}

/** What Apply to Source changes, from the source thread's newest checkpoint to the cursor. */
export interface SourceChange {
  /** `graph`, or the file's absolute path. */
  source: string;
  threadId: string;
  /** A subgraph's keys are named as `node/key`. */
  changes: KeyChange[];
  /** The pending nodes. */
  next: { before: string[]; after: string[] };
  /** Things to say before it is applied. */
  notices: string[];
  /** The cursor is as the source already is, and applying writes nothing. */
  isEmpty: boolean;
}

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
