/** What passes between a run and the session around it. */
import type { GraphError } from "../../protocol/graph";
import type { CheckpointRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import type { Breakpoints } from "../breakpoints";
import type { Emit } from "../events";
import type { Settings } from "../settings";
import type { Stop } from "../stop";
import type { LineDebugging } from "../targets/line-debugging";
import type { Target } from "../targets/target";
import type { Director } from "./director";

/** What a run needs of the debugger around it. */
export interface RunContext {
  thread: Thread;
  target: Target;
  settings: Settings;
  breakpoints: Breakpoints;
  lines: LineDebugging;
  emit: Emit;
  director?: Director;
}

/** A run tells its thread's session these, and never moves the cursor itself. */
export interface RunOwner {
  /** The checkpoint is on disk. */
  checkpoint(record: CheckpointRecord): void;
  /** Something was written, which may have added to the diagram. */
  recorded(): void;
  held(checkpointId: string, stop: Stop): void;
  ended(end: RunEnd): void;
}

/**
 * `recorded`: the thread's position says how it ended. `failed`: with an error that is on no record. `replaced`: its
 * runner gave way to another.
 */
export type RunEnd =
  | { how: "recorded"; error?: GraphError }
  | { how: "failed"; error: GraphError; isOwnFault?: boolean }
  | { how: "replaced" };
