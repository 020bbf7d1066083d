/** How a target gets its runners. The real link starts processes, and a test's may serve them in memory. */
import type { Readable, Writable } from "node:stream";
import type { Project } from "../../project/resolve";
import type { UserError } from "../../protocol/errors";

export type OutputStream = "stdout" | "stderr";

export interface Pipes {
  toRunner: Writable;
  fromRunner: Readable;
}

/** A runner that is ours to end. */
export interface OwnedRunner {
  /** Never settles for one that ends before it connects. */
  pipes: Promise<Pipes>;
  /** With why. */
  ended: Promise<UserError>;
  /** Asks it to end, and after `graceMs` ends it. */
  stop(graceMs: number): Promise<void>;
  kill(): void;
}

/** Throws a `UserError` where it cannot even try. */
export type Link = (project: Project, output: (stream: OutputStream, text: string) => void) => OwnedRunner;
