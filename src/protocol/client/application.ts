/** What a session says of the application that it has started. */

/** A call that is held, and not yet shown. */
export interface WaitingStop {
  /** The key of its graph. */
  graph: string;
  threadId: string;
  description: string;
}

export interface ApplicationStatus {
  command: string[];
  /** Set once the command has ended. */
  exitCode?: number;
  /** How many calls of a graph it has made. Until the first, the status's graph has no key and no nodes. */
  calls: number;
  /** The call that is shown has not returned, so an edit or a rewind changes its answer. */
  isCallOpen: boolean;
  /** Pause was asked for while no call ran. */
  holdsNextCall: boolean;
  /** The next call will be shown. Not while the user looks at a stop, or at a thread that they have opened. */
  isFollowing: boolean;
  /** The next to be shown comes first. */
  waiting: WaitingStop[];
}

/** The event `langgraph/call`: a call has begun, or has ended with an `outcome`. Its thread is in the store. */
export interface CallNews {
  graph: string;
  threadId: string;
  outcome?: "end" | "error" | "interrupt";
}
