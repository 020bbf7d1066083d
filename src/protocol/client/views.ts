/** The bodies of the adapter's custom responses and events: what a client shows. All values are plain JSON. */
import type { GraphError, SourceLocation } from "../graph";
import type { ByHand, Usage } from "../runner/events";
import type { Json, JsonObject } from "../values";
import type { ApplicationStatus } from "./application";
import type { HeldCallOutline, ToolReuse } from "./held-calls";
import type { Prompt } from "./prompts";
import type { Story } from "./story";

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

/** A node's path joins the enclosing subgraph nodes and its own name with `/`, as in `research/tools`. */
export type NodePath = string;

/** A state key, then the keys and indexes below it. */
export type ValuePath = (string | number)[];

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

export type TaskStatus = "pending" | "running" | "done" | "failed" | "handled" | "interrupted" | "cancelled";

export interface TaskView {
  id: string;
  name: string;
  path: NodePath;
  status: TaskStatus;
  /** Of a `Send` or a call of the functional API. Other tasks get the state. */
  input?: Json;
  /** The update that it returned. */
  result?: Json;
  error?: GraphError;
  durationMs?: number;
  attempts?: number;
  /** Of the attempts that failed and were retried, in order. */
  earlierErrors?: GraphError[];
  /** Where its `Command` sent the run. */
  goto?: string[];
  /** What the routers that follow it answered, before their path maps. */
  routerAnswers?: string[];
  cached?: boolean;
  /** How many there are. `langgraph/activity` has them. */
  events?: number;
  storeOperations?: number;
}

export interface InterruptView {
  id: string;
  value: Json;
  node: NodePath;
  /** It was asked before an edit that it does not show. */
  outdated?: boolean;
}

export interface State {
  threadId: string;
  /** `null` on a thread that has no checkpoint. */
  checkpointId: string | null;
  namespace: string;
  step: number | null;
  values: Json;
  /** With `key`, the length of that whole list. */
  total?: number;
  /** The keys of `values` that the checkpoint does not hold, and so cannot restore. */
  unsaved?: Record<string, Unsaved>;
  next: string[];
  tasks: TaskView[];
  interrupts: InterruptView[];
  /** In the past: what this step asked when it ran, and was told. `langgraph/resume` answers anew, on a new branch. */
  pastInterrupts?: (InterruptView & { answer?: Json })[];
  error?: GraphError;
}

/** `untracked`: the value of an `UntrackedValue`. `default`: what the state's class gives a key that nothing has written. */
export type Unsaved = "untracked" | "default";

/** A value in a tree. `langgraph/children` lists what is below it. */
export interface ValueRow {
  key: string | number;
  /** One line, cut to a readable length. */
  preview: string;
  /** `string`, `number`, `list`, `object`, `message`, or a label such as `Date`. */
  type: string;
  childCount: number;
  /** A list of messages. */
  conversation?: boolean;
  /** An array, a series, a data frame or a list of records, which `langgraph/table` shows. */
  table?: boolean;
  lossy?: boolean;
  /** Of a state key that nodes get and no checkpoint holds. */
  unsaved?: Unsaved;
}

/** The rows and columns that were asked for. A cell's `path` is for `langgraph/setValue`. */
export interface TableView {
  totalRows: number;
  totalColumns: number;
  columns: { name: string; type?: string }[];
  /** `missing`: the row's record has no such field. */
  rows: { label: string; cells: { text: string; path: ValuePath; missing?: boolean }[] }[];
}

/** `State` without the values, for a client that pages through them. */
export type Overview = Omit<State, "values" | "total"> & { keys: ValueRow[] };

/** A message as in LangGraph's SDK. A plain `{ role, content }` object keeps its `role`. */
export interface Message extends JsonObject {
  type: string;
  id: string;
  content: Json;
}

export interface ToolCallView {
  id: string;
  name: string;
  args: Json;
  /** Where `args` is in its message. */
  argsPath: ValuePath;
  /** Why its arguments could not be read. They are then the model's raw text, and no tool can run it. */
  error?: string;
  /** What the user did to it on this branch while it was held. `args` are still the model's. */
  byHand?: ByHand;
  /** The message that answers it. */
  result?: { index: number; content: Json; failed: boolean };
}

export interface MessageRow {
  index: number;
  message: Message;
  toolCalls: ToolCallView[];
  /** For a tool result: the message that made the call. */
  callIndex?: number;
  /** Long texts in this row are cut. `langgraph/value` has them whole. */
  abbreviated?: boolean;
}

export interface Finding {
  kind:
    | "mutation"
    | "lossy-value"
    | "refused-value"
    | "no-checkpointer"
    | "unpaired-tool-call"
    | "unknown-key"
    | "unknown-node"
    | "conflicting-writes"
    | "caught-error"
    | "caught-interrupt"
    | "goto-and-edge";
  message: string;
  checkpointId: string;
  node?: string;
  key?: string;
  /** The task that made the mistake. */
  taskId?: string;
  /** Of a lossy or a refused value, as in `odd.add`. */
  path?: string;
  source?: SourceLocation;
}

