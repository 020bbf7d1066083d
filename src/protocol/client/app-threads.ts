/** An application's own threads, as a client sees them. */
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
