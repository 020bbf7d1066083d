/** What a thread has beyond its records: a run that is held, and a runner's live objects. */

import type { Mode } from "./run/stepper";
import type { HeldCall } from "./stop";

export interface Liveness {
  /** How the last run was told to go. */
  lastMode?: Mode;
  /** The run is held at the cursor, so going on needs no checkpoint. */
  isHeld: boolean;
  /** An application waits for the held run's answer, wherever the cursor is. */
  isCallOpen?: boolean;
  /** The runner that last ran the thread is still there, with its live objects. */
  hasRunHere: boolean;
  /** The node around the held run's stop whose subgraph has no checkpoints. No other run could take up there. */
  statelessNode?: string;
  /** The nodes that are at work beside that stop. Another run would start them again. */
  busyNodes: string[];
  /** The call at which the run is held, whether the cursor is there, and how many more wait behind it. */
  heldCall?: HeldCall;
  isAtCall?: boolean;
  waitingCalls?: number;
}
