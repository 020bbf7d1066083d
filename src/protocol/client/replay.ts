/** Asking for a replay, and what it says of each thread. */
import * as z from "zod";
import type { SourceLocation } from "../graph";
import { jsonObject } from "../values";
import { threadId } from "./launch";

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
  /** Its file was recorded anew. */
  isAccepted?: boolean;
  /** What the replay did not check. */
  notes?: string[];
}

export const replayArguments = {
  "langgraph/replay": z.object({
    launch: jsonObject.optional(),
    threads: z.array(threadId).optional(),
    ignore: z.array(z.string()).optional(),
    ignoreText: z.array(z.string()).optional(),
    accept: z.boolean().optional(),
  }),
  "langgraph/stopReplays": z.object({}),
};
export type ReplayRequest = Omit<z.output<(typeof replayArguments)["langgraph/replay"]>, "launch">;

export interface ReplayBodies {
  "langgraph/replay": { threads: ReplayResult[] };
  "langgraph/stopReplays": Record<string, never>;
}
