/** What a replay says of each thread. */
import type { SourceLocation } from "../graph";

export const KEPT_FORMAT = "langgraph-debugger-test";
export const KEPT_SUFFIX = ".thread.json";
/** Under the project's folder. */
export const KEPT_FOLDER = "tests/threads";

export type DifferenceKind = "model-call" | "tool-call" | "state" | "route" | "error";

export interface ReplayDifference {
  /** Counts from 1. */
  turn: number;
  /** Of the root graph. */
  step: number;
  /** With the subgraphs around it, as in `research/search`. */
  node: string;
  kind: DifferenceKind;
  message: string;
  /** Texts to diff: what is on record, and what today's code gives. */
  expected: string;
  actual: string;
  source?: SourceLocation;
}

export interface ReplayResult {
  id: string;
  /** As it was named, if the thread came from one. */
  file?: string;
  name?: string;
  outcome: "same" | "different";
  durationMs: number;
  /** The first. */
  difference?: ReplayDifference;
  /** In its place: why the thread could not be replayed. */
  problem?: string;
  /** What the replay did not check. */
  notes?: string[];
}
