/** Why the session stands still. */
import type { StopCause, StopReason } from "../protocol/client/status";
import { messageOf } from "../protocol/errors";
import type { GraphError } from "../protocol/graph";
import type { CallGate, CallVerdict } from "../protocol/runner/call-gate";
import type { TaskRecord } from "../store/records";
import type { LiveTask } from "./run/loop";

/** A model or tool call that waits at its gate. */
export interface HeldCall {
  id: string;
  gate: CallGate;
  live: LiveTask;
  failures?: number;
  isOnRecord(): boolean;
  /** The user's. Without one, the call goes on as it would have. */
  verdict?: CallVerdict;
}

export interface Stop {
  reason: StopReason;
  breakpointIds?: number[];
  /** Of a data breakpoint. */
  changedKey?: string;
  /** A breakpoint's condition threw. */
  problem?: string;
  /** A failure that no checkpoint has on record, such as an input that the graph's schema refuses. */
  error?: GraphError;
  /** It is inside a task. Whether the call is still held, only the run can tell. */
  call?: HeldCall;
  /** It is before this call of the functional API. */
  task?: TaskRecord;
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
