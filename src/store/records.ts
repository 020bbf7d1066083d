/** The JSON records in the store. They are part of its format: a change must still read the old ones. */
import type { Finding } from "../protocol/client/findings";
import type { HistoryEntry } from "../protocol/client/history";
import type { TurnSettings } from "../protocol/client/turns";
import type { NodePath, TaskStatus } from "../protocol/client/views";
import type { GraphError, GraphShape } from "../protocol/graph";
import type { CallEvent, EventOf } from "../protocol/runner/events";
import type { Gate } from "../protocol/runner/host-methods";
import type { GateTask } from "../protocol/runner/methods";
import type { Resend } from "../protocol/runner/tries";
import type { Fields, Hash, Json, JsonObject } from "../protocol/values";

export interface PendingTask extends GateTask {
  input?: Hash;
}

/** A row of the timeline. It never changes once it is written. */
export interface CheckpointRecord extends Pick<
  HistoryEntry,
  "nodes" | "summary" | "durationMs" | "tokens" | "reused" | "reusedResults" | "byHand"
> {
  id: string;
  /** The id under which LangGraph knows it. An edit keeps its parent's, as task ids and namespaces derive from it. */
  seedId?: string;
  parentId: string | null;
  namespace: string;
  /** The subgraph nodes that enclose it. */
  graphPath: string[];
  /** Of a subgraph's input: the name that the subgraph was given. */
  graphName?: string;
  /** The key of its graph's box on the diagram, where that is not the path. */
  box?: string;
  /** `spent` is that of each enclosing step, from the root's inwards. An approval on the way here has renewed them. */
  outer?: { checkpointId: string; taskId: string; earlierCalls?: number; spent?: number[] };
  step: number;
  source: string;
  createdAt: string;
  state: Record<string, Hash>;
  tasks: PendingTask[];
  /** The execution of its parent that made it. An input and an edit have none. */
  via?: string;
  halt?: Gate["halt"];
  /** The keys that had a value which it does not hold. */
  untracked?: string[];
  /** An object with the defaults of the state's class, less their secrets. They are only shown. */
  defaults?: Hash;
  /** It is in a subgraph that LangGraph cannot resume. */
  stateless?: boolean;
  forced?: boolean;
  /** Of an edit: its routers chose the pending nodes again. */
  routed?: boolean;
  /** Of an edit in a subgraph: the checkpoint around it was edited with it. */
  editsOuter?: boolean;
  /** Of an edit: the execution that was under way at its parent. */
  basis?: string;
  /** Of an undo: the earlier checkpoint that it is like again. */
  restores?: string;
  /** Of an edit of the turn's settings. */
  changedSettings?: ChangedSettings;
  findings: Omit<Finding, "checkpointId">[];
}

export interface ChangedSettings extends Required<Pick<TurnRecord, "settings" | "places">> {
  /** The names of the credentials that it left as they were. */
  kept: string[];
}

export interface TaskRecord extends PendingTask {
  status: Exclude<TaskStatus, "running">;
  /** It started during the step: a call of the functional API, or an error handler. */
  dynamic?: boolean;
  /** Of a call: the task that made it. */
  callerId?: string;
  /** Of an error handler: the task that failed. */
  handles?: string;
  /** Of either: when it first began. */
  startedAt?: string;
  /** Its writes to the state, or under `__return__` what a call of the functional API returned. */
  update?: [key: string, value: Hash][];
  /** The nodes that it sent the run to. */
  targets?: string[];
  interrupts?: Hash;
  /** Set by an edit: where it asked, and what, before the questions followed the edit or went out of date. */
  asked?: { checkpointId: string; interrupts: Hash; input?: Hash };
  /** `unsure`: what it read has been edited since it asked. `wrong`: its question quotes a value that is gone. */
  outdated?: "unsure" | "wrong";
  /** Answers, by interrupt id, that LangGraph has not yet saved with the task's writes. */
  answers?: JsonObject;
  /** Every answer that its interrupts have had, in order. */
  answered?: Json[];
  calls?: string[];
  events?: ActivityLog<CustomEventRecord>;
  storeOperations?: ActivityLog<StoreOperationRecord>;
  /** The goes in which it wrote to the supplied long-term store, as far as those writes stand with it. */
  wroteIn?: string[];
  error?: GraphError;
  durationMs?: number;
  attempts?: number;
  /** Of the attempts that failed and were retried, in order. */
  earlierErrors?: GraphError[];
  /** Where its `Command` sent the run. */
  goto?: string[];
  /** What the routers that follow it answered, before their path maps. */
  routerAnswers?: string[];
  /** The subgraph calls of its earlier attempts. LangGraph numbers the calls' namespaces across attempts. */
  earlierCalls?: number;
  cached?: boolean;
}

