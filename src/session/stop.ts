/** Why the session stands still. */
import type { GraphError } from "../protocol/graph";
import type { StopReason } from "../protocol/client/views";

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
