/** An application's own threads, as a client sees them. */
import type { KeyChange } from "./history";

export interface SourceThread {
  id: string;
  updatedAt: string;
  /** A server does not count them. */
  checkpoints?: number;
  /** On a server: `error`, `interrupted`, `busy` or `idle`. */
  status?: string;
  graphId?: string;
  /** On a server: its first message, or the start of its state. */
  preview?: string;
}

export interface SourcePage {
  threads: SourceThread[];
  isPartial: boolean;
  /** Of a server that has more. */
  nextPage?: string;
}

/** What Apply to Source changes, from the source thread's newest checkpoint to the cursor. */
export interface SourceChange {
  /** `graph`, the file's absolute path, or the server's address. */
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