/** The first and the last entries, of all attempts and goes, and never none. `restarts` has each index at which the task began again. */
export interface ActivityLog<Entry> {
  entries: Entry[];
  restarts?: number[];
}

export type CustomEventRecord = Omit<EventOf<"custom">, "kind" | "taskId">;

export type StoreOperationRecord = Omit<EventOf<"storeOperation">, "kind" | "taskId" | "error"> & {
  at: string;
  error?: string;
};

/**
 * One go at the step that is pending at a checkpoint. The first has the checkpoint's id. Each has its own row and
 * writes in `SqliteSaver`, so running a step again leaves the old branch as it was.
 */
export interface Execution {
  id: string;
  checkpointId: string;
  tasks: TaskRecord[];
  /** Steps of the recursion limit that are used up. */
  spent?: number;
  /** The untracked values that a prebuilt agent had as the step began. */
  bookkeeping?: Fields;
  /** The edit whose settings it runs with, in place of its turn's. */
  settingsId?: string;
  /** When the run first reached it. */
  startedAt?: string;
  /** Where each subgraph that it ran has got to, by namespace. */
  inner?: Record<string, { executionId: string; taskId: string }>;
  /** Of a step that has not led to a checkpoint. That takes them over. */
  findings?: CheckpointRecord["findings"];
  mutations?: { key: string; taskIds: string[] }[];
  /** The run stopped here for the graph's own `interruptBefore` or `interruptAfter`. */
  approvalAsked?: boolean;
  /** It was imported, and this stands for the writes and subgraph checkpoints that the source had for it. */
  sourceMark?: string;
  /** Of the root: a task has asked, and others still run. LangGraph puts no question before all have ended. */
  withholdsQuestions?: boolean;
  error?: GraphError;
}

export type CallRecord = Omit<CallEvent, "kind" | "taskId" | "within" | "parameters" | "request" | "useId"> & {
  id: string;
  parameters?: Hash;
  /** Of a call whose reply may be reused. `setup` is a digest, and `order` counts within `run`. */
  request?: {
    messages: Hash;
    setup: string;
    run: string;
    order: number;
    resend?: Omit<Resend, "options"> & { options?: Hash };
  };
  /** In place of `request` in format 1: a key that identical calls share, and how many the task had made before. */
  replyKey?: string;
  repeat?: number;
  path: string[];
  executionId?: string;
  /** Its task's step, name and place among its namesakes, in each graph around it. */
  slot?: string;
  /** Of a tool: the times of its writes to the supplied long-term store. */
  storeWrites?: string[];
};

/** One input and all that followed from it, on any branch. */
export interface TurnRecord {
  /** Of the root checkpoint that took the input. */
  id: string;
  input?: Hash;
  /** With `HIDDEN` for each credential. It and the next three are unknown for a turn from format 1 or an application. */
  settings?: TurnSettings;
  /** By setting, a hash of its URL's host and path. */
  places?: Record<string, string>;
  /** The graph's shape when the turn began, as the `meta` of a tagged value. */
  shape?: Hash;
  fingerprint?: string;
  /** The executions, from the root's inwards, of a step with subgraphs that the turn left unfinished. */
  abandons?: string[];
  /** Oldest first. `executionId` is the go at the root's step that got the answer, which tells its branch. */
  answers: { executionId: string; node: NodePath; value: Json }[];
}

export interface ThreadPosition {
  /** The checkpoint at which the thread opens. */
  headId?: string;
  /** The executions, from the root's inwards, in which the last run stands. Only these are gone on with. */
  tip?: string[];
}

/** One of the graphs that a node's code has called. */
export interface CalledGraph {
  /** The node's key on the diagram. */
  caller: string;
  /** Empty for the graph that the node declares, or else its first without a name. */
  label: string;
  shape: GraphShape;
}

/** What runs have shown of the graph beyond what it declares, and where the thread came from. */
export interface ThreadDetails {
  /** Subgraphs that a node's function called, by that node's path. */
  subgraphs?: Record<NodePath, GraphShape>;
  /** The same, each by itself. */
  called?: CalledGraph[];
  /** `call`: the target is a task of the functional API. */
  edges?: { graphPath: NodePath; source: string; target: string; call?: boolean }[];
  importedFrom?: string;
  /** An application's calls were recorded in it. It opens with its newest turn's shape, and loads no code. */
  isFromApplication?: boolean;
  /** Its graph had no long-term store there. */
  lacksStore?: boolean;
  /** The tip as the application's last call left it. A branch in the debugger alone moves only the thread's own. */
  applicationTip?: string[];
  /** Stands for all that the source thread held when it was last imported. */
  sourceMark?: string;
}