export interface HistoryEntry {
  id: string;
  /** In the same namespace. */
  parentId: string | null;
  namespace: string;
  /** For a subgraph's checkpoint: the enclosing graph's checkpoint whose step ran it. */
  outerId?: string;
  /** The subgraph's node, or "" at the root. */
  graphPath: NodePath;
  step: number;
  /** `input`, `loop`, or `update` for an edit. */
  source: string;
  next: string[];
  createdAt: string;
  /** The tasks of the step that made it. */
  nodes: string[];
  /** The change in a few words, such as "+1 message, step". */
  summary: string;
  durationMs?: number;
  /** As the provider reported them. */
  tokens?: number;
  /** Model replies that came from the record, and the tokens that they had cost. */
  reused?: { replies: number; tokens: number };
  /** How many tool results came from the record. */
  reusedResults?: number;
  /** What the user did to the calls of the step that made it. */
  byHand?: ByHand[];
  /** The user chose its pending nodes. */
  forced?: boolean;
  findings: Finding[];
  story: Story;
}

/** One place at which two values differ. What was added has no `before`, and what was removed no `after`. */
export type Difference = {
  /** Below the key or the message. A removed item has the index that it had. */
  path: ValuePath;
  before?: Json;
  after?: Json;
};

/** The first of `total`, found in the whole values. A number such as Python's `1.0` is a `TypedNumber`. */
export type Differences = {
  places: Difference[];
  total: number;
};

/** Long texts and lists in a change are cut, and `abbreviated` says so. */
export type KeyChange = {
  key: string;
  abbreviated?: boolean;
  /** With `detailed`: those of a changed value, or of each changed message. */
  differences?: Differences[];
} & (
  | { kind: "added"; after: Json }
  | { kind: "removed"; before: Json }
  | { kind: "changed"; before: Json; after: Json }
  | { kind: "messages"; added: Message[]; removed: Message[]; changed: { before: Message; after: Message }[] }
);

export interface Call {
  id: string;
  kind: "model" | "tool";
  node: string;
  path: NodePath;
  /** The name of the prebuilt agent that made a model call. */
  agent?: string;
  name: string;
  input: Json;
  output: Json;
  parameters?: Json;
  usage?: Usage;
  error?: GraphError;
  durationMs: number;
  reused?: boolean;
  /** The user gave it other input, answered it, or made it fail. */
  byHand?: ByHand;
  /** What the node gave it, where the user has changed that. */
  originalInput?: Json;
}

export interface UsageReport {
  /** Over every branch, as providers reported it. Reused replies cost nothing and are not in it. */
  total: Usage;
  byNode: { path: NodePath; calls: number; usage: Usage }[];
  /** Model calls that reported no usage. */
  unreportedCalls: number;
  savedTokens: number;
  /** The conversation's size along the cursor's branch. The estimate is a token for four characters. */
  history: { checkpointId: string; step: number; messages: number; estimatedTokens: number }[];
}

export interface ThreadSummary {
  graph: string;
  id: string;
  name?: string;
  updatedAt: string;
  checkpoints: number;
  /** The start of its first message, which names it until the user does. */
  preview: string;
  /** As in `Status`. */
  importedFrom?: string;
  /** An application's calls were recorded in it. */
  isFromApplication?: boolean;
}

export interface InputForm {
  inputSchema?: JsonObject;
  contextSchema?: JsonObject;
  /** To be sent for the keys that the user leaves empty: LangGraph.js checks a context, and applies no defaults. */
  contextDefaults?: JsonObject;
  /** For a chat graph: text is sent as `{ [chatKey]: [{ role: "user", content }] }`. */
  chatKey?: string;
  stateKeys: string[];
  /** The graph's last inputs on any thread, newest first. */
  recentInputs: Json[];
  /**
   * By index, those of them that are abbreviated: `langgraph/recentInput` gives each by its `id`. One that `isCut` has
   * lost more than the base64 that references stand for, and is not fit to be sent.
   */
  abbreviatedInputs?: Record<number, { id: string; isCut: boolean }>;
  /** From a `<name>.input.json` file beside the graph's source, else from the first call that loading left out, without its credentials. */
  sampleInput?: Json;
  /** That file is damaged, so there is no sample. */
  sampleError?: { message: string; source: SourceLocation };
  configurable?: JsonObject;
  context?: JsonObject;
  /** Where any of these has a number such as `1.0`: all of them again, with each such number as a `TypedNumber`. */
  asTyped?: Pick<InputForm, "recentInputs" | "sampleInput" | "configurable" | "context">;
}

export interface TurnSettings {
  recursionLimit?: number;
  configurable?: JsonObject;
  context?: JsonObject;
}

/** One input and all that followed from it. */
export interface TurnView {
  /** Of the checkpoint that took the input. */
  id: string;
  startedAt: string;
  input: Json;
  /** A credential shows as `[hidden]`. Turns that were imported or stored in format 1 have no settings. */
  settings?: TurnSettings;
  /** On any of its branches, oldest first. */
  answers: { checkpointId: string; node: NodePath; value: Json }[];
  /** Equal for turns that began on the same code. */
  fingerprint?: string;
}
