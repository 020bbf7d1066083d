/** Why the session stands still. */
import type { StopCause, StopReason } from "../protocol/client/views";
import { messageOf } from "../protocol/errors";
import type { GraphError } from "../protocol/graph";

export interface Stop {
  reason: StopReason;
  breakpointIds?: number[];
  /** Of a data breakpoint. */
  changedKey?: string;
  /** A breakpoint's condition threw. */
  problem?: string;
  /** A failure that no checkpoint has on record, such as an input that the graph's schema refuses. */
  error?: GraphError;
}

/** A stop that the thread stands at. */
export interface MadeStop extends Stop {
  id: number;
  cause: StopCause;
}

/** A failure of the debugger's own, in the form of a graph's. */
export function debuggerError(failure: unknown): GraphError {
  return { name: "DebuggerError", message: messageOf(failure) };
}
