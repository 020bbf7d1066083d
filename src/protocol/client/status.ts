/** Where a session stands, as `langgraph/status` has it. */
import type { SourceLocation } from "../graph";
import type { ApplicationStatus } from "./application";
import type { HeldCallOutline, ToolReuse } from "./held-calls";
import type { Prompt } from "./prompts";
import type { NodePath } from "./views";

export type StopReason =
  | "entry"
  | "step"
  | "breakpoint"
  | "function breakpoint"
  | "data breakpoint"
  | "pause"
  | "exception"
  | "interrupt"
  | "goto"
  | "end";

/**
 * What led to a stop: the launch or another thread was opened, a run got there, the cursor was moved, the state was
 * edited, the code was reloaded, the graph's process died while it stood still, or another process moved the thread on.
 */
export type StopCause = "open" | "run" | "move" | "edit" | "reload" | "exit" | "elsewhere";

/** `stale`: a file has changed, and the next run loads it. `failed`: that load did not work. */
export type CodeState = "loading" | "ready" | "stale" | "failed" | "exited";

export interface Status {
  /** `key` is `file:export`, relative to `cwd`. Threads belong to it. */
  graph: { key: string; name: string; file: string; cwd: string };
  threadId: string;
  threadName?: string;
  /** The start of the thread's first message, which names it until the user does. */
  threadPreview?: string;
  /** `empty`: the thread has no checkpoint yet. */
  phase: "empty" | "running" | "stopped";
  reason?: StopReason;
  cause?: StopCause;
  /** Counts the stops, for a command to name. A reload keeps it, as nothing that the user decides on has moved. */
  stopId: number;
  /** A line for the toolbar, such as "Paused before tools". */
  description: string;
  cursorId?: string;
  /** Where the run last stood. Running from any other checkpoint starts a branch. */
  tipId?: string;
  /** Nothing is left to run from the cursor, however it got there. */
  isAtEnd: boolean;
  /** The graph's own `interruptBefore` or `interruptAfter` holds the cursor, and Continue approves. */
  awaitsApproval: boolean;
  /** The run is held at this call. `langgraph/heldCall` has its input. */
  heldCall?: HeldCallOutline;
  /** How the user last had the run go on, which an answer or an approval can keep up. */
  pace: "continue" | "next" | "stepIn" | "stepOut";
  /** At the recursion limit: the nodes of the cycle that spent it, in order. */
  cycle?: NodePath[];
  /** What the user should know before running from the cursor. */
  notices: string[];
  /** The cursor is an edit that `langgraph/undo` can take back. */
  canUndo: boolean;
  /** A task failed after an answer, or a question is out of date. `langgraph/askAgain` puts it anew. */
  canAskAgain: boolean;
  /** A router chose the pending nodes before the state was edited. `langgraph/askRouter` lets it choose again. */
  canAskRouter: boolean;
  /** A change of the code that no run from the cursor can follow. `restart` begins the turn again. */
  blocker?: string;
  /** Steps are left, but only the application can run this graph, and it no longer has the call. */
  needsApplication?: boolean;
  /** Settings of the cursor's turn, such as `configurable.api_key`, that a run needs from `langgraph/credentials`. */
  missingCredentials: string[];
  code: CodeState;
  /** Changes when `langgraph/diagram` would answer differently, and only then. */
  diagramVersion: number;
  reuseModelReplies: boolean;
  reuseToolResults: ToolReuse;
  streamTokens: boolean;
  /** Why the code on disk does not load. No run starts until it does. */
  reloadError?: { message: string; code?: string; source?: SourceLocation };
  /** How many statements loading left out. The console has them. */
  leftOut: number;
  /** Where the thread was imported from: a file, a server's address, or "graph". */
  importedFrom?: string;
  /** Only for a launch with `command`. */
  application?: ApplicationStatus;
  /** Set by the editor: the run is held on a line of code. Continue and the steps then go to the line debugger. */
  heldInCode?: boolean;
  /** Set by the editor: the last lines that an application has printed before its first call. */
  output?: string;
  /** Set by the editor: the question that waits for its input box. */
  prompt?: Prompt;
}
